// The parts of a table, which the screen and the paper share.

import { element } from "./dom.js";
import { rows } from "./payload.js";
import { say } from "./words.js";

/**
 * @import { Column } from "./columns.js"
 * @import { Totals } from "./totals.js"
 */

const LONGEST_UNBROKEN = 24;

/** @param {number[]} shown */
export function countOf(shown) {
  const count = shown.length === rows.length ? rows.length : `${shown.length} / ${rows.length}`;
  return `${say("rows")} (${count})`;
}

/**
 * @param {Column} column
 * @param {Node | string} content
 */
export function heading(column, content) {
  const made = element("th", column.isMeasure ? "number" : "", content);
  made.setAttribute("scope", "col");
  return made;
}

/**
 * @param {Column[]} columns
 * @param {number} row
 */
export function bodyRow(columns, row) {
  const cells = columns.map((column) => {
    const { text, number } = column.cells[row];
    const isLong = text.length > LONGEST_UNBROKEN && !number;
    return element("td", isLong ? "long" : column.isMeasure ? "number" : "", text || "–");
  });
  return element("tr", "", ...cells);
}

/**
 * The row of totals, if any of the columns has one.
 *
 * @param {Column[]} columns
 * @param {Totals} totals
 */
export function totalRows(columns, totals) {
  if (!columns.some((column) => totals.has(column))) return [];
  const cells = columns.map((column) => {
    const total = totals.get(column);
    if (!total) return element("td", "");
    return element("td", "number", element("small", "", total.name), total.text);
  });
  return [element("tr", "", ...cells)];
}
