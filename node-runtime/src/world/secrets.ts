/**
 * Removing secrets from what comes back, in each spelling that a service may echo them in.
 *
 * A text is searched as it is, and again with each family of escapes decoded. Every search is for
 * plain text, so the time is linear in the text's length whatever it holds.
 */

import type { Fault } from "../protocol/effects.ts";
import { canonical, type Json } from "../values/json.ts";
import { cut, length, lower } from "../values/text.ts";
import { collecting, finish, type Work } from "../values/work.ts";
import { credentialsIn, hostIn, SHORTEST } from "./credentials.ts";
import {
  BACKSLASH,
  decode,
  type Encoding,
  HTML,
  PERCENT,
  type Span,
  spansBeforeDecoding,
} from "./escapes.ts";

const REPLACEMENT = "[secret]";
// One encoding may lie inside another, as a URL does in JSON.
const MOST_LAYERS = 2;
// Each part costs a search, and a caller may choose the value.
const MOST_PARTS = 64;
// Two layers of escapes of twelve characters, such as `&#x0000002F;`.
const LONGEST_SPELLING = 12 ** MOST_LAYERS;
const CHARACTERS_A_TURN = 65536;
const SHORTEST_IN_LOG = 4;
const SEPARATORS = /[ ,/:;=?@&]/;
const PRINTABLE_ASCII = /^[ -~]*$/;
const MARKERS = String.raw`[\\%&]`;
// No escape holds one of these, so no spelling of a secret has more of them than the secret.
const GAP = /[^!-~]/gu;
const NUMBER = /^[-0-9.]+$/;
// V8's tables for `indexOf` cover this much of a needle, and beyond it the search is quadratic.
const LONGEST_FOR_INDEX_OF = 250;

type Outline = [opening: RegExp, mostGaps: number];

/** The secret values of a run. `scrub` ignores any that is shorter than eight characters. */
export class Secrets {
  readonly #values = new Set<string>();
  readonly #needles = new Set<string>();
  #outline: Outline | null = null;
  #isAscii = true;
  #hasNumber = false;

  constructor(values: string[]) {
    for (const value of values) this.add(value);
  }

  add(value: string): void {
    if (this.#values.has(value)) return;
    this.#values.add(value);
    this.#outline = null;
    for (const needle of needles(value)) {
      this.#needles.add(needle);
      this.#isAscii &&= PRINTABLE_ASCII.test(needle);
      this.#hasNumber ||= NUMBER.test(needle);
    }
  }

  scrub(text: string): string {
    if (text.length < SHORTEST || this.#needles.size === 0) return text;
    return replaced(text, this.#find(text, this.#needles, MOST_LAYERS));
  }

  *scrubbing(text: string): Work<string> {
    yield;
    if (text.length <= CHARACTERS_A_TURN || this.#needles.size === 0) return this.scrub(text);
    // A secret that begins in one turn is found whole in it, however it is spelled.
    const overlap = (Math.max(...[...this.#needles].map(length)) + 2) * LONGEST_SPELLING;
    const size = Math.max(CHARACTERS_A_TURN, 2 * overlap);
    const spans: Span[] = [];
    for (let offset = 0; offset < text.length; ) {
      const own = cut(text.slice(offset), size);
      const searched = own.length + cut(text.slice(offset + own.length), overlap).length;
      const found = this.#find(text.slice(offset, offset + searched), this.#needles, MOST_LAYERS);
      for (const [start, end] of found) spans.push([offset + start, offset + end]);
      offset += own.length;
      yield;
    }
    return replaced(text, merged(spans));
  }

  /** Whether a secret stands in the text without escapes. */
  holdsPlainly(text: string): boolean {
    return this.#find(text, this.#needles, 0).length > 0;
  }

  /**
   * How much of a text that may go on can be scrubbed by itself.
   *
   * Only the first two characters of a secret decide what is held back. If more did, a reader of
   * the pieces could have a model write guesses, and learn the secret from the pauses.
   */
  settledLength(text: string): number {
    if (this.#needles.size === 0) return text.length;
    this.#outline ??= outline([...this.#needles]);
    const [opening, mostGaps] = this.#outline;
    if (!opening.test(text)) return text.length;
    const gaps = Array.from(text.matchAll(GAP), (gap) => gap.index + gap[0].length);
    const from = gaps.at(-mostGaps - 1) ?? 0;
    const found = text.slice(from).search(opening);
    const end = found < 0 ? text.length : from + found;
    const spans = mostGaps > 0 ? this.#find(text, this.#needles, MOST_LAYERS) : [];
    return spans.find(([start, stop]) => start < end && end < stop)?.[0] ?? end;
  }

  /** Scrubs for a log, where more may go: short secrets too, and the host of a secret URL. */
  scrubStrictly(original: string): string {
    const given = [...this.#values];
    for (const value of this.#values) {
      const host = hostIn(value);
      const parts = [host, ...credentialsIn(value)];
      given.push(...parts.filter((part) => length(part) >= SHORTEST_IN_LOG));
      if (!host)
        given.push(...value.split(SEPARATORS).filter((piece) => length(piece) >= SHORTEST));
    }
    // Hosts and header values are logged in lower case.
    const values = [...new Set([...given, ...given.map(lower)])].filter(Boolean).sort();
    let text = new Secrets(values).scrub(original);
    for (const value of values) {
      if (length(value) < SHORTEST) text = text.replaceAll(value, REPLACEMENT);
    }
    return text;
  }

  scrubJson(value: Json): Json {
    return finish(this.scrubbingJson(value));
  }

  /** One search of all its texts shows that most values hold no secret. */
  *scrubbingJson(value: Json): Work<Json> {
    if (this.#needles.size === 0) return value;
    const texts = (yield* textsIn(value)).join("\n");
    const isClean = !this.#hasNumber && (yield* this.scrubbing(texts)) === texts;
    return isClean ? value : yield* this.#scrubbingMembers(value);
  }

  *scrubbingFault({ fault, detail }: Fault): Work<Fault> {
    const facts = yield* collecting(Object.values(detail), (fact) => this.scrubbingJson(fact));
    const entries = Object.keys(detail).map((name, at) => [name, facts[at]]);
    return { fault, detail: Object.fromEntries(entries) };
  }

  *#scrubbingMembers(value: Json): Work<Json> {
    if (typeof value === "string") return yield* this.scrubbing(value);
    if (value === null || typeof value !== "object") {
      return this.#hasNumber && this.#needles.has(canonical(value)) ? REPLACEMENT : value;
    }
    const items = yield* collecting(Object.values(value), (item) => this.#scrubbingMembers(item));
    if (Array.isArray(value)) return items;
    const keys = yield* collecting(Object.keys(value), (key) => this.scrubbing(key));
    return Object.fromEntries(keys.map((key, at) => [key, items[at] as Json]));
  }

  #find(text: string, needles: Iterable<string>, layers: number): Span[] {
    let spans: Span[] = [];
    for (const needle of needles) {
      if (text.includes(needle.slice(0, LONGEST_FOR_INDEX_OF))) {
        spans = spans.concat(occurrences(needle, text));
      }
    }
    for (const encoding of [BACKSLASH, PERCENT, HTML]) {
      if (layers > 0 && text.includes(encoding.marker)) {
        spans = spans.concat(this.#findEscaped(text, encoding, layers));
      }
    }
    return merged(spans);
  }

  #findEscaped(text: string, encoding: Encoding, layers: number): Span[] {
    const { text: decoded, characters } = decode(text, encoding, this.#isAscii);
    if (characters.size === 0) return [];
    // A needle with none of these characters would have been found before decoding.
    const needles = [...this.#needles].filter((needle) =>
      [...needle].some((character) => characters.has(character)),
    );
    const found = this.#find(decoded, needles, layers - 1);
    return found.length > 0 ? spansBeforeDecoding(found, text, encoding, this.#isAscii) : [];
  }
}

/** All that is searched for on account of one value. */
function needles(value: string): string[] {
  const parts = [...new Set(credentialsIn(value))].filter((part) => length(part) >= SHORTEST);
  const longest = parts.sort((left, right) => length(right) - length(left)).slice(0, MOST_PARTS);
  const secrets = length(value) >= SHORTEST ? [...new Set([value, ...longest])] : [];
  return secrets.flatMap(forms);
}

/** The spellings that no decoding of escapes undoes. */
function forms(secret: string): string[] {
  const data = Buffer.from(secret);
  // A form has `+` for a space, and many servers read a header's bytes as Latin-1.
  const found = [
    secret,
    secret.replaceAll(" ", "+"),
    secret.replaceAll("+", " "),
    data.toString("latin1"),
  ];
  for (let offset = 0; offset < 3; offset++) {
    // Only the characters that do not depend on the bytes before and after the secret.
    const shifted = Buffer.concat([Buffer.alloc(offset), data]);
    const encoded = shifted
      .toString("base64")
      .slice(Math.ceil((offset * 8) / 6), Math.floor((shifted.length * 8) / 6));
    found.push(encoded, encoded.replaceAll("+", "-").replaceAll("/", "_"));
  }
  return found;
}

/** What any spelling of a secret may begin with, and the most gaps that one has inside. */
function outline(needles: string[]): Outline {
  const literal = (character = "") => `\\u{${character.codePointAt(0)?.toString(16)}}`;
  const starts = needles.map(
    ([first, second]) => `${literal(first)}(?:${literal(second)}|${MARKERS}|$)`,
  );
  const mostGaps = Math.max(...needles.map((needle) => needle.match(GAP)?.length ?? 0));
  return [new RegExp([MARKERS, ...new Set(starts)].join("|"), "u"), mostGaps];
}

function occurrences(needle: string, text: string): Span[] {
  if (needle.length > LONGEST_FOR_INDEX_OF) return longOccurrences(needle, text);
  const spans: Span[] = [];
  let start = text.indexOf(needle);
  while (start >= 0) {
    spans.push([start, start + needle.length]);
    start = text.indexOf(needle, start + needle.length);
  }
  return spans;
}

/** The search of Knuth, Morris and Pratt. */
function longOccurrences(needle: string, text: string): Span[] {
  // For each count of matched characters, how many still match once the next one does not.
  const fallback = new Uint32Array(needle.length + 1);
  const advance = (before: number, unit: number): number => {
    let count = before;
    while (count > 0 && needle.charCodeAt(count) !== unit) count = fallback[count] ?? 0;
    return needle.charCodeAt(count) === unit ? count + 1 : 0;
  };
  for (let at = 1; at < needle.length; at++) {
    fallback[at + 1] = advance(fallback[at] ?? 0, needle.charCodeAt(at));
  }
  const spans: Span[] = [];
  let matched = 0;
  for (let at = 0; at < text.length; at++) {
    matched = advance(matched, text.charCodeAt(at));
    if (matched === needle.length) {
      spans.push([at + 1 - matched, at + 1]);
      matched = 0;
    }
  }
  return spans;
}

/** In order, with those that overlap made one. */
function merged(spans: Span[]): Span[] {
  const apart: Span[] = [];
  for (const span of spans.sort((left, right) => left[0] - right[0])) {
    const last = apart.at(-1);
    if (last === undefined || span[0] >= last[1]) apart.push(span);
    else last[1] = Math.max(last[1], span[1]);
  }
  return apart;
}

/** All are found before any is replaced, or one secret could hide a part of another. */
function replaced(text: string, spans: Span[]): string {
  const kept: string[] = [];
  let position = 0;
  for (const [start, end] of spans) {
    kept.push(text.slice(position, start), REPLACEMENT);
    position = end;
  }
  return kept.join("") + text.slice(position);
}

function* textsIn(value: Json): Work<string[]> {
  const texts: string[] = [];
  const waiting = [value];
  for (let item = waiting.pop(); item !== undefined; item = waiting.pop()) {
    yield;
    if (typeof item === "string") {
      texts.push(item);
    } else if (item !== null && typeof item === "object") {
      if (!Array.isArray(item)) for (const key of Object.keys(item)) texts.push(key);
      for (const member of Object.values(item)) waiting.push(member);
    }
  }
  return texts;
}
