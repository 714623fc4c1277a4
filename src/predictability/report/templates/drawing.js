// Elements, axes and lines. Text only ever goes in as text nodes, so a series' name cannot become markup.
const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const INK = "#1a1a1a", GREY = "#8c8c8c", WASH = "#eef1f4", BLUE = "#0072b2", VERMILION = "#d55e00", GREEN = "#009e73";
const BAND = "#bcdcee";
const LETTER = 7.7, LABEL_GAP = 16; // pixels that a character of a label takes, and that part two labels
const NARROWEST = 200, ENLARGED = 960; // pixels: the least width of a chart, and of an enlarged one
const FEW_TICKS = 4, MANY_TICKS = 6; // at most, beside a low chart and a tall one
const MOST_DOTS = 80; // on a line
const REACH = 10; // pixels from which a ringed value catches the pointer
const PAGES = 20, SHORTEST_PAGE = 10; // Page Down crosses a chart in so many presses, of at least so many values

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat());
  return node;
}
const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const count = value => value.toLocaleString("en");
function amount(value) {
  if (value == null) return "no value";
  const plain = value === 0 || (Math.abs(value) >= 1e-4 && Math.abs(value) < 1e15);
  return plain ? (value + 0).toLocaleString("en", { maximumFractionDigits: 14 }) : value.toExponential();
}

function extent(values) {
  const known = values.filter(Number.isFinite);
  if (!known.length) return [0, 1];
  const low = Math.min(...known), high = Math.max(...known);
  const margin = 0.05 * high - 0.05 * low || Math.abs(low) / 10 || 1;
  return [low - margin, high + margin];
}

const longestLabel = marks => Math.max(...marks.map(([, text]) => text.length));

// Round values in a range, with their labels: at least two.
function ticks([low, high], most, least = 0) {
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = Math.max(least, power * ([1, 2, 5].find(size => (high - low) / (size * power) <= most) ?? 10));
  const first = Math.ceil(low / step);
  const values = Array.from({ length: most + 1 }, (_, i) => Number(((first + i) * step).toPrecision(15)))
    .filter(value => value <= high);
  if (values.length < 2 && step > least && most < 20) return ticks([low, high], most + 1, least);
  const plain = values.map(value => [value, amount(value)]);
  const short = values.map(value => [value, value ? value.toExponential() : "0"]);
  return values.some(value => Math.abs(value) >= 1e7) && longestLabel(short) < longestLabel(plain) ? short : plain;
}

// As many round values as fit side by side in `room` pixels, and at least two.
function fittingTicks(range, room, least = 0) {
  for (let most = 2 * MANY_TICKS; most > 2; most--) {
    const marks = ticks(range, most, least);
    if (marks.length < 2) return marks;
    const apart = (room * (marks[1][0] - marks[0][0])) / (range[1] - range[0]);
    if (apart >= LETTER * longestLabel(marks) + 2 * LABEL_GAP) return marks;
  }
  const marks = ticks(range, 2, least);
  return marks.length > 2 ? [marks[0], marks.at(-1)] : marks;
}

// Each label of an axis is stored as the end by which it differs from the one before.
function labelsOf(axis) {
  let before = "";
  return axis.labels.split("|").map(end => (before = before.slice(0, before.length - end.length) + end).trim());
}

// Places among times that are numbers, such as years, which take no commas.
function numberTicks(labels, width) {
  const numbers = labels.map(Number), first = numbers[0], last = numbers.at(-1);
  const marks = fittingTicks([first, last], width, numbers.every(Number.isInteger) ? 1 : 0);
  return marks.map(([value, name]) => [((value - first) / (last - first)) * (labels.length - 1), name.replaceAll(",", "")]);
}

// Places among dates: where a year, a month, a day, an hour, a minute or a second begins, whichever first gives three that fit.
function timeTicks(labels, width) {
  if (Number(labels[0]) < Number(labels.at(-1))) return numberTicks(labels, width);
  const spaced = marks => {
    const room = (LETTER * longestLabel(marks) + LABEL_GAP) * labels.length / width;
    const stride = Math.ceil(room * (marks.length - 1) / (marks.at(-1)[0] - marks[0][0]));
    return marks.filter((_, i) => i % stride === 0);
  };
  const isDate = /^\d{4}-\d\d-\d\d/.test(labels[0]);
  const calendar = (isDate ? [4, 7, 10, 13, 16, 19] : []).map(length => {
    const begins = (label, i) => i > 0 && label.slice(0, length) !== labels[i - 1].slice(0, length);
    const marks = labels.flatMap((label, i) => (begins(label, i) ? [[i, label.slice(0, length === 13 ? 16 : length)]] : []));
    return marks.length > 1 ? spaced(marks) : [];
  });
  const dated = calendar.find(marks => marks.length > 2) ?? calendar.find(marks => marks.length > 1);
  if (dated) return dated;
  const all = labels.map((label, i) => [i, label]);
  const round = all.filter(([, label]) => !isDate && label.endsWith("0"));
  const found = all.length > 1 ? spaced(round.length > 2 ? round : all) : all;
  return found.length > 1 || all.length < 2 ? found : [all[0], all.at(-1)];
}

// Axes, and the functions that place data on them. `xTicks` is given the width that there is for them.
function frame({ width, height, label, xRange, yRange, xTicks, xTitle = "", yTitle, yLetters = 3 }) {
  if (width >= ENLARGED) height *= 2;
  const yTicks = ticks(yRange, height > 250 ? MANY_TICKS : FEW_TICKS);
  const left = 26 + LETTER * Math.max(yLetters, longestLabel(yTicks));
  const right = width - 8, top = 8, bottom = height - (xTitle ? 38 : 24);
  const x = value => left + ((value - xRange[0]) / (xRange[1] - xRange[0])) * (right - left);
  const y = value => bottom - ((value - yRange[0]) / (yRange[1] - yRange[0])) * (bottom - top);
  const text = (content, at) => svg("text", { "text-anchor": "middle", ...at }, content);
  const within = (middle, name) => Math.min(Math.max(middle, LETTER * name.length / 2), width - LETTER * name.length / 2);
  const xMarks = xTicks ? xTicks(right - left) : ticks(xRange, Math.floor(width / 90), 1);
  const overhangs = ([value, name]) => x(value) - within(x(value), name) > LETTER;
  if (xMarks.length > 2 && overhangs(xMarks.at(-1))) xMarks.pop(); // moved inside, it would touch its neighbour
  const backdrop = svg("g");
  const root = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label }, backdrop,
    svg("path", { d: `M${left},${top}V${bottom}H${right}`, fill: "none", stroke: GREY }),
    xMarks.flatMap(([value, name]) => [
      svg("path", { d: `M${x(value)},${bottom}v4`, stroke: GREY }),
      text(name, { class: "x", x: within(x(value), name), y: bottom + 17 })]),
    yTicks.flatMap(([value, name]) => [
      svg("path", { d: `M${left},${y(value)}h-4`, stroke: GREY }),
      text(name, { class: "y", x: left - 7, y: y(value) + 4, "text-anchor": "end" })]),
    text(xTitle, { x: (left + right) / 2, y: height - 4 }),
    text(yTitle, { transform: `translate(11,${(top + bottom) / 2}) rotate(-90)` }));
  const point = (at, value) => `${x(at).toFixed(1)},${y(value).toFixed(1)}`;
  return {
    root, x, y, top, bottom, width, height,
    shade(from, to) {
      backdrop.append(svg("rect", { x: x(from), y: top, width: x(to) - x(from), height: bottom - top, fill: WASH }));
    },
    // A gap breaks the line. The round cap keeps a value between two gaps visible.
    line(xs, ys, stroke, style = {}) {
      const d = ys.map((value, i) =>
        value == null ? "" : ys[i - 1] == null ? `M${point(xs[i], value)}h0` : `L${point(xs[i], value)}`).join("");
      root.append(svg("path", {
        d, stroke, fill: "none", "stroke-width": 1.4, "stroke-linecap": "round", "stroke-linejoin": "round", ...style,
      }));
    },
    // Each step's part reaches half a step to either side, so that a single one shows too.
    band(xs, lows, highs, fill) {
      const edge = values => values.flatMap((value, i) => [point(xs[i] - 0.5, value), point(xs[i] + 0.5, value)]);
      backdrop.append(svg("polygon", { class: "band", points: [...edge(lows), ...edge(highs).reverse()].join(" "), fill }));
    },
    dots(xs, ys, fill, r = 2, opacity = 1) {
      const dots = ys.flatMap((value, i) => (value == null ? [] : [svg("circle", { cx: x(xs[i]), cy: y(value), r })]));
      root.append(svg("g", { class: "dots", fill, "fill-opacity": opacity }, dots));
    },
  };
}

// A chart over the places of an axis of times.
function timeFrame(labels, axis, options) {
  const xTicks = room => timeTicks(labels, room);
  return frame({ xRange: [-0.5, labels.length - 0.5], xTicks, xTitle: axis.title, yTitle: "value", ...options });
}

// The chart with a readout of the nearest of `spots` ({x, y?, ringed?, text, pick?}), by pointer or by the arrow keys.
function probed(chart, spots) {
  const cursor = svg("path", { fill: "none", stroke: INK, "stroke-width": 1, "pointer-events": "none" });
  const readout = html("div", { class: "readout", role: "status" });
  let current = -1;
  function show(index) {
    current = index;
    const spot = spots[index];
    readout.textContent = spot?.text ?? "";
    if (!spot) return cursor.removeAttribute("d");
    const x = chart.x(spot.x);
    cursor.setAttribute("d", spot.y == null ? `M${x},${chart.top}V${chart.bottom}` : `M${x - 7},${chart.y(spot.y) - 7}h14v14h-14z`);
    const scale = chart.root.clientWidth / chart.width, spare = chart.root.clientWidth - readout.offsetWidth;
    const beside = x < chart.width / 2 ? scale * x + REACH : scale * x - REACH - readout.offsetWidth;
    const isHigh = spot.y != null && chart.y(spot.y) < chart.height / 2; // then the readout would hide it
    const top = isHigh ? scale * chart.bottom - readout.offsetHeight : 0;
    Object.assign(readout.style, { left: `${Math.max(0, Math.min(beside, spare))}px`, top: `${top}px` });
  }
  function nearest(event) {
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(chart.root.getScreenCTM().inverse());
    const distances = spots.map(spot => Math.hypot(chart.x(spot.x) - at.x, spot.y == null ? 0 : chart.y(spot.y) - at.y));
    const toRings = spots.map(spot =>
      (spot.ringed == null ? Infinity : Math.hypot(chart.x(spot.x) - at.x, chart.y(spot.ringed) - at.y)));
    const judged = Math.min(...toRings) < REACH ? toRings : distances; // a pixel can hold several values
    return judged.indexOf(Math.min(...judged));
  }
  Object.assign(chart.root, {
    onpointermove: event => show(nearest(event)),
    onpointerleave: event => event.pointerType === "touch" || show(-1),
    onfocus: () => current < 0 && show(0),
    onblur: () => show(-1),
    onclick(event) {
      show(nearest(event));
      spots[current]?.pick?.();
    },
    onkeydown(event) {
      if (event.key === "Enter") spots[current]?.pick?.();
      const page = Math.max(SHORTEST_PAGE, Math.round(spots.length / PAGES));
      const moves = { ArrowRight: current + 1, ArrowLeft: current - 1, PageDown: current + page, PageUp: current - page };
      const to = { ...moves, Home: 0, End: Infinity }[event.key];
      if (to === undefined) return;
      event.preventDefault();
      show(Math.max(0, Math.min(to, spots.length - 1)));
    },
  });
  chart.root.setAttribute("tabindex", 0);
  chart.root.setAttribute("aria-description", "The arrow keys read its values.");
  chart.root.append(cursor);
  return html("div", { class: "chart" }, chart.root, readout);
}

const drawings = new Map();

// Fill a figure with what `draw` makes at its width, now and when that changes. A chart can be opened larger.
function place(id, draw) {
  drawings.set(id, draw);
  const parts = draw(Math.max(byId(id).clientWidth, NARROWEST));
  if (parts.some(part => part.matches(".chart"))) {
    const button = html("button", { type: "button", class: "enlarge" }, "Enlarge");
    button.onclick = () => {
      enlarge(html("figure", {}, draw(Math.max(innerWidth - 32, ENLARGED))));
      if (byId(id).dataset.opens === "end") byId("enlarged").scrollLeft = byId("enlarged").scrollWidth;
    };
    parts.splice(parts[0].matches(".title") ? 0 : 1, 0, button); // beside the title, or else below the chart
  }
  byId(id).replaceChildren(...parts);
}

let drawnWidth = innerWidth;
addEventListener("resize", () => {
  if (drawnWidth === innerWidth) return; // a phone's bars come and go as it scrolls
  drawnWidth = innerWidth;
  drawings.forEach((draw, id) => place(id, draw));
});

function key(entries) {
  return html("div", { class: "key" }, entries.map(([name, shape]) =>
    html("span", {}, svg("svg", { viewBox: "-7 -7 14 14", "aria-hidden": "true" }, shape), name)));
}
const stroke = (colour, dashes = "none") =>
  svg("path", { d: "M-7,0H7", stroke: colour, "stroke-width": 2, "stroke-dasharray": dashes });
const caption = text => html("figcaption", {}, text);
