/** A pattern that is ready to match, by the method that suits it. */

import { length } from "../text.ts";
import type { Work } from "../work.ts";
import { Automaton, type Subject } from "./automaton.ts";
import { Attempts, Backtracker, type Span } from "./backtracking.ts";
import { characterAt } from "./characters.ts";
import { type Alternation, buildTree, nodesIn, type PatternNode, tokenize } from "./syntax.ts";

// A longer text is not searched for a needed character first, since that search cannot be paused.
const LONGEST_SIEVED = 16_384;

/** Throws the platform's error for a pattern that is not valid. */
export class Pattern {
  readonly #source: string;
  readonly #flags: string;
  readonly #tree: Alternation;
  readonly #sieve: RegExp | null;
  readonly #backtracker: Backtracker | null;
  #madeStarts: Automaton | undefined;
  #madeEnds: Automaton | undefined;

  constructor(source: string, flags: string) {
    new RegExp(source, `${flags}u`);
    this.#source = source;
    this.#flags = flags;
    const tree = buildTree(tokenize(source));
    this.#tree = tree;
    const sources = [...new Set(needed(tree))];
    this.#sieve = sources.length > 0 ? new RegExp(sources.join("|"), `${flags}u`) : null;
    const hasReference = nodesIn(tree).some((node) => node.kind === "reference");
    this.#backtracker = hasReference ? new Backtracker(tree, flags) : null;
  }

  /** False if the text has none of the characters that a match needs. Most data has none. */
  mayMatch(text: string): boolean {
    if (this.#sieve === null || text.length > LONGEST_SIEVED) return true;
    return this.#sieve.test(text);
  }

  matching(text: string): Work<boolean> {
    if (this.#backtracker) return this.finding(text, () => true);
    return this.#starts.scanning({ text, places: new Map() }, text.length, () => true);
  }

  /** Reports each match from the left. Stops and gives true as soon as `report` gives true. */
  *finding(text: string, report: (start: number, end: number) => unknown): Work<boolean> {
    const subject: Subject = { text, places: new Map() };
    const attempts = this.#backtracker && new Attempts(this.#backtracker, this.#source, text);
    const starts = attempts ? new Uint8Array() : yield* this.#starts.marking(subject);
    for (let position = 0; ; ) {
      const span: Span | null = yield* attempts
        ? attempts.finding(position)
        : this.#spanning(subject, starts.indexOf(1, position));
      if (span === null) return false;
      const [start, end] = span;
      if (report(start, end)) return true;
      position = Math.max(end, start + (characterAt(text, start, false).length || 1));
      yield;
    }
  }

  *#spanning(subject: Subject, start: number): Work<Span | null> {
    if (start < 0) return null;
    let end = start;
    yield* this.#ends.scanning(subject, start, (position) => {
      end = position;
    });
    return [start, end];
  }

  /** Read backwards, a match ends where it starts. */
  get #starts(): Automaton {
    const way = { backward: true, anchored: false };
    this.#madeStarts ??= new Automaton(this.#tree, this.#flags, way);
    return this.#madeStarts;
  }

  get #ends(): Automaton {
    this.#madeEnds ??= new Automaton(this.#tree, this.#flags, { backward: false, anchored: true });
    return this.#madeEnds;
  }
}

/** Sets, of which every match has a character. Empty if none is known. */
function needed(node: PatternNode): string[] {
  if (node.kind === "character") return [node.source];
  if (node.kind === "quantified") return node.least ? needed(node.body) : [];
  if (node.kind !== "alternation") return [];
  const sources: string[] = [];
  for (const branch of node.branches) {
    const choices = branch.map(needed).filter((choice) => choice.length > 0);
    // A short source, such as `@`, is likely to be a small set.
    const [shortest] = choices.sort(
      (left, right) => length(left.join("")) - length(right.join("")),
    );
    if (shortest === undefined) return [];
    sources.push(...shortest);
  }
  return sources;
}
