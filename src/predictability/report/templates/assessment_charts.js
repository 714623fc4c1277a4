// One function for each figure. It returns the children of the figure's element.
const CIRCLE = "M-4,0a4,4 0 1,0 8,0a4,4 0 1,0 -8,0", SQUARE = "M-3.5,-3.5h7v7h-7z";
const MARKS = {
  constant: [INK, SQUARE],
  undecided: [GREY, SQUARE],
  noise: ["#56b4e9", CIRCLE],
  random_walk: ["#cc79a7", "M-4.5,-3.5h9l-4.5,8z"],
  periodic: ["#009e73", "M0,-5l5,5l-5,5l-5,-5z"],
  linear: [BLUE, SQUARE],
  nonlinear: ["#e69f00", "M-4.5,3.5h9l-4.5,-8z"],
  chaotic: [VERMILION, CIRCLE],
};

function mark(structure, attributes = {}, ...children) {
  const [fill, d] = MARKS[structure] ?? MARKS.undecided;
  return svg("path", { d, fill, ...attributes }, ...children);
}

// The axes span `all`, so that they stay put while the list is filtered.
function planeChart(all, rows, column) {
  const isPlaced = row => row.wpe != null && row[column] != null;
  const placed = rows.filter(isPlaced);
  const log = mase => Math.log10(Math.max(mase, data.resolution));
  const errors = all.filter(isPlaced).map(row => log(row[column]));
  const xRange = [Math.min(-1, ...errors) - 0.1, Math.max(0.3, ...errors) + 0.1];
  const span = xRange[1] - xRange[0], xTicks = [];
  for (let power = Math.floor(xRange[0]); power <= xRange[1]; power += Math.ceil((span * 64) / WIDTH)) {
    for (const size of span < 3 ? [1, 2, 5] : [1]) {
      const mase = Number(`${size}e${power}`), at = Math.log10(mase);
      const name = mase === data.resolution ? `≤${mase.toExponential()}` : Math.abs(power) > 3 ? mase.toExponential() : `${mase}`;
      if (at >= xRange[0] && at <= xRange[1]) xTicks.push([at, name]);
    }
  }
  const chart = frame({
    height: 360, label: `WPE against MASE for ${count(placed.length)} series`, xRange, xTicks, yRange: [-0.03, 1.03],
    xTitle: "MASE (log scale)", yTitle: "WPE",
  });
  const curve = data.curve.filter(([mase]) => log(mase) >= xRange[0] && log(mase) <= xRange[1]);
  chart.line(curve.map(([mase]) => log(mase)), curve.map(([, wpe]) => wpe), INK, { "stroke-dasharray": "5 4" });
  const place = row => `translate(${chart.x(log(row[column])).toFixed(1)},${chart.y(row.wpe).toFixed(1)})`;
  const size = placed.length > 200 ? 0.75 : 1.15;
  for (const row of placed) {
    const attributes = { transform: `${place(row)} scale(${size})`, opacity: 0.8, "data-index": row.index };
    chart.root.append(mark(row.structure, attributes, svg("title", {}, row.series)));
  }
  chart.root.append(svg("circle", { id: "ring", r: 9, fill: "none", stroke: INK, "stroke-width": 2, display: "none" }));
  const structures = Object.keys(MARKS).filter(structure => placed.some(row => row.structure === structure));
  const absent = rows.length - placed.length;
  return [
    chart.root,
    key([...structures.map(structure => [structure, mark(structure)]), ["the paper's curve", stroke(INK, "5 4")]]),
    caption("Lower series have more structure, and those further left are forecast better." +
      (absent ? ` Not drawn, for lack of a WPE or a MASE: ${count(absent)} series.` : "")),
  ];
}

function overviewChart({ overview, forecasts }) {
  const { length, low, high } = overview;
  const chart = frame({
    height: 170, label: "The values of the series", xRange: [0.5, length + 0.5], yRange: extent([low, high]),
    xTitle: "step", yTitle: "value",
  });
  if (forecasts) chart.shade(forecasts.split + 0.5, length + 0.5);
  let note = forecasts ? "The test part is shaded." : "";
  if (overview.lines.values) {
    const values = unpack(overview, "values"), steps = values.map((_, i) => i + 1);
    chart.line(steps, values, INK, { "stroke-width": length > 300 ? 0.6 : 1 });
    if (length <= 80) chart.dots(steps, values, INK);
  } else {
    const least = unpack(overview, "least"), most = unpack(overview, "most");
    const steps = least.flatMap((_, i) => Array(2).fill(((i + 0.5) * length) / least.length));
    chart.line(steps, least.flatMap((value, i) => [value, most[i]]), "#555", { "stroke-width": (WIDTH - 70) / least.length });
    note += ` Each stroke spans the values of about ${count(Math.round(length / least.length))} steps.`;
  }
  return [chart.root, caption(note)];
}

function forecastChart({ forecasts, overview }, model) {
  if (!forecasts) return [caption("No model could be fitted.")];
  const lines = [["actual", INK], [model, BLUE], ["yours", VERMILION]]
    .filter(([name]) => name in forecasts.lines)
    .map(([name, colour]) => ({ name, colour, values: unpack(forecasts, name) }));
  const steps = lines[0].values.map((_, i) => forecasts.start + i + 1), last = steps.at(-1);
  const chart = frame({
    height: 190, label: `Forecasts of ${model} beside the values`, xRange: [steps[0] - 0.5, last + 0.5],
    yRange: extent(lines.flatMap(line => line.values)), xTitle: "step", yTitle: "value",
  });
  chart.shade(Math.max(forecasts.split, forecasts.start) + 0.5, last + 0.5);
  for (const { name, colour, values } of lines) {
    chart.line(steps, values, colour, name === "yours" ? { "stroke-dasharray": "4 3" } : {});
    if (steps.length <= 80) chart.dots(steps, values, colour);
  }
  return [
    chart.root,
    key(lines.map(({ name, colour }) => [name, stroke(colour, name === "yours" ? "4 3" : "none")])),
    caption(last < overview.length ? `The start of the test part, which runs on to step ${count(overview.length)}.` : ""),
  ];
}

function patternChart({ patterns }, row) {
  if (!patterns) return [caption("There are too few adjacent values to form a pattern.")];
  const { ranks, weighted, plain, seen, possible } = patterns;
  const slots = Math.max(ranks.length, Math.min(possible, 24));
  const chart = frame({
    height: 170, label: "The shares of the ordinal patterns", xRange: [0, slots], xTicks: [],
    yRange: [0, 1.08 * Math.max(...weighted, ...plain)], xTitle: `shape of ${row.word_length} values`, yTitle: "share",
  });
  const width = chart.x(1) - chart.x(0), glyph = Math.min(0.7 * width, 24);
  ranks.forEach((word, i) => {
    const middle = chart.x(i + 0.5), order = [...word].map(digit => parseInt(digit, 36)), last = order.length - 1;
    const top = chart.y(weighted[i]);
    const points = order.map((rank, j) => `${middle + glyph * (j / last - 0.5)},${chart.bottom + 20 - (15 * rank) / last}`);
    chart.root.append(
      svg("rect", { x: middle - 0.4 * width, y: top, width: 0.8 * width, height: chart.bottom - top, fill: BLUE },
        svg("title", {}, `ranks ${order.join(" ")}: ${figure(weighted[i])} of the weight, ${figure(plain[i])} of the words`)),
      svg("polyline", { points: points.join(" "), fill: "none", stroke: INK }));
  });
  chart.dots(plain.map((_, i) => i + 0.5), plain, "#e69f00", 3);
  chart.line([0, slots], [1 / possible, 1 / possible], INK, { "stroke-dasharray": "5 4" });
  return [
    chart.root,
    key([
      ["weighted by variance", svg("path", { d: SQUARE, fill: BLUE })],
      ["counted", svg("path", { d: CIRCLE, fill: "#e69f00" })],
      ["all alike", stroke(INK, "5 4")],
    ]),
    caption(`${count(seen)} of ${count(possible)} patterns occur` +
      (seen > ranks.length ? `; the ${ranks.length} heaviest are drawn. ` : ". ") +
      `WPE is ${figure(row.wpe)}, against ${figure(row.wpe_noise)} for shuffled copies (p = ${figure(row.wpe_p_value)}). ` +
      `PE is ${figure(row.pe)}.`),
  ];
}

function divergenceChart({ divergence }, row) {
  if (!divergence) return [caption("The series is too short to estimate a Lyapunov exponent.")];
  const { steps, distances, fit, reason } = divergence;
  const text = caption(row.lyapunov == null
    ? reason
    : `The Lyapunov exponent is ${figure(row.lyapunov)} nats a step (${figure(row.lyapunov_low)} to ` +
      `${figure(row.lyapunov_high)}). ${fit ? "The shaded steps were fitted. " : ""}${reason}`);
  if (steps.length < 2) return [text];
  const chart = frame({
    height: 170, label: "The divergence of neighbouring states", xRange: [0, steps.at(-1)], yRange: extent(distances),
    xTitle: "steps ahead", yTitle: "mean log distance",
  });
  if (fit) chart.shade(fit[0], Math.min(fit[1], steps.at(-1)));
  chart.line(steps, distances, INK);
  if (steps.length <= 60) chart.dots(steps, distances, INK);
  return [chart.root, text];
}
