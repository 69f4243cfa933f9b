// JSON whose numbers keep all their digits. A number is a `JSON.rawJSON`, never a float.

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;
const GROUPED = /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/;

export function parse(text) {
  return JSON.parse(text, (_, value, { source }) =>
    typeof value === "number" ? JSON.rawJSON(source) : value,
  );
}

export function typeOf(value) {
  if (value === null) return "null";
  if (JSON.isRawJSON(value)) return "number";
  return Array.isArray(value) ? "array" : typeof value;
}

export function isSame(left, right) {
  return JSON.stringify(left) === JSON.stringify(right);
}

/** The keys that a JSON Pointer names. */
export function stepsOf(pointer) {
  const tokens = pointer.split("/").slice(1);
  return tokens.map((token) => token.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** A value as a person reads it: a text without its quotes. */
export function shown(value) {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** The number as people type it, such as 1,200 or .5 or ３. Anything else stays text. */
export function typedNumber(typed) {
  const plain = typed.normalize("NFKC").trim().replace("−", "-");
  const digits = (GROUPED.test(plain) ? plain.replaceAll(",", "") : plain)
    .replace(/^\+/, "")
    .replace(/^(-?)0+(?=\d)/, "$1")
    .replace(/^(-?)(?=\.\d)/, (sign) => `${sign}0`);
  return NUMBER.test(digits) ? JSON.rawJSON(digits) : typed;
}
