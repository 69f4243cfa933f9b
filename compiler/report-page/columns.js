// The columns, each with its cells. A row is known everywhere else by its index.

import { compare } from "./decimal.js";
import { addsUp, guessKind, guessLabel } from "./guesses.js";
import { measureOf } from "./measures.js";
import { readInstant, readNumber, writeDate } from "./notation.js";
import { listOf, report, rows, textOf } from "./payload.js";
import { language } from "./words.js";

/**
 * @import { Decimal } from "./decimal.js"
 * @typedef {"sum" | "mean" | "median" | "min" | "max"} Total
 * @typedef {{field: string, label?: string, kind?: string, total?: Total | "none"}} Stated
 * @typedef {ReturnType<typeof describeColumn>} Column
 * @typedef {object} Cell
 * @property {unknown} value As the service gave it.
 * @property {string} text As it is shown. Empty for no value.
 * @property {Decimal | null} number What it counts as in a measure, and is sorted by elsewhere.
 */

const MEASURES = ["quantity", "money", "percentage", "ratio"];
const TOTALS = ["sum", "mean", "median", "min", "max"];
const collator = new Intl.Collator(language, { numeric: true });

/** The columns, and whether somebody chose their order. Without a choice it is alphabetical. */
export function describeColumns() {
  /** @type {Stated[]} */
  const stated = listOf(report.columns).filter((each) => typeof each?.field === "string");
  const named = stated.map((each) => each.field);
  /** @type {string[]} */
  const fields =
    report.execution?.columns ?? (named.length ? named : [...new Set(rows.flatMap(Object.keys))]);
  return {
    columns: fields.map((field) => describeColumn(stated[named.indexOf(field)] ?? { field })),
    isOrdered: named.length > 0 || fields.join() !== [...fields].sort().join(),
  };
}

/** @param {Stated} stated */
function describeColumn(stated) {
  const { field } = stated;
  const values = rows.map((row) => (Object.hasOwn(row, field) ? row[field] : null));
  const isTotalled = TOTALS.includes(stated.total ?? "");
  const kind = stated.kind ?? (isTotalled ? "quantity" : guessKind(field, values.map(textOf)));
  const isMeasure = MEASURES.includes(kind);
  const measure = measureOf(isMeasure ? values : [], kind);
  const isAmount = stated.kind
    ? kind === "quantity" || kind === "money"
    : isMeasure && addsUp(field) && measure.unit !== "#%";
  const total = isTotalled ? stated.total : isAmount && !stated.total ? "sum" : null;
  return {
    ...measure,
    field,
    kind,
    isMeasure,
    label: textOf(stated.label) || guessLabel(field),
    total: /** @type {Total | null} */ (isMeasure ? total : null),
    isTotalStated: isTotalled,
    cells: isMeasure ? measure.cells : values.map((value) => namingCell(value, kind, stated)),
  };
}

/**
 * A date is rewritten only on the workflow's word, since 20231001 may as well be a code.
 *
 * @param {unknown} value
 * @param {string} kind
 * @param {Stated} stated
 * @returns {Cell}
 */
function namingCell(value, kind, stated) {
  const text = textOf(value);
  const number = (kind === "date" && readInstant(text)) || readNumber(text)?.number || null;
  return { value, number, text: stated.kind === "date" ? writeDate(text) : text };
}

/**
 * Numbers come before other text, and empty cells last, in either direction.
 *
 * @param {number[]} shown
 * @param {Column} column
 * @param {boolean} isDescending
 */
export function sortedBy(shown, column, isDescending) {
  /** @param {Cell} cell */
  const rank = (cell) => (cell.number ? 0 : cell.text ? 1 : 2);
  return [...shown].sort((first, second) => {
    const [a, b] = [column.cells[first], column.cells[second]];
    const order =
      a.number && b.number ? compare(a.number, b.number) : collator.compare(a.text, b.text);
    return rank(a) - rank(b) || (isDescending ? -order : order);
  });
}
