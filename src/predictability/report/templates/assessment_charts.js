// The charts of forecasts. Each function returns the children of its figure.
const DASHES = "4 3", DOTS = "1 4";
const capitalised = text => text.charAt(0).toUpperCase() + text.slice(1);
function figure(value) {
  if (value == null) return "–";
  const size = Math.abs(value);
  return size < data.resolution ? "0" : size >= 0.1 && size < 1000 ? value.toFixed(2) : value.toPrecision(2);
}
const titleOf = model => data.titles[model] ?? model;
const judgedName = row => (row.yours == null ? "the last value" : row.yours === "forecast" ? "yours" : `yours (${row.yours})`);

// Draw lines ({name, values, colour, dashes}) over `xs`, and return the chart with its readout and its key.
function withLines(chart, xs, labels, lines) {
  for (const { values, colour, dashes = "none" } of lines) {
    chart.line(xs, values, colour, { "stroke-dasharray": dashes });
    if (xs.length <= MOST_DOTS) chart.dots(xs, values, colour);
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
    { name: judgedName(row), values: test.yours[row.place], colour: VERMILION, dashes: DASHES },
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
  const errors = row.series.leads[row.place];
  if (!errors) return [caption("Fewer than two leads were tested. Pass --horizon to see how the error grows further ahead.")];
  const lines = [
    { name: judgedName(row), values: errors.judged, colour: VERMILION, dashes: DASHES },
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
    caption("What lies between a forecast's line and the floor is its headroom."),
  ];
}
