// The shown rows as a CSV file (RFC 4180) for a spreadsheet, which reads meaning into any text.

import { plain } from "./decimal.js";

/** @import { Cell, Column } from "./columns.js" */

// https://owasp.org/www-community/attacks/CSV_Injection
const FORMULA = /^[\t\r\n]|^\s*[-=+@＝＋－＠]/;
// Excel drops the zeros of 007 and 1.10, shortens a long code, and makes dates of 3-4 and MAR1.
const ALTERED =
  /^\s*(0\d+|\d{12,}|\d*\.\d*0|[\d.]{16,}|[\d.]+e[-+]?\d+|\(\d+\)|\d\d?([-/:]\d+){1,2}|\d{4}[-/]\d\d?([-/]\d\d?)?|(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)[- ]?\d+)\s*$/i;
const EXCEL_DIGITS = 15;
const LONGEST_FILE_NAME = 60;

/**
 * @param {string} title
 * @param {Column[]} columns
 * @param {number[]} shown
 */
export function downloadCsv(title, columns, shown) {
  const lines = [
    columns.map((column) => textField(headingOf(column))),
    ...shown.map((row) => columns.map((column) => fieldOf(column, column.cells[row]))),
  ];
  // Without the byte order mark, Excel reads the file in the system's code page.
  const content = `\ufeff${lines.map((fields) => `${fields.join(",")}\r\n`).join("")}`;
  const stem = (title.match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["report"]).join("-").normalize("NFC");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "text/csv;charset=utf-8" }));
  link.download = `${[...stem].slice(0, LONGEST_FILE_NAME).join("")}.csv`;
  link.click();
}

/**
 * The numbers are written bare, so a unit that they came with goes to the heading.
 *
 * @param {Column} column
 */
function headingOf({ label, unit }) {
  const symbol = unit.replace("#", "").trim();
  return label.includes(symbol) ? label : `${label} (${symbol})`;
}

/**
 * @param {Column} column
 * @param {Cell} cell
 */
function fieldOf(column, { value, text, number }) {
  const isDouble = typeof value === "number";
  if (column.isMeasure && number) {
    const digits = plain(number);
    // A double's last places are noise, which Excel may drop. Other digits are kept as text.
    const isLong = digits.replace(/\D/g, "").replace(/^0+|0+$/g, "").length > EXCEL_DIGITS;
    return isLong && !(isDouble && number.scale > 0) ? `"'${digits}"` : digits;
  }
  if (isDouble && !ALTERED.test(text.replace("-", ""))) return text;
  return textField(text, column.kind === "date" && /^\d{4}[-/]/.test(text));
}

/**
 * An apostrophe keeps text from being read as something else. Excel does not join decomposed Hangul.
 *
 * @param {string} text
 */
function textField(text, isDate = false) {
  const isMarked = FORMULA.test(text) || (!isDate && ALTERED.test(text));
  const composed = text.replace(/[\u1100-\u11ff]+/g, (letters) => letters.normalize("NFC"));
  return `"${isMarked ? "'" : ""}${composed.replaceAll('"', '""')}"`;
}
