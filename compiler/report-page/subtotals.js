// Some services end their rows with a total. Counted as a row, it would double every sum.

import { compare, sum } from "./decimal.js";
import { folded } from "./filter.js";
import { rows } from "./payload.js";

/** @import { Column } from "./columns.js" */

const NAME_OF_A_TOTAL = /^((grand |sub-? ?)?totals?|sum|all|(총 ?)?합 ?계|[총소] ?계|계|전체)$/;

/**
 * The rows that are called a total and are one: of all the others, or of those just above.
 * The name alone is not enough, since a company or a kind of loss may be called Total.
 *
 * @param {Column[]} columns
 */
export function findSubtotals(columns) {
  const texts = columns.filter((column) => !column.isMeasure);
  const isCalled = rows.map((_, row) =>
    texts.some(({ cells }) => NAME_OF_A_TOTAL.test(folded(cells[row].text))),
  );
  /** @type {Set<number>} */
  const found = new Set();
  for (const { cells } of columns.filter((column) => column.isMeasure)) {
    const others = cells.flatMap((cell, row) => (isCalled[row] ? [] : (cell.number ?? [])));
    const whole = sum(others);
    let above = [];
    for (const [row, { number }] of cells.entries()) {
      if (!number) continue;
      if (!isCalled[row]) {
        above.push(number);
        continue;
      }
      const sums = above.length > 1 ? [whole, sum(above)] : [whole];
      if (number.units !== 0n && sums.some((each) => compare(each, number) === 0)) found.add(row);
      above = [];
    }
  }
  return found;
}
