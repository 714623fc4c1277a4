// The chosen series.
const numbers = (tag, cells) => cells.map(cell => html(tag, { class: "num" }, cell));

function showDetail(row) {
  const { series } = row;
  const colour = i => (i === row.judged && row.yours != null ? row.verdict ?? "" : "");
  byId("name").replaceChildren(series.name, hasSeveral ? html("small", {}, ` · ${row.yours}`) : "");
  byId("answer").replaceChildren(
    ...row.answer.map(([first, ...rest], i) => html("p", {}, html("strong", { class: colour(i) }, first), " ", rest.join(" "))),
    row.notes.length ? html("p", {}, row.notes.join(" ")) : "");
  byId("over-time").hidden = !series.overTime;
  byId("meaning").hidden = !row.verdict;
  byId("future").hidden = !series.outlook;
  byId("outlook-text").textContent = series.outlook?.text ?? "";
  byId("outlook").hidden = byId("numbers").hidden = !series.outlook?.steps;
  if (series.outlook?.steps) fillSteps(series.outlook);
  byId("evidence").hidden = !series.charts.overview;
  byId("entropy").textContent = series.entropyText;
  const models = Object.keys(data.titles).filter(model => series.charts.test?.models[model]);
  byId("model").replaceChildren(...models.map(model => new Option(titleOf(model), model, false, model === series.recommended)));
  byId("model-control").hidden = models.length < 2;
  fillScores(row);
  drawCharts(row);
}

function drawCharts(row) {
  const { series } = row;
  if (series.outlook?.steps) place("outlook", width => outlookChart(series, width));
  for (const measure of series.overTime ? Object.keys(OVER_TIME) : []) {
    place(`${measure}-over-time`, width => overTimeChart(series.overTime, OVER_TIME[measure], width));
  }
  if (!series.charts.overview) return;
  place("test", width => testChart(row, byId("model").value, width));
  place("leads", width => leadChart(row, width));
  place("overview", width => overviewChart(series, width));
  place("patterns", width => patternChart(series, width));
  place("divergence", width => divergenceChart(series, width));
}

function fillSteps({ axis, steps, totals, quantiles = [] }) {
  const labels = labelsOf(axis).slice(-steps.length);
  const titles = ["Forecast", "Low", "High", "Mean", ...quantiles.map(([title]) => title)];
  const meaning = [
    totals && "Each row is the total up to its time.",
    "An outcome is as likely to lie above the forecast as below it.",
    quantiles.length && `It lies below ${quantiles[0][0]} with probability ${quantiles[0][0].slice(1)}.`,
    !totals && "For sums over time, pass --total to predict.",
  ];
  byId("steps-meaning").textContent = meaning.filter(Boolean).join(" ");
  byId("steps").replaceChildren(
    html("thead", {}, html("tr", {}, html("th", {}, capitalised(axis.title || "date")), numbers("th", titles))),
    html("tbody", {}, (totals ?? steps).map((step, i) =>
      html("tr", {}, html("td", {}, labels[i]), numbers("td", [...step, ...quantiles.map(([, cells]) => cells[i])])))));
}

function fillScores(row) {
  const line = (name, cells, marked) =>
    html("tr", { class: marked ? "marked" : "" }, html("th", { scope: "row" }, capitalised(name)), numbers("td", cells));
  const lines = row.scores.map(([name, ...cells]) => {
    if (name === "yours") return line(judgedName(row.yours), cells, true);
    const recommended = name === row.series.recommended;
    return line(titleOf(name) + (recommended ? ", recommended" : ""), cells, recommended);
  });
  if (row.series.byEntropy) lines.unshift(line("by the entropy rate, over the whole series", row.series.byEntropy, false));
  if (row.floor) lines.unshift(line(`the floor (${row.floorRange})`, row.floor, false));
  const squared = row.squared ? " These absolute errors favour forecasting zero, so the verdict does not use them." : "";
  byId("scores").hidden = !row.scores.length;
  byId("scores").replaceChildren(
    html("caption", {}, `Errors of the same ${count(row.points)} forecasts. MASE is the mean error over the usual ` +
      `change from one value to the next.${squared} ${row.luck}`),
    html("thead", {}, html("tr", {}, html("th", {}, "Forecast"), numbers("th", ["Mean error", "MASE"]))),
    html("tbody", {}, lines));
}
