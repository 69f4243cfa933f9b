// What the gateway found wrong with an input: where it is, and how to say it.

import { words } from "../words/index.js";
import { parse, shown, stepsOf } from "./exact.js";

/** A field whose text is no value at all, so that nothing can be sent. */
export class UnreadableField extends Error {
  constructor(field, message) {
    super(message);
    this.field = field;
  }
}

/** A missing or unwanted member is reported of its object, and belongs at its own field. */
export function stepsTo({ path, detail }) {
  return detail ? [...stepsOf(path), detail] : stepsOf(path);
}

export function faultInWords({ keyword, expected, detail }) {
  const parts = [parse(expected)].flat();
  if (
    /^(any|one)Of$/.test(keyword) &&
    parts.every((part) => `${Object.keys(part)}` === "required")
  ) {
    return words.faults.alternatives(
      parts.map(({ required }) => required.join(" + ")).join(words.or),
    );
  }
  const values = parts.map(shown);
  const named = keyword === "type" ? values.map((type) => words.types[type]) : values;
  return (words.faults[keyword] ?? words.faults.other)(named.join(words.or), detail);
}
