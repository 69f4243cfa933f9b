/** The arguments of a tool call, which a stream brings in pieces. */

import { jsonIn } from "../../values/fields.ts";
import { isObject } from "../../values/json.ts";
import type { Work } from "../../values/work.ts";

const SPACE = /[ \t\r\n]+/g;
const STRUCTURE = /\\[\s\S]?|["{}]/g;

/** The pieces so far. Their braces are counted as they come, so nothing is read twice. */
export class Arguments {
  readonly pieces: string[] = [];
  #counted = 0;
  #depth = 0;
  #hasOpened = false;
  #isInString = false;
  #isEscaped = false;

  /** Whether the pieces have opened an object and closed it. */
  *isClosed(): Work<boolean> {
    for (const piece of this.pieces.slice(this.#counted)) {
      const start = Number(this.#isEscaped);
      this.#isEscaped = false;
      for (const [token] of piece.slice(start).matchAll(STRUCTURE)) {
        yield;
        this.#count(token);
      }
    }
    this.#counted = this.pieces.length;
    return this.#hasOpened && this.#depth === 0;
  }

  /** The pieces joined. Only if that is no object are they read in the other ways. */
  *text(): Work<string> {
    const pieces = this.pieces;
    const joined = yield* unquoted(pieces.join(""));
    if (pieces.length < 2 || (yield* holdsObject(joined))) return joined;
    const [earlier, last] = [pieces.slice(0, -1).join(""), yield* unquoted(pieces.at(-1) ?? "")];
    const isGrowing = pieces.every((after, at) => after.startsWith(pieces[at - 1] ?? ""));
    const readings = [
      pieces[0] === "{}" ? pieces.slice(1).join("") : "",
      last === "{}" ? earlier : "",
      isGrowing || squeezed(last).startsWith(squeezed(earlier)) ? last : "",
    ];
    for (const reading of readings) {
      if (yield* holdsObject(reading)) return reading;
    }
    return joined;
  }

  #count(token: string): void {
    this.#isEscaped = token === "\\";
    if (token === '"') {
      this.#isInString = !this.#isInString;
    } else if ((token === "{" || token === "}") && !this.#isInString) {
      this.#depth += token === "{" ? 1 : -1;
      this.#hasOpened = true;
    }
  }
}

export function* holdsObject(text: string): Work<boolean> {
  return isObject(yield* jsonIn(text));
}

/** The arguments in a text that was written as JSON twice, or else the text. */
function* unquoted(text: string): Work<string> {
  const inner = text.startsWith('"') ? yield* jsonIn(text) : null;
  return typeof inner === "string" && (yield* holdsObject(inner)) ? inner : text;
}

function squeezed(text: string): string {
  return text.replace(SPACE, "");
}
