// One measure of the shown rows: its figures, and a bar for each of the first rows.

import { sortedBy } from "./columns.js";
import { plain } from "./decimal.js";
import { byId, element, term } from "./dom.js";
import { figure } from "./totals.js";
import { say } from "./words.js";

/**
 * @import { Column, Total } from "./columns.js"
 * @import { Totals } from "./totals.js"
 */

const MOST_BARS = 20;
const ZERO = { units: 0n, scale: 0 };

/**
 * @param {Column} measure
 * @param {number[]} shown
 * @param {string[]} names
 * @param {Totals} totals
 */
export function drawChart(measure, shown, names, totals) {
  const counted = shown.filter((row) => measure.cells[row].number);
  const ranked = sortedBy(counted, measure, false);
  /** @type {(total: Total, name?: string) => HTMLElement} */
  const figureOf = (total, name = "") =>
    term(say(total), element("b", "", figure(measure, total, ranked)), name);
  const figures = [
    figureOf("max", names[ranked[ranked.length - 1]]),
    figureOf("min", names[ranked[0]]),
    figureOf("median"),
    figureOf("mean"),
  ];
  if (measure.total === "sum") figures.push(figureOf("sum"));
  // Where several currencies keep a column from its total, its mean and its extremes are as void.
  const isVoid = ranked.length === 0 || (measure.total && !totals.has(measure));
  byId("measure").textContent = measure.label;
  byId("figures").replaceChildren(...(isVoid ? [] : figures));
  byId("bars").replaceChildren(...bars(measure, shown.slice(0, MOST_BARS), names));
  byId("more").textContent = shown.length > MOST_BARS ? say("more", MOST_BARS, shown.length) : "";
}

/**
 * The bars start at zero, and the longest fills its track. A double is exact enough for a length.
 *
 * @param {Column} measure
 * @param {number[]} drawn
 * @param {string[]} names
 */
function bars({ cells }, drawn, names) {
  const lengths = drawn.map((row) => Number(plain(cells[row].number ?? ZERO)));
  const low = Math.min(0, ...lengths);
  const span = Math.max(0, ...lengths) - low || 1;
  return drawn.map((row, at) => {
    const bar = element("div", lengths[at] < 0 ? "bar below" : "bar");
    bar.style.marginLeft = `${((Math.min(lengths[at], 0) - low) / span) * 100}%`;
    bar.style.width = `${(Math.abs(lengths[at]) / span) * 100}%`;
    const number = element("span", "number", cells[row].text || "–");
    return element(
      "div",
      "",
      element("span", "label", names[row]),
      element("div", "track", bar),
      number,
    );
  });
}
