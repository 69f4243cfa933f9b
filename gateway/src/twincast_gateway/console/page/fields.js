// A form for an object. Its JSON is joined from what was typed, so no number is rounded.

import { configured, element } from "./dom.js";

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;

const CONTROLS = {
  text: { json: (typed) => typed && JSON.stringify(typed) },
  choice: { json: (typed) => typed },
  number: {
    json: (typed) => typed.trim(),
    fits: (text) => NUMBER.test(text),
    advice: "Write a plain number, like 1200 or 3.5.",
  },
  json: {
    json: (typed) => typed.trim(),
    fits: isJson,
    advice: 'Write JSON, like ["a", "b"] or {"key": 1}. Text goes in double quotes.',
  },
};

/** `json()` is empty where nothing was entered. */
export function field({ name, description, required, control, choices }) {
  const { json, fits = () => true, advice } = CONTROLS[control];
  const input = control === "choice" ? select(choices) : element("textarea");
  configured(input, { required, rows: 1, spellcheck: false });
  if (advice) input.placeholder = control === "json" ? "JSON" : "Number";
  input.oninput = () => {
    const text = json(input.value);
    input.setCustomValidity(text === "" || fits(text) ? "" : advice);
  };
  const caption = element("span", name, !required && element("span.soft", " (optional)"));
  const node = element("label", caption, input, description && element("small", description));
  return { node, name, json: () => json(input.value) };
}

export function jsonOf(fields) {
  const given = fields.filter(({ json }) => json() !== "");
  return `{${given.map(({ name, json }) => `${JSON.stringify(name)}: ${json()}`).join(", ")}}`;
}

function select(choices) {
  const options = choices.map(({ label, json }) => new Option(label, json));
  return element("select", new Option("", ""), ...options);
}

function isJson(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
