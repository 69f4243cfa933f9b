/** Reading, writing and copying JSON of any size, as work. Each small piece is done at once. */

import type { Json, JsonObject } from "./json.ts";
import {
  canonical,
  closingQuote,
  isObject,
  JsonError,
  MAX_DEPTH,
  parse,
  sortedKeys,
} from "./json.ts";
import { Room } from "./room.ts";
import type { Work } from "./work.ts";

// The most characters, and the most members, in one piece.
const PIECE_CHARACTERS = 4096;
const PIECE_MEMBERS = 256;

const CLOSINGS: Record<string, string> = { "[": "]", "{": "}" };
const BARE_SCALAR = /[^ \t\r\n,\]}]*/y;
const SPACE = /[ \t\r\n]*/y;

type Read = [value: Json, end: number];

/** Like `parse`, though of several errors it may report another. */
export function* parsing(text: string): Work<Json> {
  yield;
  if (text.length <= PIECE_CHARACTERS) return parse(text);
  const [value, end] = yield* reading(text, 0, MAX_DEPTH);
  expect(end === text.length);
  return value;
}

/** Like `canonical`. */
export function* writing(value: Json, room = new Room()): Work<string> {
  yield;
  if (isSmall(value)) return room.take(canonical(value));
  const pieces: string[] = [];
  if (isObject(value)) {
    for (const key of sortedKeys(value)) {
      pieces.push(`${room.take(canonical(key))}:${yield* writing(value[key] as Json, room)}`);
    }
    return `{${pieces.join(",")}}`;
  }
  for (const item of value as Json[]) pieces.push(yield* writing(item, room));
  return `[${pieces.join(",")}]`;
}

/** A copy that shares no list or object with the value. `convert` copies each small piece. */
export function* copying(
  value: Json,
  convert = (piece: Json) => (typeof piece === "object" ? structuredClone(piece) : piece),
): Work<Json> {
  yield;
  if (isSmall(value)) return convert(value);
  if (isObject(value)) {
    const members: JsonObject = {};
    for (const [key, member] of Object.entries(value)) {
      extend(members, { [key]: yield* copying(member, convert) });
    }
    return members;
  }
  const items: Json[] = [];
  for (const item of value as Json[]) items.push(yield* copying(item, convert));
  return items;
}

/** The value at a position, and where the space after it ends. It may nest `depth` levels. */
function* reading(text: string, position: number, depth: number): Work<Read> {
  const start = endOf(SPACE, text, position);
  const opening = text.charAt(start);
  const closing = CLOSINGS[opening];
  if (closing === undefined) {
    const end = opening === '"' ? closingQuote(text, start) + 1 : endOf(BARE_SCALAR, text, start);
    return [parse(text.slice(start, end)), endOf(SPACE, text, end)];
  }
  const whole = parse(opening + closing, depth);
  let end = endOf(SPACE, text, start + 1);
  if (text[end] !== closing) {
    end = start;
    while (end === start || text[end] === ",") {
      const [piece, after]: Read = yield* readingPiece(text, end + 1, opening, depth);
      extend(whole, piece);
      end = after;
    }
  }
  expect(text[end] === closing);
  return [whole, endOf(SPACE, text, end + 1)];
}

/** The next members of a list or an object: as many as make a piece, or one that is larger. */
function* readingPiece(text: string, start: number, opening: string, depth: number): Work<Read> {
  yield;
  const end = pieceEnd(text, start);
  if (end >= 0) {
    const piece = parse(opening + text.slice(start, end) + CLOSINGS[opening], depth);
    expect(endOf(SPACE, text, start) < end);
    return [piece, end];
  }
  const [first, afterFirst] = yield* reading(text, start, depth - 1);
  if (opening === "[") return [[first], afterFirst];
  expect(typeof first === "string" && text[afterFirst] === ":");
  const [member, afterMember] = yield* reading(text, afterFirst + 1, depth - 1);
  return [{ [String(first)]: member }, afterMember];
}

/** The closing bracket of this level or else its last comma, within one piece. Otherwise -1. */
function pieceEnd(text: string, start: number): number {
  const piece = text.slice(start, start + PIECE_CHARACTERS);
  let [end, level] = [-1, 0];
  for (let at = 0; at < piece.length; at += 1) {
    const token = piece[at];
    if (token === '"') at = closingQuote(piece, at);
    else if (token === "," && level === 0) end = start + at;
    else if (token === "[" || token === "{") level += 1;
    else if (token === "]" || token === "}") {
      if (level === 0) return start + at;
      level -= 1;
    }
  }
  return end;
}

function extend(whole: Json, piece: Json): void {
  if (Array.isArray(whole)) whole.push(...(piece as Json[]));
  // Assignment would not take `__proto__` for a key like any other.
  else Object.defineProperties(whole, Object.getOwnPropertyDescriptors(piece as JsonObject));
}

function endOf(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : start;
}

function expect(isValid: boolean): void {
  if (!isValid) throw new JsonError("the text is not valid JSON");
}

function isSmall(value: Json): boolean {
  const pending = [value];
  let members = 0;
  while (pending.length > 0) {
    const each = pending.pop();
    if (typeof each === "object" && each !== null) {
      const inside = Array.isArray(each) ? each : Object.values(each);
      members += inside.length;
      if (members > PIECE_MEMBERS) return false;
      pending.push(...inside);
    }
  }
  return true;
}
