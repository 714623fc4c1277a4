// The charts of a diagnosis. Each function is given its chart, a width and the charts of its kind in the same figure.
const FEW_PAIRS = 400; // up to here each dot of a lag plot is large and dark
const LAG_PLOT_HEIGHT = 260; // pixels, at most
const LONGEST_LAG_LABEL = 8; // characters: two longer ones do not fit under a lag plot
const MOST_SEASONS = 10; // that an axis of lags is labelled by
const ROOM_FOR_A_LAG = 40; // pixels that its label takes

const titled = ({ title }, ...parts) => [html("div", { class: "title" }, title), ...parts];

// The traces of a figure leave the same room for their labels, so that their times line up.
function stageChart(trace, width, siblings) {
  const yLetters = Math.max(...siblings.map(one => longestLabel(ticks(traceRange(one), FEW_TICKS))));
  const [chart, note] = traceChart(trace, { width, label: trace.title, yTitle: trace.noun, yLetters });
  return titled(trace, chart, ...(note && trace === siblings.at(-1) ? [caption(note)] : []));
}

// A large level is taken out of the labels.
function originOf(range) {
  const marks = ticks(range, FEW_TICKS);
  return longestLabel(marks) > LONGEST_LAG_LABEL ? marks[Math.floor(marks.length / 2)][0] : 0;
}

function lagChart(plot, width, siblings) {
  const { axis, earlier, later, lag, noun, pairs } = plot;
  if (!pairs) return titled(plot, caption("No two observed values lie this far apart."));
  const whole = extent(siblings.flatMap(one => [...one.earlier, ...one.later])), origin = originOf(whole);
  const [range, xs, ys] = [whole, earlier, later].map(values => values.map(value => value - origin));
  const before = `t − ${lag}`;
  const chart = frame({
    width, height: Math.min(width, LAG_PLOT_HEIGHT), label: plot.title, xRange: range, yRange: range,
    xTicks: room => fittingTicks(range, room), xTitle: `${noun} at ${before}`, yTitle: `${noun} at t`,
  });
  const [radius, opacity] = later.length < FEW_PAIRS ? [2.2, 0.7] : [1.2, 0.4];
  chart.dots(xs, ys, BLUE, radius, opacity);
  const spots = labelsOf(axis).map((label, i) => ({
    x: xs[i], y: ys[i], text: `t = ${label}\nat t: ${amount(later[i])}\nat ${before}: ${amount(earlier[i])}`,
  }));
  spots.sort((one, other) => one.x - other.x); // so that the right arrow moves right
  const notes = [];
  if (pairs > later.length) notes.push(`A random ${count(later.length)} of ${count(pairs)} pairs.`);
  if (origin) notes.push(`Both axes count from ${amount(origin)}.`);
  return titled(plot, probed(chart, spots), caption(notes.join(" ")));
}

// At the multiples of the season, if there are a few of them.
function lagTicks(lags, period, room) {
  const seasons = lags.filter(lag => lag % period === 0);
  const fits = seasons.length <= Math.min(MOST_SEASONS, room / ROOM_FOR_A_LAG);
  if (period > 1 && seasons.length > 1 && fits) return seasons.map(lag => [lag, count(lag)]);
  return fittingTicks([0, lags.length], room, 1);
}

function correlationChart(correlogram, width, siblings) {
  const { title, values, band, period } = correlogram, lags = values.map((_, i) => i + 1);
  const reach = band.map(value => value ?? 0), below = reach.map(value => -value);
  const chart = frame({
    width, height: 200, label: title, xRange: [0, lags.length + 0.8],
    yRange: extent([...reach, ...below, ...siblings.flatMap(one => one.values)]),
    xTicks: room => lagTicks(lags, period, room), xTitle: "lag (steps)", yTitle: "correlation",
  });
  chart.band(lags, below, reach, BAND);
  chart.line([0, lags.length + 0.5], [0, 0], INK, { "stroke-width": THINNEST });
  const stems = values.flatMap(value => (value == null ? [null, null, null] : [0, value, null]));
  chart.line(lags.flatMap(lag => [lag, lag, lag]), stems, BLUE, { "stroke-width": 1 });
  if (lags.length <= MOST_DOTS) chart.dots(lags, values, BLUE);
  const reading = i => (values[i] == null ? amount(null) : `correlation: ${amount(values[i])}\nwhite noise: ±${amount(band[i])}`);
  return titled(correlogram, probed(chart, lags.map((x, i) => ({ x, text: `lag ${count(x)}\n${reading(i)}` }))));
}

const KINDS = { forecast: forecastChart, trace: stageChart, lags: lagChart, correlations: correlationChart };
for (const charts of Object.values(data)) {
  for (const [id, chart] of Object.entries(charts)) {
    const siblings = Object.values(charts).filter(one => one.kind === chart.kind);
    place(id, width => KINDS[chart.kind](chart, width, siblings));
  }
}
