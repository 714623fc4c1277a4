// The charts of the evidence. Each function returns the children of its figure.
const CIRCLE = "M-4,0a4,4 0 1,0 8,0a4,4 0 1,0 -8,0", SQUARE = "M-3.5,-3.5h7v7h-7z", ORANGE = "#e69f00";
const MARKS = {
  constant: [INK, SQUARE],
  undecided: [GREY, SQUARE],
  noise: ["#56b4e9", CIRCLE],
  random_walk: ["#cc79a7", "M-4.5,-3.5h9l-4.5,8z"],
  periodic: [GREEN, "M0,-5l5,5l-5,5l-5,-5z"],
  linear: [BLUE, SQUARE],
  nonlinear: [ORANGE, "M-4.5,3.5h9l-4.5,-8z"],
  chaotic: [VERMILION, CIRCLE],
  "probably chaotic": [VERMILION, SQUARE],
};

function mark(structure, attributes = {}) {
  const [fill, d] = MARKS[structure] ?? MARKS.undecided;
  return svg("path", { d, fill, ...attributes });
}

function logTicks([low, high], room) {
  const marks = [];
  for (let power = Math.floor(low); power <= high; power += Math.ceil(((high - low) * 64) / room)) {
    for (const size of (high - low) * 130 < room ? [1, 2, 5] : [1]) {
      const mase = Number(`${size}e${power}`), at = Math.log10(mase);
      const name = Math.abs(power) > 3 ? mase.toExponential() : `${mase}`;
      if (at >= low && at <= high) marks.push([at, mase === data.resolution ? `≤${name}` : name]);
    }
  }
  return marks;
}

// The axes span `all`, so that they stay put while the list is filtered.
function planeChart(all, rows, chosen, pick, width) {
  const isPlaced = row => row.series.entropy && row.mase != null;
  const log = row => Math.log10(Math.max(row.mase, data.resolution));
  const placed = rows.filter(isPlaced).sort((one, other) => one.mase - other.mase), errors = all.filter(isPlaced).map(log);
  const xRange = [Math.min(-1, ...errors) - 0.1, Math.max(0.3, ...errors) + 0.1];
  const chart = frame({
    width, height: 300, label: `WPE against MASE for ${count(placed.length)} series`, xRange, yRange: [-0.03, 1.03],
    xTicks: room => logTicks(xRange, room), yTitle: "WPE",
    xTitle: `MASE of ${all[0].yours == null ? "the recommended model" : "your forecast"} (log scale)`,
  });
  const at = row => `translate(${chart.x(log(row)).toFixed(1)},${chart.y(row.series.entropy.wpe).toFixed(1)})`;
  const size = placed.length > 200 ? 0.75 : 1.15;
  for (const row of placed) {
    chart.root.append(mark(row.series.structure, { transform: `${at(row)} scale(${size})`, opacity: 0.8, "data-index": row.index }));
  }
  if (placed.includes(chosen)) {
    chart.root.append(svg("circle", { r: 9, fill: "none", stroke: INK, "stroke-width": 2, transform: at(chosen) }));
  }
  const spots = placed.map(row => ({
    x: log(row), y: row.series.entropy.wpe, pick: () => pick(row),
    text: `${row.series.name}\nMASE ${figure(row.mase)}, WPE ${figure(row.series.entropy.wpe)}`,
  }));
  const structures = Object.keys(MARKS).filter(structure => placed.some(row => row.series.structure === structure));
  const absent = rows.length - placed.length;
  return [
    probed(chart, spots),
    key(structures.map(structure => [structure.replace("_", " "), mark(structure)])),
    caption("Lower series have more order, and those further left are forecast better. The chosen one is ringed." +
      (absent ? ` Not drawn, for lack of a WPE or a MASE: ${count(absent)}.` : "")),
  ];
}

function overviewChart({ charts: { overview, test }, size }, width) {
  const [chart, note] = traceChart(overview, { width, label: "The values of the series", shadedFrom: test && overview.split });
  return [chart, caption([`${size}.`, test && "The test is shaded.", note].filter(Boolean).join(" "))];
}

const OVER_TIME = {
  floor: { yTitle: "mean error", lines: [["floor", "the floor, one step ahead", GREEN], ["byEntropy", "by the entropy rate", BLUE]] },
  rate: { yTitle: "nats a step", lines: [["rate", "entropy rate", BLUE]] },
  wpe: { yTitle: "WPE", lines: [["wpe", "WPE", INK]], isLast: true },
};

function overTimeChart(stretches, { yTitle, lines, isLast }, width) {
  const labels = labelsOf(stretches.axis), drawn = lines.map(([field, name, colour]) => ({ name, colour, values: stretches[field] }));
  const chart = timeFrame(labels, stretches.axis, {
    width, height: 140, label: `${drawn[0].name} over time`, yTitle, yLetters: 6, yRange: extent(drawn.flatMap(line => line.values)),
  });
  const text = `Each point stands at the middle of a stretch of ${stretches.window}, and lower is more predictable. ` +
    "The entropies are of the whole stretch, and the floor of its tested end.";
  return [...withLines(chart, labels.map((_, i) => i), labels, drawn), ...(isLast ? [caption(text)] : [])];
}

function patternChart({ charts: { patterns }, entropy }, width) {
  if (!patterns) return [caption("There are too few adjacent values to form a pattern.")];
  const { ranks, weighted, plain, seen, possible } = patterns;
  const slots = Math.max(ranks.length, Math.min(possible, 24)), middles = ranks.map((_, i) => i + 0.5);
  const chart = frame({
    width, height: 170, label: "The shares of the ordinal patterns", xRange: [0, slots], xTicks: () => [],
    yRange: [0, 1.08 * Math.max(...weighted, ...plain)], xTitle: `shape of ${entropy.word} values`, yTitle: "share",
  });
  const slot = chart.x(1) - chart.x(0), glyph = Math.min(0.7 * slot, 24);
  const orders = ranks.map(word => [...word].map(digit => parseInt(digit, 36)));
  orders.forEach((order, i) => {
    const middle = chart.x(middles[i]), last = order.length - 1, top = chart.y(weighted[i]);
    const points = order.map((rank, j) => `${middle + glyph * (j / last - 0.5)},${chart.bottom + 20 - (15 * rank) / last}`);
    chart.root.append(
      svg("rect", { x: middle - 0.4 * slot, y: top, width: 0.8 * slot, height: chart.bottom - top, fill: BLUE }),
      svg("polyline", { class: "x", points: points.join(" "), fill: "none", stroke: INK }));
  });
  chart.dots(middles, plain, ORANGE, 3);
  chart.line([0, slots], [1 / possible, 1 / possible], INK, { "stroke-dasharray": DASHES });
  const reading = i => `ranks ${orders[i].join(" ")}\nweighted: ${figure(weighted[i])}\ncounted: ${figure(plain[i])}`;
  return [
    probed(chart, middles.map((x, i) => ({ x, text: reading(i) }))),
    key([
      ["weighted by size", svg("path", { d: SQUARE, fill: BLUE })],
      ["counted", svg("path", { d: CIRCLE, fill: ORANGE })],
      ["all alike", stroke(INK, DASHES)],
    ]),
    caption(`${count(seen)} of ${count(possible)} patterns occur` +
      (seen > ranks.length ? `; the ${ranks.length} heaviest are drawn. ` : ". ") +
      `Their entropy is 0 if one has all the weight and 1 if all are alike: here ${figure(entropy.wpe)} weighted (WPE) ` +
      `and ${figure(entropy.pe)} counted (PE). Shuffled values give a WPE as low with p = ${figure(entropy.p)}.`),
  ];
}

function divergenceChart({ charts: { divergence }, exponent }, width) {
  if (!divergence) return [caption("The series is too short to tell.")];
  const { steps, distances, reason } = divergence;
  const source = exponent && `${exponent} It is the rate at which small differences grow, and not the slope of this curve.`;
  const curve = steps.length > 1 && "The curve is the mean log distance of moments that began alike.";
  const text = caption([curve, reason, source].filter(Boolean).join(" "));
  if (steps.length < 2) return [text];
  const chart = frame({
    width, height: 170, label: "The divergence of neighbouring states", xRange: [0, steps.at(-1)], yRange: extent(distances),
    xTitle: "steps ahead", yTitle: "mean log distance",
  });
  const line = { name: "mean log distance", values: distances, colour: INK };
  return [withLines(chart, steps, steps.map(step => `step ${count(step)}`), [line])[0], text];
}
