// Elements, axes and lines. Text only ever goes in as text nodes, so a series' name cannot become markup.
const WIDTH = Math.min(640, Math.max(340, document.getElementById("detail").clientWidth));
const INK = "#1a1a1a", GREY = "#8c8c8c", WASH = "#eef1f4", BLUE = "#0072b2", VERMILION = "#d55e00";

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat());
  return node;
}
const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const count = value => value.toLocaleString("en");
const percent = value => (value == null ? "–" : `${Math.round(100 * value)}%`);
function figure(value) {
  if (value == null) return "–";
  const size = Math.abs(value);
  return size < data.resolution ? "0" : size >= 0.1 && size < 1000 ? value.toFixed(2) : value.toPrecision(2);
}

function unpack(packed, name) {
  const bytes = atob(packed.lines[name]);
  return Array.from({ length: bytes.length / 2 }, (_, i) => {
    const share = (bytes.charCodeAt(2 * i) + 256 * bytes.charCodeAt(2 * i + 1)) / 65534;
    return share > 1 ? NaN : packed.low * (1 - share) + packed.high * share;
  });
}

function extent(values) {
  const known = values.filter(Number.isFinite);
  const low = Math.min(...known), high = Math.max(...known);
  const margin = 0.05 * high - 0.05 * low || Math.abs(low) / 10 || 1;
  return [low - margin, high + margin];
}

// Round values in a range, with their labels.
function ticks([low, high], most, least = 0) {
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = Math.max(least, power * ([1, 2, 5].find(size => (high - low) / (size * power) <= most) ?? 10));
  const first = Math.ceil(low / step);
  return Array.from({ length: most + 1 }, (_, i) => Number(((first + i) * step).toPrecision(14)))
    .filter(value => value <= high)
    .map(value => {
      const plain = value === 0 || (Math.abs(value) >= 1e-4 && Math.abs(value) < 1e7);
      return [value, plain ? (value + 0).toLocaleString("en", { maximumFractionDigits: 14 }) : value.toExponential()];
    });
}

// Axes, and the functions that place data on them.
function frame({ height, label, xRange, yRange, xTicks, xTitle, yTitle }) {
  const yTicks = ticks(yRange, height > 250 ? 6 : 4);
  const left = Math.max(56, 28 + 7 * Math.max(...yTicks.map(([, text]) => text.length)));
  const right = WIDTH - 30, top = 8, bottom = height - 38;
  const x = value => left + ((value - xRange[0]) / (xRange[1] - xRange[0])) * (right - left);
  const y = value => bottom - ((value - yRange[0]) / (yRange[1] - yRange[0])) * (bottom - top);
  const text = (content, at, anchor = "middle") => svg("text", { ...at, "text-anchor": anchor }, content);
  const backdrop = svg("g");
  const root = svg("svg", { viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": label }, backdrop,
    svg("path", { d: `M${left},${top}V${bottom}H${right}`, fill: "none", stroke: GREY }),
    (xTicks ?? ticks(xRange, Math.floor(WIDTH / 90), 1)).flatMap(([value, name]) =>
      [svg("path", { d: `M${x(value)},${bottom}v4`, stroke: GREY }), text(name, { x: x(value), y: bottom + 17 })]),
    yTicks.flatMap(([value, name]) =>
      [svg("path", { d: `M${left},${y(value)}h-4`, stroke: GREY }), text(name, { x: left - 7, y: y(value) + 4 }, "end")]),
    text(xTitle, { x: (left + right) / 2, y: height - 4 }),
    text(yTitle, { transform: `translate(12,${(top + bottom) / 2}) rotate(-90)` }));
  return {
    root, x, y, bottom,
    shade(from, to) {
      backdrop.append(svg("rect", { x: x(from), y: top, width: x(to) - x(from), height: bottom - top, fill: WASH }));
    },
    // A gap breaks the line. The round cap keeps a value between two gaps visible.
    line(xs, ys, stroke, style = {}) {
      const d = ys.map((value, i) => {
        if (!Number.isFinite(value)) return "";
        const point = `${x(xs[i]).toFixed(1)},${y(value).toFixed(1)}`;
        return Number.isFinite(ys[i - 1]) ? `L${point}` : `M${point}h0`;
      }).join("");
      root.append(svg("path", {
        d, stroke, fill: "none", "stroke-width": 1.3, "stroke-linecap": "round", "stroke-linejoin": "round", ...style,
      }));
    },
    dots(xs, ys, fill, r = 2.2) {
      ys.forEach((value, i) => Number.isFinite(value) && root.append(svg("circle", { cx: x(xs[i]), cy: y(value), r, fill })));
    },
  };
}

function key(entries) {
  return html("div", { class: "key" }, entries.map(([name, shape]) =>
    html("span", {}, svg("svg", { viewBox: "-7 -7 14 14", "aria-hidden": "true" }, shape), name)));
}
const stroke = (colour, dashes = "none") =>
  svg("path", { d: "M-7,0H7", stroke: colour, "stroke-width": 2, "stroke-dasharray": dashes });
const caption = text => html("figcaption", {}, text);
