// Reads numbers and dates as services write them, and writes them for people.

import { decimal, plain } from "./decimal.js";

/** @import { Decimal } from "./decimal.js" */

const LONGEST_NUMBER = 100;
const DIGITS =
  /^(\d+|[1-9]\d{0,2}(,\d{3})+|(?=\.\d))(\.\d+)?(e\+\d\d?|e-\d{1,3}|(?<=\.\d+)e\d\d?)?$/i;
const CURRENCY = "[A-Z]{1,2}\\$|\\p{Sc}|USD|KRW|EUR|JPY|CNY|GBP|HKD|SGD|AUD|CAD|CHF|INR|VND";
const AMOUNT = new RegExp(`^([-+]?)(${CURRENCY}|) ?(-?)([\\d.].*?) ?([%원]|${CURRENCY}|)$`, "u");
const NOISE = /\.\d*(0{5}|9{5})\d\d?$/;
const DOUBLE_DIGITS = 15;

/**
 * The number in a text such as `18,420`, `-$5.10`, `(300)` or `12.5%`, or null.
 * Its `unit` is the rest of the text, with `#` for the digits.
 *
 * @param {string} text
 */
export function readNumber(text) {
  if (text.length > LONGEST_NUMBER) return null;
  const tidy = text.normalize("NFKC").trim().replace(/[−–]/, "-");
  const match = AMOUNT.exec(tidy.replace(/^([^\d(]*)\((.+)\)$/, "-$1$2"));
  if (!match) return null;
  const [, sign, before, laterSign, digits, after] = match;
  if ((sign && laterSign) || !DIGITS.test(digits)) return null;
  const number = decimal(sign + laterSign + digits.replaceAll(",", ""));
  // A currency's code stands apart from the digits, and its sign does not.
  return { number, unit: `${before}#${after}`.replace(/[A-Z]{3}/, " $& ").trim() };
}

/**
 * The value without the error that a service's sums of doubles leave, as in 0.30000000000000004.
 *
 * @param {unknown} value
 */
export function withoutNoise(value) {
  const isNoisy = typeof value === "number" && NOISE.test(String(value));
  return isNoisy ? Number(value.toPrecision(DOUBLE_DIGITS)) : value;
}

/**
 * @param {Decimal & {isRounded?: boolean}} number
 * @param {number} places
 * @param {string} unit
 */
export function writeNumber(number, places, unit) {
  const digits = plain(number, places).replace("-", "");
  const grouped = digits.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
  const sign = number.units < 0n ? "-" : "";
  return `${number.isRounded ? "≈" : ""}${sign}${unit.replace("#", grouped)}`;
}

export const COMPACT_DATE = /^((?:19|20)\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])?$/;
export const DATE = /^(\d{4})[-./] ?(\d\d?)(?:[-./] ?(\d\d?)\.?)?(?=$|[T ]\d\d:)/;
const UNIX_TIME = /^1[0-8]\d{8}(\d{3})?$/;

/**
 * A date in the order of ISO 8601. Any other text is left as it is.
 *
 * @param {string} text
 */
export function writeDate(text) {
  if (UNIX_TIME.test(text)) return writeDate(new Date(Number(text.padEnd(13, "0"))).toISOString());
  const match = COMPACT_DATE.exec(text) ?? DATE.exec(text);
  if (!match) return text;
  const [found, ...parts] = match;
  const day = parts.filter(Boolean).map((part) => part.padStart(2, "0"));
  const time = text.slice(found.length).replace("T", " ");
  return day.join("-") + time.replace(/(\.0+)?Z$/, " UTC");
}

/**
 * A date's place in time, or null. One without a zone is taken to be in UTC, wherever it is read.
 *
 * @param {string} text
 */
export function readInstant(text) {
  const written = writeDate(text).replace(" UTC", "Z").replace(" ", "T");
  if (!DATE.test(written)) return null;
  const time = Date.parse(/T[\d:.]+$/.test(written) ? `${written}Z` : written);
  return Number.isNaN(time) ? null : decimal(String(time));
}
