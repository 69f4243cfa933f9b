/** JSON that keeps big integers, and has bytes in base64. It shares no code with the engine. */

import { randomUUID } from "node:crypto";

// Node 20 cannot read or write a number's own digits, so they travel as text behind this mark.
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, "g");
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

export function readJson(text) {
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${MARK}${token}"` : token,
  );
  return JSON.parse(marked, (_, value) =>
    typeof value === "string" && value.startsWith(MARK) ? BigInt(value.slice(MARK.length)) : value,
  );
}

export function writeJson(whole) {
  function replace(key, value) {
    // A Buffer has been through its `toJSON` by now, so the holder is asked for it.
    if (this[key] instanceof Uint8Array) return Buffer.from(this[key]).toString("base64");
    return typeof value === "bigint" ? `${MARK}${value}` : value;
  }
  return JSON.stringify(whole, replace).replace(MARKED, "$1");
}
