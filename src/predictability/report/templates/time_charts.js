// Charts over time that every page shares. Each function returns the chart with its readout, and then its key or note.
const CROWDED = 300; // values, beyond which a trace is drawn thinner
const THINNEST = 0.7; // pixels: a thinner line fades

// The latest values, and after them the forecast. `steps` holds its figures as text.
function forecastChart({ axis, recent, lines: [median, low, high], steps, level }, width) {
  const labels = labelsOf(axis), places = labels.map((_, i) => i), ahead = places.slice(recent.length);
  const yRange = extent([...recent, ...low, ...high]);
  const chart = timeFrame(labels, axis, {
    width, height: 190, label: "The latest values, and the forecast with its interval", yRange,
  });
  chart.band(ahead, low, high.map(value => value ?? yRange[1]), BAND); // an end that overflowed lies above the chart
  for (const [xs, values, colour] of [[places, recent, INK], [ahead, median, BLUE]]) {
    chart.line(xs, values, colour);
    if (places.length <= MOST_DOTS) chart.dots(xs, values, colour);
  }
  const readings = [
    ...recent.map(value => `actual: ${amount(value)}`),
    ...steps.map(([value, least, most]) => `forecast: ${value}\n${level} interval: ${least} to ${most}`),
  ];
  return [
    probed(chart, places.map(x => ({ x, text: `${labels[x]}\n${readings[x]}` }))),
    key([["actual", stroke(INK)], ["forecast", stroke(BLUE)],
      [`interval for ${level} of outcomes`, svg("path", { d: "M-7,-5h14v10h-14z", fill: BAND })]]),
  ];
}

const traceRange = ({ values, least, most }) => extent(values ?? [...least, ...most]);

// A whole series: its `values`, or the `least` and `most` of each stretch. It is shaded from the place `shadedFrom`.
function traceChart(trace, { shadedFrom, ...options }) {
  const { axis, values, least, most, length, rings = [] } = trace;
  const labels = labelsOf(axis), places = labels.map((_, i) => i);
  const chart = timeFrame(labels, axis, { height: 160, yRange: traceRange(trace), ...options });
  if (shadedFrom != null) chart.shade(shadedFrom - 0.5, labels.length - 0.5);
  let note = "", reading = i => amount(values[i]);
  if (values) {
    chart.line(places, values, INK, { "stroke-width": values.length > CROWDED ? THINNEST : 1 });
    if (values.length <= MOST_DOTS) chart.dots(places, values, INK);
  } else {
    const thickness = Math.max(chart.x(1) - chart.x(0), THINNEST);
    chart.line(places.flatMap(i => [i, i]), least.flatMap((value, i) => [value, most[i]]), "#555", { "stroke-width": thickness });
    note = `Each stroke spans the values of about ${count(Math.round(length / least.length))} steps.`;
    reading = i => (least[i] == null ? amount(null) : `${amount(least[i])} to ${amount(most[i])} in the stretch from here`);
  }
  const spots = places.map(x => ({ x, text: `${labels[x]}\n${reading(x)}` }));
  for (const { place, value, text } of rings) {
    const at = { cx: chart.x(place), cy: chart.y(value) };
    chart.root.append(svg("circle", { class: "ring", ...at, r: 6, fill: "none", stroke: VERMILION, "stroke-width": 1.5 }));
    spots[place].text += `\n${text}`;
    spots[place].ringed = value;
  }
  return [probed(chart, spots), note];
}
