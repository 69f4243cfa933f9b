/**
 * Matches a pattern that has a back reference, by trying one way after another.
 *
 * No method is known that does so in linear time, so the steps are counted. Both engines count
 * alike.
 */

import { length } from "../text.ts";
import { TooCostly, type Work } from "../work.ts";
import { characterAt, membership } from "./characters.ts";
import type { Clear, Consume, Instruction, Look, Mark, Recall, Thread } from "./program.ts";
import { groupsIn, onward, Program } from "./program.ts";
import type { Alternation, Token } from "./syntax.ts";

// Enough to try each length of the longest repeat that a guard may have, at every position.
const STEPS_PER_CHARACTER = 10_000;
const STEPS_FOR_ANY_TEXT = 100_000;
const MOST_OPEN_WAYS = 1_000_000;
const STRETCH = 128;

export type Span = [start: number, end: number];

/** The start and the end of each group, or -1. */
type Slots = number[];

type Way = { thread: Thread; position: number; slots: Slots };

/** A pattern's programs: that of the whole, and one for each lookaround. */
export class Backtracker {
  readonly flags: string;
  readonly groups: Token[];
  readonly whole: Program;
  readonly #lookarounds = new Map<Look, Program>();

  constructor(tree: Alternation, flags: string) {
    this.flags = flags;
    this.groups = groupsIn(tree);
    this.whole = new Program(tree, false, this.groups);
  }

  programOf(look: Look): Program {
    const program = this.#lookarounds.get(look) ?? new Program(look.body, look.behind, this.groups);
    this.#lookarounds.set(look, program);
    return program;
  }
}

/** The attempts of a pattern on one text, which share one bound. */
export class Attempts {
  readonly #backtracker: Backtracker;
  readonly #pattern: string;
  readonly #text: string;
  #steps: number;

  constructor(backtracker: Backtracker, pattern: string, text: string) {
    this.#backtracker = backtracker;
    this.#pattern = pattern;
    this.#text = text;
    this.#steps = STEPS_FOR_ANY_TEXT + STEPS_PER_CHARACTER * length(text);
  }

  /** The start and the end of the first match that begins at `start` or later. */
  *finding(start: number): Work<Span | null> {
    const unset = this.#backtracker.groups.flatMap(() => [-1, -1]);
    for (let position = start; position <= this.#text.length; ) {
      const way = yield* this.#trying(this.#backtracker.whole, position, unset);
      if (way) return [position, way.position];
      position += characterAt(this.#text, position, false).length || 1;
    }
    return null;
  }

  *#trying(program: Program, start: number, given: Slots): Work<Way | null> {
    const ways: Way[] = [{ thread: program.start, position: start, slots: given }];
    while (ways.length > 0) {
      if (this.#count(ways.length)) yield;
      const way = ways.pop() as Way;
      const { thread, position, slots } = way;
      const instruction = program.instructions[thread.at] as Instruction;
      if (instruction.kind === "accept") return way;
      if (instruction.kind === "consume") {
        ways.push(...this.#consume(instruction, way, program.backward));
      } else if (instruction.kind === "recall") {
        ways.push(...(yield* this.#recalling(instruction, way, program.backward)));
      } else if (instruction.kind === "look") {
        const inner = this.#backtracker.programOf(instruction);
        const found = yield* this.#trying(inner, position, slots);
        if ((found === null) === instruction.negated) {
          const kept = (found ?? way).slots;
          ways.push({ thread: { ...thread, at: instruction.next }, position, slots: kept });
        }
      } else if (instruction.kind === "mark" || instruction.kind === "clear") {
        const changed = noted(instruction, way);
        ways.push({ thread: { ...thread, at: instruction.next }, position, slots: changed });
      } else {
        for (const each of onward(instruction, thread).reverse()) {
          ways.push({ thread: each, position, slots });
        }
      }
    }
    return null;
  }

  #consume(instruction: Consume, way: Way, backward: boolean): Way[] {
    const character = characterAt(this.#text, way.position, backward);
    if (!membership(instruction.source, this.#backtracker.flags)(character)) return [];
    const thread = { ...way.thread, at: instruction.next, idle: false };
    const position = way.position + (backward ? -character.length : character.length);
    return [{ thread, position, slots: way.slots }];
  }

  /** A group that has taken nothing matches the empty text. */
  *#recalling(instruction: Recall, way: Way, backward: boolean): Work<Way[]> {
    const [start = -1, end = -1] = way.slots.slice(2 * instruction.group);
    let [taken, stop] = backward ? [end, start] : [start, end];
    let [position, step] = [way.position, backward ? -1 : 1];
    while (start >= 0 && end >= 0 && taken !== stop) {
      if (this.#count(0)) yield;
      const wanted = characterAt(this.#text, taken, backward);
      const found = characterAt(this.#text, position, backward);
      if (!this.#isSame(wanted, found)) return [];
      [taken, position] = [taken + step * wanted.length, position + step * found.length];
    }
    const idle = way.thread.idle && position === way.position;
    return [{ thread: { ...way.thread, at: instruction.next, idle }, position, slots: way.slots }];
  }

  #isSame(wanted: string, found: string): boolean {
    const { flags } = this.#backtracker;
    if (wanted === found || !flags) return wanted === found;
    return membership(`\\u{${wanted.codePointAt(0)?.toString(16)}}`, flags)(found);
  }

  /** Counts a step, and tells whether a stretch of work is over. */
  #count(openWays: number): boolean {
    this.#steps -= 1;
    if (this.#steps < 0 || openWays > MOST_OPEN_WAYS) {
      throw new TooCostly(
        "pattern_steps",
        `The pattern ${this.#pattern} has a back reference, and took too many steps on a ` +
          `text of ${length(this.#text)} characters. Bound its repeats, or the text's length.`,
      );
    }
    return this.#steps % STRETCH === 0;
  }
}

function noted(instruction: Mark | Clear, way: Way): Slots {
  const slots = [...way.slots];
  if (instruction.kind === "mark") slots[instruction.slot] = way.position;
  else for (const group of instruction.groups) slots.fill(-1, 2 * group, 2 * group + 2);
  return slots;
}
