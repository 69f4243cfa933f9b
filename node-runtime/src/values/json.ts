/**
 * JSON values: reading them, and the one way of writing them.
 *
 * A value that has been through `parse` or `adopt` is normal: it survives `canonical` and `parse`
 * unchanged, so a run that is replayed from its journal sees what the first run saw.
 */

import type { Json, JsonObject } from "../spec/json.ts";
import { wellFormed } from "./text.ts";

export type { Json, JsonObject };

export const MAX_DEPTH = 64;
// From here on, RFC 8785 writes a double with an exponent.
const EXPONENT_FROM = 1e21;

// Text without a match holds no number that JSON.parse would read differently from `readNumber`.
// An exponent must end its token, or a digest such as `sha256:1e5f` would match.
const UNUSUAL_NUMBER = /(?:^|[\s:,[])(?:-?\d{16}|-0|-?[\d.]+[eE][-+]?\d+(?![^\s,\]}]))/;
const ESCAPED_SURROGATE = /\\u[dD][89a-fA-F]/;
const NEEDS_ESCAPE = /[^ !#-[\]-\ud7ff\ue000-\uffff]/;
const BARE_TOKEN = /[^\s,\]}]+/y;

/** A text or value is not JSON that both engines can hold. Both give the same message. */
export class JsonError extends Error {
  override name = "JsonError";
}

/** Read JSON text. Of several errors, depth is reported first, then syntax, then range. */
export function parse(text: string, maxDepth: number = MAX_DEPTH): Json {
  checkDepth(text, maxDepth);
  let value = decode(text);
  if (UNUSUAL_NUMBER.test(text)) value = decodeExactly(text);
  const hasSurrogate = ESCAPED_SURROGATE.test(text) || !text.isWellFormed();
  return hasSurrogate ? adoptAt(value, 0, maxDepth) : value;
}

/** Copy a value of the host language into the form that `parse` would have given it. */
export function adopt(value: unknown): Json {
  return adoptAt(value, 0, MAX_DEPTH);
}

/** Write RFC 8785, except that integers keep all their digits. */
export function canonical(value: Json): string {
  if (typeof value === "string") {
    return NEEDS_ESCAPE.test(value) ? JSON.stringify(wellFormed(value)) : `"${value}"`;
  }
  if (typeof value === "number" && !Number.isFinite(value)) refuseRange();
  if (value === undefined) refuseType(value);
  if (value === null || typeof value !== "object") return String(value);
  let text = "";
  if (Array.isArray(value)) {
    for (const item of value) text += text ? `,${canonical(item)}` : canonical(item);
    return `[${text}]`;
  }
  for (const key of sortedKeys(value)) {
    const item = value[key];
    if (item !== undefined) text += `${text && ","}${canonical(key)}:${canonical(item)}`;
  }
  return `{${text}}`;
}

/** The SHA-256 of the value's canonical form. */
export function digest(value: Json): string {
  return digestWritten(canonical(value));
}

export function digestWritten(text: string): string {
  const { createHash } = process.getBuiltinModule("node:crypto");
  return `sha256:${createHash("sha256").update(text).digest("hex")}`;
}

/** Two values are equal when they are written alike: 1 equals 1.0, and does not equal true. */
export function equal(left: Json, right: Json): boolean {
  if (typeof left === "string" || typeof right === "string") return left === right;
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, at) => equal(item, right[at] as Json));
  }
  if (isObject(left) && isObject(right)) {
    const keys = Object.keys(left);
    const isSame = (key: string) => equal(left[key] as Json, right[key] as Json);
    return (
      keys.length === Object.keys(right).length &&
      keys.every((key) => Object.hasOwn(right, key) && isSame(key))
    );
  }
  if (typeof left === "object" || typeof right === "object") return left === right;
  return canonical(left) === canonical(right);
}

/** List the keys in the order of their UTF-16 units. */
export function sortedKeys(members: object): string[] {
  return Object.keys(members).sort();
}

/** Tell whether the value holds an integer that a reader with only doubles might round. */
export function hasBigInteger(value: Json): boolean {
  if (Array.isArray(value)) return value.some(hasBigInteger);
  if (isObject(value)) return Object.values(value).some(hasBigInteger);
  return isBigInteger(value);
}

/** Copy the value, with each such integer as a string of its digits. */
export function stringifyBigIntegers(value: Json): Json {
  if (Array.isArray(value)) return value.map(stringifyBigIntegers);
  if (isObject(value)) {
    const entries = Object.entries(value);
    return fromEntries(entries.map(([key, item]) => [key, stringifyBigIntegers(item)]));
  }
  return isBigInteger(value) ? canonical(value) : value;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Look up an own property, so that `constructor` is a key like any other. */
export function member<T>(members: { readonly [key: string]: T }, key: string): T | undefined {
  return Object.hasOwn(members, key) ? members[key] : undefined;
}

/** Build an object in which `__proto__` is a key like any other, which assignment would not do. */
export function fromEntries<T>(entries: Iterable<readonly [string, T]>): { [key: string]: T } {
  return Object.fromEntries(entries);
}

function isBigInteger(value: Json): boolean {
  if (typeof value === "number") {
    return Math.abs(value) > Number.MAX_SAFE_INTEGER && Math.abs(value) < EXPONENT_FROM;
  }
  return typeof value === "bigint" && !Number.isSafeInteger(Number(value));
}

/** Measure the text, not the value: decoding recurses, and drops what a duplicate key hides. */
function checkDepth(text: string, maxDepth: number): void {
  if (text.length <= maxDepth || text.split(/[[{]/, maxDepth + 2).length - 1 <= maxDepth) return;
  let depth = 0;
  for (let position = 0; position < text.length; position += 1) {
    const character = text[position];
    if (character === '"') position = closingQuote(text, position);
    else if (character === "[" || character === "{") depth += 1;
    else if (character === "]" || character === "}") depth -= 1;
    if (depth > maxDepth) refuseDepth(maxDepth);
  }
}

export function closingQuote(text: string, opening: number): number {
  for (
    let quote = text.indexOf('"', opening + 1);
    quote >= 0;
    quote = text.indexOf('"', quote + 1)
  ) {
    let backslashes = 0;
    while (text[quote - backslashes - 1] === "\\") backslashes += 1;
    if (backslashes % 2 === 0) return quote;
  }
  return text.length;
}

function decode(text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    refuseSyntax();
  }
}

/** Read text that is known to be valid. In Node 20, JSON.parse cannot show a number's digits. */
function decodeExactly(text: string): Json {
  let position = 0;

  function hasItem(): boolean {
    while (" \t\r\n,:".includes(text.charAt(position))) position += 1;
    return !"]}".includes(text.charAt(position));
  }

  function readItems(): Json[] {
    const items: Json[] = [];
    position += 1;
    while (hasItem()) items.push(readItem());
    position += 1;
    return items;
  }

  function readItem(): Json {
    const start = position;
    if (text[start] === "[") return readItems();
    if (text[start] === "{") return pairUp(readItems());
    if (text[start] === '"') {
      position = closingQuote(text, start) + 1;
      return decode(text.slice(start, position));
    }
    BARE_TOKEN.lastIndex = start;
    BARE_TOKEN.test(text);
    position = BARE_TOKEN.lastIndex;
    const token = text.slice(start, position);
    return /^[-\d]/.test(token) ? readNumber(token) : decode(token);
  }

  hasItem();
  return readItem();
}

function pairUp(keysAndItems: Json[]): JsonObject {
  const entries: [string, Json][] = [];
  for (let index = 0; index < keysAndItems.length; index += 2) {
    entries.push([keysAndItems[index] as string, keysAndItems[index + 1] as Json]);
  }
  return fromEntries(entries);
}

function readNumber(token: string): number | bigint {
  // The range comes first, because reading a long run of digits exactly is quadratic.
  const rounded = normalNumber(Number(token));
  return !Number.isSafeInteger(rounded) && /^-?\d+$/.test(token) ? BigInt(token) : rounded;
}

/** A double that is written as an integer becomes the integer with those digits. */
function normalNumber(number: number): number | bigint {
  if (!Number.isFinite(number)) refuseRange();
  if (number === 0) return 0;
  return isBigInteger(number) ? BigInt(String(number)) : number;
}

function adoptAt(value: unknown, depth: number, maxDepth: number): Json {
  if (value === null || typeof value === "boolean") return value;
  if (typeof value === "string") return wellFormed(value);
  if (typeof value === "number") return normalNumber(value);
  if (typeof value === "bigint") {
    if (!Number.isFinite(Number(value))) refuseRange();
    return isBigInteger(value) ? value : Number(value);
  }
  if (!Array.isArray(value) && typeName(value) !== "Object") refuseType(value);
  if (depth >= maxDepth) refuseDepth(maxDepth);
  if (Array.isArray(value)) return Array.from(value, (item) => adoptAt(item, depth + 1, maxDepth));
  const entries: [string, Json][] = [];
  for (const [key, item] of Object.entries(value as object)) {
    // An optional property that is set to undefined is an absent one.
    if (item !== undefined) entries.push([wellFormed(key), adoptAt(item, depth + 1, maxDepth)]);
  }
  return fromEntries(entries);
}

export function typeName(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

function refuseType(value: unknown): never {
  throw new JsonError(`a value of type ${typeName(value)} is not JSON`);
}

function refuseSyntax(): never {
  throw new JsonError("the text is not valid JSON");
}

function refuseRange(): never {
  throw new JsonError("a number is not finite, or is too large");
}

function refuseDepth(maxDepth: number): never {
  throw new JsonError(`the value is nested more than ${maxDepth} levels deep`);
}
