// Names the rows, so that a bar or a line on paper can be told from every other.

import { folded } from "./filter.js";
import { rows } from "./payload.js";
import { say } from "./words.js";

/** @import { Column } from "./columns.js" */

const NAME_OF_A_NAME = /(name|nm|title|이름|[^설]명)$/i;
const NAME_OF_A_NOTE = /(notes?|memo|comments?|remarks?|메모|비고)$/i;
const TIME_OF_DAY = /\d\d:\d\d|^1\d{9}(\d{3})?$/;
const MIDNIGHT = /[T ]00:00(:00(\.0+)?)?(Z| UTC|[-+][\d:]+)?$/;
const LONGEST_WORDS = 48;
const LONGEST_PART = 120;
const MOST_PARTS = 3;

/**
 * The column that names the rows best, and each row's name. Further columns join the name while
 * they tell more rows apart. Only rows that are still alike get their time, and then their number.
 *
 * @param {Column[]} columns
 * @param {boolean} isOrdered Whoever chose the order put the better name first.
 */
export function nameRows(columns, isOrdered) {
  const candidates = columns
    .filter((column) => !column.isMeasure)
    .map((column) => ({ column, rank: rankOf(column), parts: partsOf(column) }))
    .sort((a, b) => a.rank - b.rank || (isOrdered ? 0 : variety(b.parts) - variety(a.parts)));
  const first = candidates.find(({ parts }) => variety(parts) > 1) ?? candidates[0];
  let names = first?.parts ?? rows.map((_, row) => `#${row + 1}`);
  for (let count = 1; count < MOST_PARTS && variety(names) < rows.length; count++) {
    const longer = candidates
      .filter(({ rank }) => rank < 4)
      .map(({ parts, rank }) => ({
        rank,
        names: names.map((name, at) => `${name} · ${parts[at]}`),
      }))
      .filter((each) => variety(each.names) > variety(names));
    // A name, a word and a date read equally well in second place, and better than a code.
    const [best] = longer.sort(
      (a, b) => Number(a.rank > 2) - Number(b.rank > 2) || variety(b.names) - variety(a.names),
    );
    if (!best) break;
    names = best.names;
  }
  const time = candidates.find((each) => each !== first && isTime(each.column));
  if (time) names = toldApart(names, (row) => `· ${time.parts[row]}`);
  return { namer: first?.column, names: toldApart(names, (row) => `#${row + 1}`) };
}

/**
 * How well a column names a row, from 0 for a name to 4 for a timestamp or a long note.
 *
 * @param {Column} column
 */
function rankOf(column) {
  const { field, label, kind, cells } = column;
  const isNamed = [field, label].some((text) => NAME_OF_A_NAME.test(text.normalize("NFC")));
  const given = cells.filter((cell) => cell.text);
  const length = given.reduce((total, cell) => total + cell.text.length, 0) / given.length;
  if (kind === "text" && isNamed) return 0;
  if (NAME_OF_A_NOTE.test(field) || given.length * 2 < cells.length || length > LONGEST_WORDS)
    return 4;
  if (given.some(({ value }) => ["object", "boolean"].includes(typeof value))) return 4;
  if (isTime(column)) return 4;
  if (kind === "code") return 3;
  return kind === "date" ? 2 : 1;
}

/**
 * A database gives a month or a day as its first midnight, which is then no time of day.
 *
 * @param {Column} column
 */
function isTime({ kind, cells }) {
  return kind === "date" && cells.some(({ text }) => TIME_OF_DAY.test(text.replace(MIDNIGHT, "")));
}

/** @param {Column} column */
function partsOf({ cells }) {
  return cells.map(({ text }) => {
    const letters = [...text.replace(MIDNIGHT, "").trim()];
    const end = letters.length > LONGEST_PART ? "…" : "";
    return letters.slice(0, LONGEST_PART).join("") + end || say("blank");
  });
}

/** @param {string[]} names */
function variety(names) {
  return new Set(names.map(folded)).size;
}

/**
 * @param {string[]} names
 * @param {(row: number) => string} markOf What is added to a name that several rows have.
 */
function toldApart(names, markOf) {
  const counts = new Map();
  for (const name of names.map(folded)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return names.map((name, row) => (counts.get(folded(name)) > 1 ? `${name} ${markOf(row)}` : name));
}
