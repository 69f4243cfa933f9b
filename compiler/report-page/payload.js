// What the renderer was given. A graph may give any `report`, so none of its fields is certain.

import { byId } from "./dom.js";

/** @type {{report: Record<string, any>, rows: Record<string, unknown>[]}} */
export const { report, rows } = JSON.parse(byId("data").textContent ?? "");

/** @param {unknown} value */
export function textOf(value) {
  if (value === null || value === undefined) return "";
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/**
 * @param {unknown} value
 * @returns {any[]}
 */
export function listOf(value) {
  return Array.isArray(value) ? value : [];
}
