// Exact arithmetic. A double has 15 digits or so, and no 0.1.

/** @typedef {{units: bigint, scale: number}} Decimal Its value is `units` / 10^`scale`. */

/** @param {string} text A number as JavaScript writes it, such as `-1.5` or `1e-7`. */
export function decimal(text) {
  const [digits, exponent = 0] = text.toLowerCase().split("e");
  const [whole, fraction = ""] = digits.split(".");
  return shifted({ units: BigInt(whole + fraction), scale: fraction.length }, Number(exponent));
}

/**
 * The number times 10^`places`.
 *
 * @param {Decimal} number
 * @param {number} places
 * @returns {Decimal}
 */
export function shifted({ units, scale }, places) {
  if (places <= scale) return { units, scale: scale - places };
  return { units: units * 10n ** BigInt(places - scale), scale: 0 };
}

/**
 * @param {Decimal} number
 * @param {number} scale At least the number's own.
 */
function unitsAt(number, scale) {
  return shifted(number, scale).units;
}

/**
 * @param {Decimal} a
 * @param {Decimal} b
 */
export function compare(a, b) {
  const scale = Math.max(a.scale, b.scale);
  return Math.sign(Number(unitsAt(a, scale) - unitsAt(b, scale)));
}

/** @param {Decimal[]} numbers */
export function sum(numbers) {
  const scale = numbers.reduce((most, number) => Math.max(most, number.scale), 0);
  return { units: numbers.reduce((total, number) => total + unitsAt(number, scale), 0n), scale };
}

/**
 * The mean to two more places than the numbers have.
 *
 * @param {Decimal[]} numbers
 */
export function mean(numbers) {
  const total = sum(numbers);
  return quotient(total.units * 100n, BigInt(numbers.length), total.scale + 2);
}

/**
 * @param {Decimal} number
 * @param {number} places At most as many as the number has.
 */
export function rounded({ units, scale }, places) {
  return quotient(units, 10n ** BigInt(scale - places), places);
}

/**
 * A half is rounded away from zero.
 *
 * @param {bigint} units
 * @param {bigint} divisor
 * @param {number} scale
 */
function quotient(units, divisor, scale) {
  const nearest = (2n * units + (units < 0n ? -divisor : divisor)) / (2n * divisor);
  return { units: nearest, scale, isRounded: units % divisor !== 0n };
}

/** @param {Decimal[]} sorted */
export function median(sorted) {
  return mean([sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]]);
}

/**
 * All the digits, with zeros up to `places` after the point and none beyond.
 *
 * @param {Decimal} number
 */
export function plain({ units, scale }, places = 0) {
  const digits = String(units < 0n ? -units : units).padStart(scale + 1, "0");
  const point = digits.length - scale;
  const fraction = digits.slice(point).replace(/0+$/, "").padEnd(places, "0");
  return `${units < 0n ? "-" : ""}${digits.slice(0, point)}${fraction && "."}${fraction}`;
}
