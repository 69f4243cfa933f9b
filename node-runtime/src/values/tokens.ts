/** Splits text into the terms of an index. */

import type { Alphabet, Ending, ShortWords } from "../spec/index.ts";
import { member } from "./json.ts";
import { length } from "./text.ts";

// Normalising a run of combining marks takes quadratic time.
const LONGEST_RUN = 256;
const KOREAN_WORD = /[\uac00-\ud7a3]{2,}/g;
// Unicode orders the syllables so that the same ending comes round every 28.
const FIRST_SYLLABLE = 0xac00;
const SYLLABLE_ENDS = 28;

/** Splits text by the snapshot's own alphabet, so that no runtime's Unicode tables decide. */
export class Tokenizer {
  readonly #normalized: RegExp;
  readonly #small: Map<string, string | undefined>;
  readonly #runs: RegExp;

  constructor(alphabet: Alphabet) {
    this.#normalized = new RegExp(`${oneOf(alphabet.normalized)}{1,${LONGEST_RUN}}`, "gu");
    const small = [...alphabet.small];
    this.#small = new Map([...alphabet.capitals].map((capital, at) => [capital, small[at]]));
    this.#runs = new RegExp(`(${oneOf(alphabet.letters)}+)|${oneOf(alphabet.paired)}+`, "gu");
  }

  tokens(text: string): string[] {
    return this.split(this.fold(text));
  }

  fold(text: string): string {
    const normal = text.replace(this.#normalized, (run) => run.normalize("NFKC"));
    return Array.from(normal, (letter) => this.#small.get(letter) ?? letter).join("");
  }

  split(folded: string): string[] {
    return [...folded.matchAll(this.#runs)].flatMap((match) => {
      const run = [...match[0]];
      if (match[1] || run.length === 1) return [match[0]];
      return run.slice(1).map((second, start) => run[start] + second);
    });
  }
}

/** Finds in folded text the words that are shorter than a pair. */
export class ShortWordFinder {
  readonly #characters: RegExp;
  readonly #particles: Record<string, number>;

  constructor(words: ShortWords) {
    this.#characters = new RegExp(`${oneOf(words.characters)}+`, "gu");
    this.#particles = words.particles;
  }

  characterRuns(folded: string): string[] {
    return folded.match(this.#characters) ?? [];
  }

  /** The Korean nouns of one syllable that carry a particle. */
  nouns(folded: string): string[] {
    const nouns: string[] = [];
    for (const word of folded.match(KOREAN_WORD) ?? []) {
      const ends = member(this.#particles, word.slice(1));
      if (ends && (ends >> ((word.charCodeAt(0) - FIRST_SYLLABLE) % SYLLABLE_ENDS)) & 1) {
        nouns.push(word.charAt(0));
      }
    }
    return nouns;
  }
}

export function stem(token: string, endings: Ending[]): string {
  for (const ending of endings) {
    const kept = token.endsWith(ending.suffix) ? token.slice(0, -ending.suffix.length) : token;
    if (kept !== token && length(kept) >= ending.stem) return kept + ending.replacement;
  }
  return token;
}

function oneOf(ranges: [number, number][]): string {
  const written = ranges.map(
    ([first, last]) => `\\u{${first.toString(16)}}-\\u{${last.toString(16)}}`,
  );
  return `[${written.join("")}]`;
}
