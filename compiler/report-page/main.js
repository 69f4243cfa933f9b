// Puts the page together, and draws it again when the reader filters or sorts.

import { drawChart } from "./chart.js";
import { describeColumns, sortedBy } from "./columns.js";
import { downloadCsv } from "./csv.js";
import { button, byId, fragment, term } from "./dom.js";
import { rowFinder } from "./filter.js";
import { nameRows } from "./names.js";
import { drawPaper } from "./paper.js";
import { listOf, report, textOf } from "./payload.js";
import { findSubtotals } from "./subtotals.js";
import { bodyRow, countOf, heading, totalRows } from "./table.js";
import { totalsOf } from "./totals.js";
import { language, say } from "./words.js";

/** @import { Column } from "./columns.js" */

const { columns, isOrdered } = describeColumns();
const { namer, names } = nameRows(columns, isOrdered);
if (!isOrdered) columns.sort((a, b) => placeOf(a) - placeOf(b));
const measures = columns.filter((column) => column.isMeasure);
const subtotals = findSubtotals(columns);
const findRows = rowFinder(columns);
const filterBox = /** @type {HTMLInputElement} */ (byId("filter"));

/** @type {{measure?: Column, sorted?: Column, isDescending: boolean}} */
const choice = { measure: measures[0], isDescending: false };

/**
 * A row reads best with its name first and its numbers last.
 *
 * @param {Column} column
 */
function placeOf(column) {
  if (column === namer) return 0;
  return column.isMeasure ? 2 : 1;
}

/** The rows that are `shown`, in order, and the figures of those that are `counted`. */
function currentView() {
  const found = findRows(filterBox.value);
  const shown = choice.sorted ? sortedBy(found, choice.sorted, choice.isDescending) : found;
  const counted = shown.filter((row) => !subtotals.found.has(row));
  const { totals, notes } = totalsOf(columns, counted);
  if (counted.length < shown.length) notes.push(say("subtotals", shown.length - counted.length));
  const doubted = counted.filter((row) => subtotals.doubted.has(row));
  if (doubted.length > 0) notes.push(say("doubted", names[doubted[0]], doubted.length));
  return { shown, counted, totals, notes, filter: filterBox.value.trim() };
}

function draw() {
  const { shown, counted, totals, notes } = currentView();
  if (choice.measure) drawChart(choice.measure, counted, names, totals);
  for (const [index, each] of [...byId("measures").children].entries()) {
    each.ariaPressed = String(measures[index] === choice.measure);
  }
  for (const [index, each] of [...byId("head").children].entries()) {
    const direction = choice.isDescending ? "descending" : "ascending";
    each.ariaSort = columns[index] === choice.sorted ? direction : null;
  }
  byId("count").textContent = countOf(shown);
  byId("body").replaceChildren(fragment(shown.map((row) => bodyRow(columns, row))));
  byId("totals").replaceChildren(...totalRows(columns, totals));
  byId("notes").textContent = shown.length === 0 ? say("nothing") : notes.join("\n");
}

/** @param {Column} column */
function chartBy(column) {
  choice.measure = column;
  draw();
}

/** @param {Column} column */
function sortBy(column) {
  choice.isDescending = choice.sorted === column ? !choice.isDescending : column.isMeasure;
  choice.sorted = column;
  if (column.isMeasure) choice.measure = column;
  draw();
}

/**
 * @param {string} id
 * @param {[string, unknown][]} pairs
 */
function drawTerms(id, pairs) {
  const given = pairs.filter(([, value]) => textOf(value) !== "");
  byId(id).replaceChildren(...given.map(([label, value]) => term(label, textOf(value))));
}

function drawProvenance() {
  document.documentElement.lang = language;
  document.title = textOf(report.title) || say("id");
  for (const id of ["title", "category", "answer"]) byId(id).textContent = textOf(report[id]);
  drawTerms("facts", [
    [say("by"), report.requestedBy],
    [say("at"), textOf(report.generatedAt).replace(/T(\d\d:\d\d):\d\dZ$/, " $1 UTC")],
  ]);
  drawTerms("sources", [
    [say("question"), report.question],
    [say("query"), report.execution?.question],
    [say("source"), report.execution?.tool],
    [say("limitation"), report.limitation],
    [say("id"), report.id],
  ]);
  // A failure counts unless a later call of the same tool made up for it.
  const latest = new Map(listOf(report.evidence).map((call) => [call?.tool, call?.status]));
  const failed = [...latest.keys()].filter((tool) => /^(error|blocked)$/.test(latest.get(tool)));
  byId("failed").textContent = failed.length > 0 ? say("failed", failed.join(", ")) : "";
}

function drawControls() {
  byId("chart").hidden = measures.length === 0;
  byId("measures").hidden = measures.length < 2;
  for (const column of measures) {
    byId("measures").append(button(column.label, () => chartBy(column)));
  }
  for (const column of columns) {
    const sorter = button(column.label, () => sortBy(column));
    byId("head").append(heading(column, sorter));
  }
  filterBox.placeholder = filterBox.ariaLabel = say("filter");
  filterBox.addEventListener("input", draw);
  byId("tools").append(
    button(say("download"), () => downloadCsv(document.title, columns, currentView().shown)),
    button(say("print"), () => print()),
  );
  addEventListener("beforeprint", () => drawPaper(columns, namer, currentView()));
  addEventListener("afterprint", () => byId("paper").replaceChildren());
}

drawProvenance();
drawControls();
draw();
