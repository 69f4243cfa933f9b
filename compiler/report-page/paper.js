// The rows for printing. Paper cannot scroll, so columns that do not fit go to a further table.

import { byId, element, fragment } from "./dom.js";
import { bodyRow, countOf, heading, totalRows } from "./table.js";
import { say } from "./words.js";

/**
 * @import { Column } from "./columns.js"
 * @import { Totals } from "./totals.js"
 * @typedef {{column: Column, least: number, most: number}} Width
 */

// In pixels, as paper.css has them. The width is that of upright A4, which Letter exceeds.
const PAGE_WIDTH = 700;
const FONT_SIZE = 10;
const PADDING = 9;
const WRAPPED_WIDTH = 90;
const WIDEST = 260;
// A browser repeats no heading that takes more than a quarter of the page.
const LONGEST_FILTER = 200;
const MOST_HEADING_LINES = 5;

/**
 * @param {Column[]} columns
 * @param {Column | undefined} namer It leads each further table, after the rows' numbers.
 * @param {{shown: number[], totals: Totals, filter: string}} view
 */
export function drawPaper(columns, namer, { shown, totals, filter }) {
  const widthOf = ruler();
  const widths = columns.map((column) => columnWidth(column, shown, totals, widthOf));
  const fits = spanOf(widths, "least") <= PAGE_WIDTH;
  const numbers = fits ? [] : [columnWidth(rowNumbers(columns[0], shown), shown, totals, widthOf)];
  const lead = widths.filter(({ column }) => column === namer);
  const parts = fits ? [widths] : split(widths, numbers, lead);
  const scope = filter ? say("filtered", filter.slice(0, LONGEST_FILTER)) : say("unfiltered");
  const tables = parts.map((part, index) => {
    const place = parts.length > 1 ? [say("part", index + 1, parts.length)] : [];
    return paperTable(part, [countOf(shown), scope, ...place].join(" · "), shown, totals);
  });
  byId("paper").replaceChildren(...tables);
}

/** Makes the function that measures a text. It takes bold type and the widest digit, to be safe. */
function ruler() {
  const canvas = document.createElement("canvas");
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.font = `600 ${FONT_SIZE}px ${getComputedStyle(document.body).fontFamily}`;
  return (/** @type {string} */ text) => context.measureText(text.replace(/\d/g, "0")).width;
}

/**
 * At its `least`, a column breaks no number and no word. At its `most`, it breaks no line.
 *
 * @param {Column} column
 * @param {number[]} shown
 * @param {Totals} totals
 * @param {(text: string) => number} widthOf
 * @returns {Width}
 */
function columnWidth(column, shown, totals, widthOf) {
  /** @param {string[]} texts */
  const widest = (texts) => [...new Set(texts)].reduce((a, text) => Math.max(a, widthOf(text)), 0);
  const cells = shown.map((row) => column.cells[row].text);
  const texts = [...cells, ...Object.values(totals.get(column) ?? {}), column.label];
  const gap = column.kind === "text" ? /[ \n]|(?<=-)(?=[a-z])/i : /[ \n]/;
  const word = widest(texts.flatMap((text) => text.split(gap)));
  // A very long text gets more room, so that its row stays short.
  const cell = widest(cells);
  const wrapped = Math.max(Math.min(cell, WRAPPED_WIDTH), cell / 8);
  const least = Math.max(word, wrapped, widthOf(column.label) / MOST_HEADING_LINES);
  const most = Math.max(least, widest(texts));
  return {
    column,
    least: Math.min(least, WIDEST) + PADDING,
    most: Math.min(most, WIDEST) + PADDING,
  };
}

/**
 * @param {Width[]} widths
 * @param {"least" | "most"} measure
 */
function spanOf(widths, measure) {
  return widths.reduce((total, width) => total + width[measure], 0);
}

/**
 * A column that counts the printed rows, by which a reader follows one from table to table.
 *
 * @param {Column} like
 * @param {number[]} shown
 * @returns {Column}
 */
function rowNumbers(like, shown) {
  const cells = [];
  for (const [at, row] of shown.entries())
    cells[row] = { value: at, text: `${at + 1}`, number: null };
  return { ...like, label: "#", isMeasure: false, cells };
}

/**
 * @param {Width[]} widths
 * @param {Width[]} numbers
 * @param {Width[]} lead
 */
function split(widths, numbers, lead) {
  const parts = [[...numbers, ...lead]];
  for (const width of widths.filter((each) => !lead.includes(each))) {
    const part = parts[parts.length - 1];
    if (spanOf(part, "least") + width.least <= PAGE_WIDTH) part.push(width);
    else parts.push([...numbers, ...lead, width]);
  }
  return parts;
}

/**
 * The `scope` is part of the head, which the browser repeats on every page.
 *
 * @param {Width[]} widths
 * @param {string} scope
 * @param {number[]} shown
 * @param {Totals} totals
 */
function paperTable(widths, scope, shown, totals) {
  const columns = widths.map((width) => width.column);
  const [needed, wanted] = [spanOf(widths, "least"), spanOf(widths, "most")];
  const granted = Math.min(1, (PAGE_WIDTH - needed) / (wanted - needed || 1));
  const shares = widths.map(({ least, most }) => {
    const made = element("col", "");
    const share = (least + (most - least) * granted) / (needed + (wanted - needed) * granted);
    made.style.width = `${share * 100}%`;
    return made;
  });
  const statement = element("td", "", scope);
  statement.setAttribute("colspan", `${columns.length || 1}`);
  const headings = element("tr", "", ...columns.map((column) => heading(column, column.label)));
  return element(
    "table",
    "",
    element("colgroup", "", ...shares),
    element("thead", "", element("tr", "", statement), headings),
    element("tbody", "", fragment(shown.map((row) => bodyRow(columns, row)))),
    element("tfoot", "", ...totalRows(columns, totals)),
  );
}
