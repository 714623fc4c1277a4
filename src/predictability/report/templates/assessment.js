// The list, and the series that is chosen.
const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const rows = data.rows.map((values, index) =>
  ({ index, ...Object.fromEntries(data.columns.map((name, i) => [name, values[i]])) }));
const hasForecast = data.columns.includes("mase_yours");
const PAGE = 100;
const COLUMNS = [
  ["series", "Series"], ["structure", "Structure"], ["recommended", "Use"], ["wpe", "WPE", figure],
  ["mase", "MASE", figure], ["mase_floor", "Floor", figure],
  ...(hasForecast ? [["mase_yours", "Yours", figure], ["gain", "Headroom", percent]] : [["gain", "Gain", percent]]),
];
const collator = new Intl.Collator("en", { numeric: true });
const state = { sort: rows.length > 20 ? "gain" : "index", descending: rows.length > 20, listed: PAGE, found: [], chosen: null };

function compare(one, other) {
  const a = one[state.sort], b = other[state.sort];
  const lacks = value => value == null || value === "";
  if (lacks(a) || lacks(b)) return lacks(a) - lacks(b);
  return (typeof a === "string" ? collator.compare(a, b) : a - b) * (state.descending ? -1 : 1);
}

function find() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const matches = row => words.every(word =>
    row.series.toLowerCase().includes(word) || row.structure.startsWith(word) || row.recommended.startsWith(word));
  state.found = rows.filter(matches).sort(compare);
  state.listed = PAGE;
  byId("count").textContent = `${count(state.found.length)} of ${count(rows.length)} series`;
  byId("list-box").scrollTop = 0;
  drawList();
  drawPlane();
}

function drawList() {
  byId("list").tBodies[0].replaceChildren(...state.found.slice(0, state.listed).map(row =>
    html("tr", { "data-index": row.index },
      html("th", { scope: "row" }, html("button", { type: "button", tabindex: -1 }, row.series)),
      COLUMNS.slice(1).map(([name, , show]) => html("td", show ? { class: "num" } : {}, show ? show(row[name]) : row[name])))));
  byId("more").hidden = state.listed >= state.found.length;
  [...byId("list").tHead.rows[0].cells].forEach((cell, i) => cell.setAttribute(
    "aria-sort", COLUMNS[i][0] !== state.sort ? "none" : state.descending ? "descending" : "ascending"));
  markChosen();
}

function drawPlane() {
  const word = Number(byId("word").value);
  const shown = state.found.filter(row => row.word_length == null || row.word_length === word);
  byId("plane").replaceChildren(...planeChart(rows, shown, byId("whose")?.value ?? "mase"));
  markChosen();
}

// The list is one tab stop, at the chosen row.
function markChosen() {
  const lines = [...byId("list").tBodies[0].rows];
  const current = lines.find(line => Number(line.dataset.index) === state.chosen?.index);
  for (const line of lines) {
    line === current ? line.setAttribute("aria-current", "true") : line.removeAttribute("aria-current");
    line.querySelector("button").tabIndex = line === (current ?? lines[0]) ? 0 : -1;
  }
  const point = byId("plane").querySelector(`[data-index="${state.chosen?.index}"]`);
  byId("ring")?.setAttribute("display", point ? "inline" : "none");
  if (point) byId("ring").setAttribute("transform", point.getAttribute("transform").split(" ")[0]);
}

function choose(row) {
  state.chosen = row;
  const evidence = data.evidence[row.index];
  byId("name").textContent = row.series;
  byId("sentence").textContent = row.sentence;
  byId("size").textContent = `Values: ${count(row.n)}. Gaps: ${count(row.gaps)}.`;
  byId("evidence").hidden = !evidence;
  if (evidence) {
    const models = data.models.filter(model => evidence.forecasts && model in evidence.forecasts.lines);
    byId("model").replaceChildren(...models.map(model => new Option(model, model, false, model === row.recommended)));
    byId("model-control").hidden = !models.length;
    drawScores(row);
    drawForecasts();
    byId("overview").replaceChildren(...overviewChart(evidence));
    byId("patterns").replaceChildren(...patternChart(evidence, row));
    byId("divergence").replaceChildren(...divergenceChart(evidence, row));
  }
  if (row.word_length != null && row.word_length !== Number(byId("word").value)) {
    byId("word").value = row.word_length;
    drawPlane();
  }
  const position = state.found.indexOf(row);
  if (position >= state.listed) {
    state.listed = PAGE * Math.ceil((position + 1) / PAGE);
    drawList();
  }
  markChosen();
}

function drawScores(row) {
  const names = [...data.models, ...(hasForecast ? ["yours"] : []), "floor"];
  const style = name => ({ class: name === row.recommended ? "num good" : "num" });
  const interval = row.mase_floor == null ? "" : ` The floor is ${figure(row.mase_floor_low)} to ${figure(row.mase_floor_high)}.`;
  byId("scores").replaceChildren(
    html("caption", {}, `MASE on the same ${count(row.test_points ?? 0)} test values.${interval}`),
    html("thead", {}, html("tr", {}, names.map(name => html("th", { scope: "col", ...style(name) }, name)))),
    html("tbody", {}, html("tr", {}, names.map(name => html("td", style(name), figure(row[`mase_${name}`]))))));
}

function drawForecasts() {
  byId("forecasts").replaceChildren(...forecastChart(data.evidence[state.chosen.index], byId("model").value));
}

function sortBy(name, isNumber) {
  state.descending = state.sort === name ? !state.descending : isNumber;
  state.sort = name;
  find();
}

function onClick(event) {
  const target = event.target.closest("[data-index]");
  if (!target) return;
  choose(rows[target.dataset.index]);
  const line = byId("list").querySelector("[aria-current]"), box = byId("list-box");
  if (line && !box.contains(target)) box.scrollTop = line.offsetTop - box.clientHeight / 2;
  const { top } = byId("detail").getBoundingClientRect();
  if (top > 0.8 * innerHeight) byId("detail").scrollIntoView();
}

function onKey(event) {
  const from = state.found.indexOf(rows[event.target.closest("tr").dataset.index]), last = state.found.length - 1;
  const to = { ArrowDown: from + 1, ArrowUp: from - 1, PageDown: from + 10, PageUp: from - 10, Home: 0, End: last }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  choose(state.found[Math.max(0, Math.min(to, last))]);
  byId("list").querySelector("[aria-current] button").focus();
}

byId("list").tHead.append(html("tr", {}, COLUMNS.map(([name, title, show]) => {
  const button = html("button", { type: "button" }, title);
  button.onclick = () => sortBy(name, Boolean(show));
  return html("th", { scope: "col", class: show ? "num" : "" }, button);
})));
const words = [...new Set(rows.map(row => row.word_length).filter(Boolean))].sort((a, b) => a - b);
byId("word").append(...words.map(word =>
  new Option(`${word} (${count(rows.filter(row => row.word_length === word).length)} series)`, word)));
byId("word-control").hidden = words.length < 2;
byId("word").onchange = drawPlane;
byId("whose")?.addEventListener("change", drawPlane);
byId("model").onchange = drawForecasts;
byId("plane").onclick = byId("list").tBodies[0].onclick = onClick;
byId("list").tBodies[0].onkeydown = onKey;
byId("search").oninput = () => {
  find();
  if (state.found.length && !state.found.includes(state.chosen)) choose(state.found[0]);
};
byId("more").onclick = () => {
  const first = state.listed;
  state.listed += 5 * PAGE;
  drawList();
  byId("list").tBodies[0].rows[first].querySelector("button").focus();
};
find();
choose(state.found[0]);
