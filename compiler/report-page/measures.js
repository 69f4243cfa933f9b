// The cells of a column of numbers: which of them count, in what unit, and how they are shown.

import { rounded, shifted } from "./decimal.js";
import { readNumber, withoutNoise, writeNumber } from "./notation.js";
import { textOf } from "./payload.js";

/**
 * @import { Decimal } from "./decimal.js"
 * @typedef {{number: Decimal, unit: string}} Reading
 */

const [BARE, PERCENT] = ["#", "#%"];
const MOST_PADDED_PLACES = 4;
// A percentage with more places than this comes from a division, and is shown rounded.
const MOST_PERCENT_PLACES = 8;

/**
 * A cell in another unit than most is no number of this column: $5 and €5 have no sum.
 *
 * @param {unknown[]} values
 * @param {string} kind
 */
export function measureOf(values, kind) {
  const isShare = kind === "percentage" || kind === "ratio";
  const readings = values.map((value) => readingOf(value, kind));
  const unit = isShare ? BARE : commonUnit(readings.flatMap((each) => each ?? []));
  const counted = readings.map((each) => (each && fits(each, unit) ? each : null));
  const shift = kind === "ratio" ? 2 : 0;
  const scale = counted.reduce((most, each) => Math.max(most, each?.number.scale ?? 0), 0) - shift;
  const padded = scale > MOST_PADDED_PLACES ? 0 : Math.max(scale, 0);
  const places = kind === "money" && scale > 0 ? Math.max(padded, 2) : padded;
  /** @param {Decimal} number */
  const write = (number, ownUnit = unit) =>
    isShare ? writeShare(number, shift, places) : writeNumber(number, places, ownUnit);
  const cells = values.map((value, row) => {
    const reading = counted[row];
    if (!reading) return { value, number: null, text: textOf(value).trim() };
    return { value, number: reading.number, text: write(reading.number, reading.unit) };
  });
  return { cells, unit: kind === "percentage" ? PERCENT : unit, write };
}

/**
 * In a column of shares, `94.2%` is read as the bare number that says the same.
 *
 * @param {unknown} value
 * @param {string} kind
 * @returns {Reading | null}
 */
function readingOf(value, kind) {
  const reading = readNumber(textOf(withoutNoise(value)));
  if (reading?.unit !== PERCENT) return reading;
  if (kind === "ratio") return { number: shifted(reading.number, -2), unit: BARE };
  return kind === "percentage" ? { ...reading, unit: BARE } : reading;
}

/**
 * The unit that most cells have. Bare numbers have a say only against percentages.
 *
 * @param {Reading[]} readings
 */
function commonUnit(readings) {
  const hasPercent = readings.some(({ unit }) => unit === PERCENT);
  const counts = new Map();
  for (const { number, unit } of readings) {
    const hasSay = unit !== BARE || (hasPercent && number.units !== 0n);
    if (hasSay) counts.set(unit, (counts.get(unit) ?? 0) + 1);
  }
  return [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a))[0] ?? BARE;
}

/**
 * A bare 5 among dollars is dollars. Among percentages it may be 5%, 500% or a count.
 *
 * @param {Reading} reading
 * @param {string} common
 */
function fits({ number, unit }, common) {
  return unit === common || (unit === BARE && (common !== PERCENT || number.units === 0n));
}

/**
 * @param {Decimal} number
 * @param {number} shift
 * @param {number} places
 */
function writeShare(number, shift, places) {
  const percent = { ...number, ...shifted(number, shift) };
  const short = percent.scale > MOST_PERCENT_PLACES ? rounded(percent, MOST_PADDED_PLACES) : null;
  return writeNumber(short?.isRounded ? short : percent, places, PERCENT);
}
