// The charts of forecasts. Each function returns the children of its figure.
const DASHES = "4 3", DOTS = "1 4";
const LONE_DOT = 4; // pixels, for a forecast that has one lead and so no line
const capitalised = text => text.charAt(0).toUpperCase() + text.slice(1);
function figure(value) {
  if (value == null) return "–";
  const size = Math.abs(value);
  return size < data.resolution ? "0" : size >= 0.1 && size < 1000 ? value.toFixed(2) : value.toPrecision(2);
}
const titleOf = model => data.titles[model] ?? model;
const judgedName = yours => (yours == null ? "the last value" : yours === "forecast" ? "yours" : `yours (${yours})`);
const OF_YOURS = [[VERMILION, DASHES], ["#cc79a7", "8 3"], ["#e69f00", "2 2"], ["#56b4e9", "8 3 2 3"], [GREY, DASHES]];

// A line for each of the user's forecasts, from one list of values for each. Of too many, the chosen one is among those drawn.
function linesOfYours({ series, place }, values) {
  const places = values.map((_, i) => i).slice(0, OF_YOURS.length);
  if (place >= places.length && place < values.length) places[places.length - 1] = place;
  return places.map((at, i) => ({ name: judgedName(series.forecasts[at]), values: values[at], colour: OF_YOURS[i][0], dashes: OF_YOURS[i][1] }));
}

// Draw lines ({name, values, colour, dashes}) over `xs`, and return the chart with its readout and its key.
function withLines(chart, xs, labels, lines) {
  for (const { values, colour, dashes = "none" } of lines) {
    chart.line(xs, values, colour, { "stroke-dasharray": dashes });
    if (values.filter(value => value != null).length === 1) chart.dots(xs, values, colour, LONE_DOT);
    else if (xs.length <= MOST_DOTS) chart.dots(xs, values, colour);
  }
  const readings = i => lines.filter(line => line.values[i] != null).map(line => `${line.name}: ${amount(line.values[i])}`);
  return [
    probed(chart, xs.map((x, i) => ({ x, text: [labels[i], ...readings(i)].join("\n") }))),
    key(lines.map(({ name, colour, dashes }) => [name, stroke(colour, dashes)])),
  ];
}

function outlookChart({ outlook, charts }, width) {
  const forecast = { ...outlook, recent: charts.recent?.values ?? [], level: data.level };
  return [...forecastChart(forecast, width), caption(outlook.method)];
}

function testChart(row, model, width) {
  const { test } = row.series.charts;
  if (!test) return [caption("No forecast could be tested.")];
  const lines = [
    { name: "actual", values: test.actual, colour: INK },
    { name: titleOf(model), values: test.models[model], colour: BLUE },
    ...linesOfYours(row, test.yours),
  ].filter(line => line.values);
  const labels = labelsOf(test.axis);
  const chart = timeFrame(labels, test.axis, {
    width, height: 190, label: "Past forecasts beside the values", yRange: extent(lines.flatMap(line => line.values)),
  });
  chart.shade(Math.max(test.split, 0) - 0.5, labels.length - 0.5);
  return [
    ...withLines(chart, labels.map((_, i) => i), labels, lines),
    caption(`${test.split < 0 ? "The end of the test" : "The test is shaded"}. Each value has its latest forecast.`),
  ];
}

function leadChart(row, width) {
  const errors = row.series.charts.leads;
  if (!errors) return [caption("There is no floor to draw.")];
  const lines = [
    ...linesOfYours(row, errors.judged),
    { name: titleOf(row.series.recommended), values: errors.recommended, colour: BLUE },
    { name: "the floor", values: errors.floor, colour: GREEN, dashes: DOTS }, // or it would hide a model that reaches it
  ];
  const chart = frame({
    width, height: 200, label: "The error at each lead, with the floor",
    xRange: [errors.leads[0] - 0.5, errors.leads.at(-1) + 0.5],
    yRange: [0, extent([0, ...lines.flatMap(line => line.values)])[1]],
    xTitle: "lead (steps ahead)", yTitle: errors.squared ? "root mean square error" : "mean error",
  });
  return [
    ...withLines(chart, errors.leads, errors.spans.map(span => `${span} ahead`), lines),
    caption([
      "What lies between a forecast's line and the floor is its headroom.",
      lines.some(({ values }) => values.some((value, i) => value != null && value < errors.floor[i])) &&
        "The floor is an estimate: a line can pass under it by luck, or by knowing more than we were given.",
      errors.leads.length === 1 && "Pass --horizon to see our model and the floor further ahead.",
    ].filter(Boolean).join(" ")),
  ];
}
