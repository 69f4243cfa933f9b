// Some services end their rows with a total. Counted as a row, it would double every sum.

import { compare, sum } from "./decimal.js";
import { folded } from "./filter.js";
import { rows } from "./payload.js";

/**
 * @import { Cell, Column } from "./columns.js"
 * @import { Decimal } from "./decimal.js"
 */

const CLEAR_NAME = /([소합총] ?계|총합|\b(grand |sub-? ?)totals?)( ?\(.*\)|:)?$/;
// A company or a kind of loss may be called Total.
const UNCLEAR_NAME = /(^(sum|all|전체)|(^| )(totals?|계))( ?\(.*\)|:)?$/;

/**
 * The rows that are called a total. They are `found` to be one if they are the sum of all the
 * others, or of those just above. One with a clear name that is no such sum is `doubted`.
 *
 * @param {Column[]} columns
 */
export function findSubtotals(columns) {
  const texts = columns.filter((column) => !column.isMeasure);
  /** @param {RegExp} name */
  const rowsCalled = (name) =>
    [...rows.keys()].filter((row) => texts.some(({ cells }) => name.test(folded(cells[row].text))));
  const clear = new Set(rowsCalled(CLEAR_NAME));
  const called = new Set([...clear, ...rowsCalled(UNCLEAR_NAME)]);
  const measures = columns.filter((column) => column.isMeasure);
  const found = new Set(measures.flatMap(({ cells }) => [...sumsAmong(cells, called, clear)]));
  const hasOthers = measures.length > 0 && called.size < rows.length;
  return { found, doubted: new Set([...clear].filter((row) => hasOthers && !found.has(row))) };
}

/**
 * @param {Cell[]} cells
 * @param {Set<number>} called
 * @param {Set<number>} clear
 */
function* sumsAmong(cells, called, clear) {
  const others = cells.flatMap((cell, row) => (called.has(row) ? [] : (cell.number ?? [])));
  const whole = sum(others);
  let above = [];
  for (const [row, { number }] of cells.entries()) {
    if (!number) continue;
    if (!called.has(row)) {
      above.push(number);
      continue;
    }
    const isSum = clear.has(row)
      ? isNear(number, whole, others.length) || isNear(number, sum(above), above.length)
      : compare(number, whole) === 0 || (above.length > 1 && compare(number, sum(above)) === 0);
    if (isSum && number.units !== 0n) yield row;
    above = [];
  }
}

/**
 * A service may round each row after it has added them, by half of the last place.
 *
 * @param {Decimal} number
 * @param {Decimal} total
 * @param {number} count How many rows make the total.
 */
function isNear(number, total, count) {
  const { units, scale } = sum([number, { ...total, units: -total.units }]);
  const slack = { units: BigInt(count >> 1), scale: total.scale };
  return count > 0 && compare({ units: units < 0n ? -units : units, scale }, slack) <= 0;
}
