/** Finding and replacing text anywhere in a JSON value: in strings, keys and numbers. */

import type { Redactor } from "../spec/index.ts";
import {
  canonical,
  fromEntries,
  isObject,
  type Json,
  type JsonObject,
  sortedKeys,
} from "./json.ts";
import { replacing } from "./regex.ts";
import { collecting, type Work } from "./work.ts";

const CARD_DIGITS = { start: 13, stop: 20 };

export function* textsIn(value: Json): Generator<string> {
  if (isObject(value)) {
    for (const [key, member] of Object.entries(value)) {
      yield key;
      yield* textsIn(member);
    }
  } else if (Array.isArray(value)) {
    for (const item of value) yield* textsIn(item);
  } else if (typeof value === "string") {
    yield value;
  } else if (value !== null && typeof value !== "boolean") {
    yield canonical(value);
  }
}

/** Applies redactors to one value. `hasChanged` tells afterwards whether any had an effect. */
export class Redaction {
  hasChanged = false;
  readonly #redactors: Redactor[];
  // The rows of a table repeat their keys.
  readonly #keys = new Map<string, string>();

  constructor(redactors: Redactor[]) {
    this.#redactors = redactors;
  }

  /** Copies the value with each match replaced. A number that holds a match becomes text. */
  *redacting(value: Json): Work<Json> {
    if (isObject(value)) return yield* this.#redactingMembers(value);
    if (Array.isArray(value)) return yield* collecting(value, (item) => this.redacting(item));
    if (value === null || typeof value === "boolean") return value;
    const text = typeof value === "string" ? value : canonical(value);
    const redacted = yield* this.#redactingText(text);
    return redacted === text ? value : redacted;
  }

  /** Keys that have become equal are numbered, so that no member is lost. */
  *#redactingMembers(members: JsonObject): Work<Json> {
    const redacted = new Map<string, Json>();
    const counts = new Map<string, number>();
    for (const key of sortedKeys(members)) {
      if (!this.#keys.has(key)) this.#keys.set(key, yield* this.#redactingText(key));
      const stem = this.#keys.get(key) as string;
      let name = stem;
      while (redacted.has(name)) {
        counts.set(stem, (counts.get(stem) ?? 1) + 1);
        name = `${stem} ${counts.get(stem)}`;
      }
      redacted.set(name, yield* this.redacting(members[key] as Json));
      yield;
    }
    return fromEntries(redacted);
  }

  *#redactingText(original: string): Work<string> {
    let text = original;
    for (const redactor of this.#redactors) {
      const substitute = (matched: string) => replacement(redactor, matched);
      text = yield* replacing(redactor.pattern, redactor.flags, text, substitute);
    }
    this.hasChanged ||= text !== original;
    return text;
  }
}

function replacement(redactor: Redactor, matched: string): string {
  if (redactor.luhn) return replaceCards(matched, redactor.replacement);
  return matched ? redactor.replacement : "";
}

/** In a run of digit groups, replaces every stretch of whole groups that is a card number. */
function replaceCards(run: string, replacement: string): string {
  const pieces = run.split(/([ -])/);
  const kept = [];
  let covered = -1;
  for (let start = 0; start < pieces.length; start += 2) {
    const end = cardEnd(pieces, start);
    if (start > covered)
      kept.push(start ? pieces[start - 1] : "", end < 0 ? pieces[start] : replacement);
    covered = Math.max(covered, end);
  }
  return kept.join("");
}

/** The last group of the longest card number that begins at `start`, or -1. */
function cardEnd(pieces: string[], start: number): number {
  let digits = "";
  let found = -1;
  for (let end = start; end < pieces.length; end += 2) {
    digits += pieces[end];
    if (digits.length >= CARD_DIGITS.stop) break;
    if (digits.length >= CARD_DIGITS.start && passesLuhn(digits)) found = end;
  }
  return found;
}

function passesLuhn(digits: string): boolean {
  let total = 0;
  for (const [place, digit] of [...digits].reverse().entries()) {
    const weighted = Number(digit) * (place % 2 ? 2 : 1);
    total += weighted > 9 ? weighted - 9 : weighted;
  }
  return total % 10 === 0;
}
