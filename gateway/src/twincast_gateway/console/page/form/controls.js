// The controls for one value.

import { configured, element } from "../dom.js";
import { words } from "../words/index.js";
import { isSame, parse, shown, typedNumber } from "./exact.js";
import { UnreadableField } from "./faults.js";

const EXAMPLES = {
  date: "2026-03-31",
  time: "09:30:00+09:00",
  "date-time": "2026-03-31T09:30:00+09:00",
  email: "name@example.com",
  uri: "https://",
};

/** An empty box is no value, unless the value was the empty text. */
export function textControl({ format, examples }, value) {
  const example = examples?.length > 0 ? shown(examples[0]) : EXAMPLES[format];
  const node = box({ value: value ?? "", placeholder: example ?? "" });
  return { node, read: () => node.value || (value === "" ? "" : undefined) };
}

/** What is not a number is sent as text, and the gateway names it with the other faults. */
export function numberControl(_, value) {
  const node = box({ value: value === undefined ? "" : shown(value), placeholder: words.number });
  return { node, read: () => (node.value.trim() === "" ? undefined : typedNumber(node.value)) };
}

export function choiceControl({ choices }, value) {
  const options = choices.map(
    (choice) => new Option(labelOf(choice), JSON.stringify(choice.value)),
  );
  const node = element("select", new Option("", ""), ...options);
  node.selectedIndex = 1 + choices.findIndex((choice) => isSame(choice.value, value));
  return { node, read: () => choices[node.selectedIndex - 1]?.value };
}

export function jsonControl(_, value, { field }) {
  const node = box({ value: JSON.stringify(value) ?? "", placeholder: "JSON" });
  function read() {
    try {
      return node.value.trim() === "" ? undefined : parse(node.value);
    } catch {
      throw new UnreadableField(field, words.fieldNotJson);
    }
  }
  return { node, read };
}

export function labelOf({ label, value }) {
  if (typeof value === "boolean") return label ?? (value ? words.yes : words.no);
  return label ?? (shown(value) || '""');
}

function box(properties) {
  return configured(element("textarea"), { rows: 1, spellcheck: false, ...properties });
}
