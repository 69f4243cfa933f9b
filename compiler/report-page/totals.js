// The figures of a column, over the rows that the filter keeps.

import { compare, mean, median, sum } from "./decimal.js";
import { folded } from "./filter.js";
import { namesUnit } from "./guesses.js";
import { say } from "./words.js";

/**
 * @import { Column, Total } from "./columns.js"
 * @typedef {Map<Column, {name: string, text: string}>} Totals
 */

/**
 * The figure as it is shown, or a dash if no row has a number.
 *
 * @param {Column} column
 * @param {Total} total
 * @param {number[]} shown
 */
export function figure(column, total, shown) {
  const numbers = shown.flatMap((row) => column.cells[row].number ?? []);
  if (numbers.length === 0) return "–";
  if (total === "sum") return column.write(sum(numbers));
  if (total === "mean") return column.write(mean(numbers));
  numbers.sort(compare);
  if (total === "median") return column.write(median(numbers));
  return column.write(numbers[total === "min" ? 0 : numbers.length - 1]);
}

/**
 * The total of each column that has one, and notes on what the totals leave out.
 *
 * @param {Column[]} columns
 * @param {number[]} shown
 */
export function totalsOf(columns, shown) {
  const unit = columns.find((column) => isMixedUnit(column, shown));
  const withheld = columns.filter((column) => unit && column.total && !column.isTotalStated);
  /** @type {Totals} */
  const totals = new Map();
  for (const column of columns) {
    if (!column.total || withheld.includes(column) || shown.length === 0) continue;
    totals.set(column, { name: say(column.total), text: figure(column, column.total, shown) });
  }
  const notes = columns.flatMap((column) => strayNote(column, shown));
  if (unit && withheld.length > 0) {
    notes.push(say("mixed", withheld.map((column) => column.label).join(", "), unit.label));
  }
  return { totals, notes };
}

/**
 * Whether the column says that the rows are in several currencies or units.
 *
 * @param {Column} column
 * @param {number[]} shown
 */
function isMixedUnit(column, shown) {
  if (column.isMeasure || !namesUnit(column.field)) return false;
  return new Set(shown.map((row) => folded(column.cells[row].text)).filter(Boolean)).size > 1;
}

/**
 * @param {Column} column
 * @param {number[]} shown
 */
function strayNote({ isMeasure, cells, label }, shown) {
  const strays = isMeasure ? shown.filter((row) => cells[row].text && !cells[row].number) : [];
  if (strays.length === 0) return [];
  return [say("strays", label, cells[strays[0]].text.slice(0, 40), strays.length)];
}
