// The list: the series with most to gain first, and the forecasts of each from the best down.
const PAGE = 100, LONGEST_NAME = 60, NAME_END = 30;
const UNACCENTED = { ø: "o", ł: "l", đ: "d", ß: "ss", æ: "ae", œ: "oe", ı: "i" }; // letters that Unicode does not decompose
const folded = text => text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/./gu, one => UNACCENTED[one] ?? one);
const wordsOf = text => folded(text).split(/[\s_]+/);

const hasSeveral = data.rows.length > data.series.length;
const columns = [{ title: "series" }, ...data.columns];
const rows = data.rows.map((row, index) => {
  const series = data.series[row.series];
  const about = [row.yours ?? "", series.structure, series.recommended, ...row.cells.filter((_, i) => !data.columns[i].numeric).map(([text]) => text)];
  const link = `#${new URLSearchParams({ series: series.name, ...(hasSeveral && { forecast: row.yours }) })}`;
  const ranks = [series.name, ...row.cells.map(([, rank]) => rank)];
  return { ...row, index, series, link, ranks, name: wordsOf(series.name).join(""), about: ` ${wordsOf(about.join(" ")).join(" ")}` };
});
const collator = new Intl.Collator("en", { numeric: true });
const state = { sort: null, descending: true, listed: PAGE, found: [], chosen: null };

function compare(one, other) {
  if (state.sort === null) return one.index - other.index;
  const a = one.ranks[state.sort], b = other.ranks[state.sort];
  const lacks = value => value == null || value === "";
  if (lacks(a) || lacks(b)) return lacks(a) - lacks(b);
  return (typeof a === "string" ? collator.compare(a, b) : a - b) * (state.descending ? -1 : 1);
}

// Names are searched first, and one that matches exactly heads the list. Only if none matches are verdicts, models and structures searched.
function find() {
  const words = wordsOf(byId("search").value.trim());
  const named = rows.filter(row => words.every(word => row.name.includes(word)));
  state.found = (named.length ? named : rows.filter(row => row.about.includes(` ${words.join(" ")}`))).sort(compare);
  const isExact = row => row.name === words.join("");
  state.found.sort((one, other) => isExact(other) - isExact(one));
  state.listed = PAGE;
  byId("count").textContent = `${count(state.found.length)} of ${count(rows.length)} ${hasSeveral ? "forecasts" : "series"}`;
  byId("list-box").scrollTop = 0;
  drawList();
}

const breakable = name => name.split(/(?<=_)/).flatMap((part, i) => (i ? [html("wbr"), part] : [part]));
const columnClass = ({ numeric }) => (numeric ? "num" : "");

// A long name loses its middle, unless it would then look like another.
const cut = name => (name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - NAME_END - 5)}…${name.slice(-NAME_END)}` : name);
const alike = new Map();
for (const { name } of data.series) alike.set(cut(name), (alike.get(cut(name)) ?? 0) + 1);
const shortened = name => (alike.get(cut(name)) > 1 ? name : cut(name));

// Leave out optional columns, the last first, until the rest fit.
function fitColumns() {
  const box = byId("list-box"), lines = [...byId("list").rows];
  const show = (column, shown) => lines.forEach(line => (line.cells[column].hidden = !shown));
  const optional = columns.flatMap((column, i) => (column.optional ? [i] : []));
  optional.forEach(column => show(column, true));
  while (optional.length && box.scrollWidth > box.clientWidth) show(optional.pop(), false);
}

function drawList() {
  byId("list").tBodies[0].replaceChildren(...state.found.slice(0, state.listed).map(row =>
    html("tr", { "data-index": row.index },
      html("th", { scope: "row" }, html("a", { href: row.link, "aria-label": row.series.name }, breakable(shortened(row.series.name))), hasSeveral ? html("small", {}, row.yours) : ""),
      row.cells.map(([text, rank], i) =>
        html("td", { class: data.columns[i].title === "verdict" ? rank ?? "" : columnClass(data.columns[i]) }, text)))));
  byId("more").hidden = state.listed >= state.found.length;
  [...byId("list").tHead.rows[0].cells].forEach((cell, i) =>
    cell.setAttribute("aria-sort", i !== state.sort ? "none" : state.descending ? "descending" : "ascending"));
  fitColumns();
  markChosen();
}

// The list is one tab stop, at the chosen row.
function markChosen() {
  const lines = [...byId("list").tBodies[0].rows];
  const current = lines.find(line => Number(line.dataset.index) === state.chosen?.index);
  for (const line of lines) {
    line === current ? line.setAttribute("aria-current", "true") : line.removeAttribute("aria-current");
    line.querySelector("a").tabIndex = line === (current ?? lines[0]) ? 0 : -1;
  }
  if (!current) return;
  const box = byId("list-box"), above = current.getBoundingClientRect().top - box.getBoundingClientRect().top;
  if (above < 0 || above + current.offsetHeight > box.clientHeight) box.scrollTop += above - box.clientHeight / 2;
}

function drawPlane() {
  const word = Number(byId("word").value);
  const shown = state.found.filter(row => (row.series.entropy?.word ?? word) === word);
  place("plane", width => planeChart(rows, shown, state.chosen, visit, width));
}

function choose(row) {
  state.chosen = row;
  byId("unknown").hidden = true;
  byId("chosen").hidden = false;
  showDetail(row);
  if (row.series.entropy) byId("word").value = row.series.entropy.word;
  drawPlane();
  const position = state.found.indexOf(row);
  if (position >= state.listed) {
    state.listed = PAGE * Math.ceil((position + 1) / PAGE);
    drawList();
  }
  markChosen();
}

const isListBeside = () => getComputedStyle(byId("overall")).position === "sticky";

function chooseAndLink(row) {
  if (isListBeside()) history.replaceState(null, "", row.link);
  choose(row);
  if (isListBeside() && byId("detail").getBoundingClientRect().top < 0) scrollTo(0, 0);
}

// Choose a series, and bring its answer into view. Where that hides the list, Back returns to it.
function visit(row) {
  byId("enlarged")?.close();
  if (!isListBeside()) history.replaceState(null, "", "#overall");
  if (location.hash !== row.link) history.pushState(null, "", row.link);
  choose(row);
  byId("detail").scrollIntoView();
}

function followLink() {
  const asked = new URLSearchParams(location.hash.slice(1)), name = asked.get("series"), forecast = asked.get("forecast");
  const row = rows.find(one => one.series.name === name && [null, one.yours].includes(forecast));
  if (row || !location.hash || !state.chosen) choose(row ?? rows[0]);
  if (name !== null && !row) {
    state.chosen = null;
    markChosen();
    byId("unknown").textContent = `This page has no series named “${name}”${forecast ? ` with a forecast “${forecast}”` : ""}.`;
    byId("unknown").hidden = false;
    byId("chosen").hidden = rows.length > 1;
  }
  if (name !== null && rows.length > 1) byId("detail").scrollIntoView();
}

function sortBy(column) {
  state.descending = state.sort === column ? !state.descending : Boolean(columns[column].numeric);
  state.sort = column;
  find();
  byId("list-box").scrollTop = 0;
}

function onClick(event) {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return; // the browser opens the link elsewhere
  event.preventDefault();
  visit(rows[event.target.closest("tr").dataset.index]);
}

function onKey(event) {
  const from = state.found.indexOf(rows[event.target.closest("tr").dataset.index]), last = state.found.length - 1;
  const to = { ArrowDown: from + 1, ArrowUp: from - 1, PageDown: from + 10, PageUp: from - 10, Home: 0, End: last }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  chooseAndLink(state.found[Math.max(0, Math.min(to, last))]);
  byId("list").querySelector("[aria-current] a").focus();
}

byId("list").tHead.append(html("tr", {}, columns.map((column, i) => {
  const button = html("button", { type: "button" }, capitalised(column.title));
  button.onclick = () => sortBy(i);
  return html("th", { scope: "col", class: columnClass(column) }, button);
})));
const wordLengths = data.series.map(series => series.entropy?.word).filter(Boolean).sort((a, b) => a - b);
byId("word").append(...[...new Set(wordLengths)].map(word =>
  new Option(`${word} (${count(wordLengths.filter(one => one === word).length)} series)`, word)));
byId("word-control").hidden = byId("word").length < 2;
byId("word").onchange = drawPlane;
byId("model").onchange = () => drawCharts(state.chosen ?? rows[0]);
byId("list").tBodies[0].onclick = onClick;
byId("list").tBodies[0].onkeydown = onKey;
byId("search").oninput = () => {
  find();
  state.found.length && byId("search").value.trim() ? chooseAndLink(state.found[0]) : drawPlane();
};
byId("more").onclick = () => {
  const first = state.listed;
  state.listed += 5 * PAGE;
  drawList();
  byId("list").tBodies[0].rows[first].querySelector("a").focus();
};
addEventListener("hashchange", followLink);
addEventListener("resize", fitColumns);
find();
followLink();
