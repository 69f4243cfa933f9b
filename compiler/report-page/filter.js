// Finds rows by what a person types.

import { plain } from "./decimal.js";
import { rows, textOf } from "./payload.js";

/** @import { Column } from "./columns.js" */

/**
 * One form for texts that look alike, such as composed and decomposed Hangul.
 *
 * @param {string} text
 */
export function folded(text) {
  return text.normalize("NFKC").toLowerCase().replaceAll("−", "-").replace(/\s+/g, " ").trim();
}

/**
 * Makes the function that gives the rows with a text in some cell: as that is shown, with or
 * without a number's commas, or as the service gave it.
 *
 * @param {Column[]} columns
 */
export function rowFinder(columns) {
  /** @type {string[] | undefined} */
  let texts;
  /** @param {number} row */
  const textOfRow = (row) =>
    columns.flatMap(({ cells, isMeasure }) => {
      const { text, value, number } = cells[row];
      const digits = isMeasure && number ? [text.replaceAll(",", ""), plain(number)] : [];
      return [...new Set([text, textOf(value), ...digits])].map(folded);
    });
  return (/** @type {string} */ typed) => {
    const [all, wanted] = [[...rows.keys()], folded(typed)];
    if (!wanted) return all;
    // Nothing folded has a line break, so no match spans two cells.
    const searched = texts ?? all.map((row) => textOfRow(row).join("\n"));
    texts = searched;
    return all.filter((row) => searched[row].includes(wanted));
  };
}
