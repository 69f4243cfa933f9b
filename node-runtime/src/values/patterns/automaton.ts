/**
 * Matches a pattern that has no back reference, in time linear in the text.
 *
 * All threads move through the text together, so no character is read twice in a scan. Their set is
 * a state, and each move from state to state is remembered. This is RE2's lazy DFA
 * (https://swtch.com/~rsc/regexp/regexp3.html), with counted repeats and lookarounds.
 */

import type { Work } from "../work.ts";
import { characterAt, membership } from "./characters.ts";
import type { Consume, Control, Instruction, Look, Thread } from "./program.ts";
import { onward, Program } from "./program.ts";
import type { Alternation } from "./syntax.ts";

// How many characters, or threads, make one stretch of work.
const STRETCH = 1024;
const THREADS_STRETCH = 64;
// Past this many threads and moves, an automaton forgets them all and starts afresh.
const MOST_REMEMBERED = 100_000;

/** A text, with the places where each lookaround that was asked about has a match. */
export type Subject = { text: string; places: Map<Automaton, Uint8Array> };

/** What a program can tell of a character: a 1 for each set that has it, and otherwise a 0. */
type Kind = { consumed: string; lookedAt: string };

/** The threads of a state that wait for a character, and whether one has matched. */
type Reach = { threads: Thread[]; accepts: boolean; moves: Map<string, Move> };

/**
 * The threads between two characters. `last` is `lookedAt` of the one that was just read.
 *
 * `reaches` is by the next character's `lookedAt`, followed by the answers of longer lookarounds.
 * Where another answer is needed, it has the place of that lookaround.
 */
type State = {
  threads: Thread[];
  last: string;
  moves: Map<string, Move>;
  reaches: Map<string, Reach | number>;
};

/** The next state, or null if no thread is left, and whether a match ended before the character. */
type Move = { state: State | null; accepts: boolean };

type Answers = Map<number, boolean>;
type Seen = Map<string, number[][]>;

/**
 * Scans texts in one direction.
 *
 * An `anchored` one finds the match that ECMAScript prefers from one position: it is the last that
 * it reports. Any other reports each position at which some match, begun anywhere, ends.
 */
export class Automaton {
  readonly #program: Program;
  readonly #flags: string;
  readonly #anchored: boolean;
  readonly #consumed = new Map<string, number>();
  readonly #lookedAt = new Map<string, number>();
  readonly #lookarounds = new Map<number, Automaton>();
  readonly #states = new Map<string, State>();
  readonly #firsts = new Map<string, State>();
  readonly #kinds = new Map<string, Kind>();
  #remembered = 0;

  constructor(tree: Alternation, flags: string, way: { backward: boolean; anchored: boolean }) {
    this.#program = new Program(tree, way.backward, []);
    this.#flags = flags;
    this.#anchored = way.anchored;
    for (const [at, instruction] of this.#program.instructions.entries()) {
      if ("source" in instruction && instruction.source !== null) {
        const sets = instruction.kind === "consume" ? this.#consumed : this.#lookedAt;
        if (!sets.has(instruction.source)) sets.set(instruction.source, sets.size);
      } else if (instruction.kind === "look") {
        // Where a lookahead can begin is where it ends when it is read backwards.
        const inner = { backward: !instruction.behind, anchored: false };
        this.#lookarounds.set(at, new Automaton(instruction.body, flags, inner));
      }
    }
  }

  /** Reports the ends of matches. Stops and gives true as soon as `report` gives true. */
  *scanning(subject: Subject, start: number, report: (position: number) => unknown): Work<boolean> {
    const { text } = subject;
    const { backward } = this.#program;
    const behind = characterAt(text, start, !backward);
    let state = this.#firsts.get(behind) ?? this.#first(behind);
    for (let position = start, count = 1; ; count += 1) {
      const character = characterAt(text, position, backward);
      const move: Move =
        state.moves.get(character) ?? (yield* this.#moving(state, character, subject, position));
      if (move.accepts && report(position)) return true;
      if (move.state === null) return false;
      state = move.state;
      position += backward ? -character.length : character.length;
      if (count % STRETCH === 0) yield;
    }
  }

  /** A 1 for each position that a scan of the whole text reports. */
  *marking(subject: Subject): Work<Uint8Array> {
    const marks = new Uint8Array(subject.text.length + 1);
    const start = this.#program.backward ? subject.text.length : 0;
    yield* this.scanning(subject, start, (position) => {
      marks[position] = 1;
    });
    return marks;
  }

  #first(behind: string): State {
    const state = this.#state([this.#program.start], this.#kind(behind));
    this.#firsts.set(behind, state);
    return state;
  }

  /** Works out a move that is not remembered, or that depends on a longer lookaround. */
  *#moving(state: State, character: string, subject: Subject, position: number): Work<Move> {
    yield;
    const kind = this.#kind(character);
    const answers: Answers = new Map();
    let reach: Reach | number;
    for (let key = kind.lookedAt; ; key += answers.get(reach) ? "1" : "0") {
      reach = state.reaches.get(key) ?? (yield* this.#reaching(state, kind, answers));
      state.reaches.set(key, reach);
      if (typeof reach !== "number") break;
      const lookaround = this.#lookarounds.get(reach) as Automaton;
      const places = subject.places.get(lookaround) ?? (yield* lookaround.marking(subject));
      subject.places.set(lookaround, places);
      answers.set(reach, places[position] === 1);
    }
    let move: Move = { state: null, accepts: reach.accepts };
    if (character) {
      move = reach.moves.get(kind.consumed) ?? { ...move, state: this.#after(reach, kind) };
      reach.moves.set(kind.consumed, move);
    }
    if (answers.size === 0) {
      state.moves.set(character, move);
      this.#remember(1);
    }
    return move;
  }

  /** Follows each thread, in the order of preference, to where it needs a character. */
  *#reaching(state: State, kind: Kind, answers: Answers): Work<Reach | number> {
    const pending = state.threads.toReversed();
    const waiting: Thread[] = [];
    const seen: Seen = new Map();
    let accepts = false;
    for (let steps = 1; pending.length > 0 && !(accepts && this.#anchored); steps += 1) {
      if (steps % THREADS_STRETCH === 0) yield;
      const thread = pending.pop() as Thread;
      const instruction = this.#program.instructions[thread.at] as Instruction;
      if (isOutdone(thread, seen)) continue;
      if (instruction.kind === "accept") {
        accepts = true;
      } else if (instruction.kind === "consume") {
        waiting.push(thread);
      } else if (instruction.kind === "look") {
        const found = this.#peek(instruction, state, kind, answers.get(thread.at));
        if (found === undefined) return thread.at;
        if (found !== instruction.negated) pending.push({ ...thread, at: instruction.next });
      } else {
        pending.push(...onward(instruction as Control, thread).reverse());
      }
    }
    this.#remember(waiting.length + 1);
    return { threads: waiting, accepts, moves: new Map() };
  }

  /** Whether a lookaround's body matches here. Only a one-character body needs no answer. */
  #peek(look: Look, state: State, kind: Kind, answer?: boolean): boolean | undefined {
    if (look.source === null) return answer;
    const sets = look.behind === this.#program.backward ? kind.lookedAt : state.last;
    return sets[this.#lookedAt.get(look.source) as number] === "1";
  }

  #after(reach: Reach, kind: Kind): State | null {
    const threads: Thread[] = [];
    for (const { at, owed, spare } of reach.threads) {
      const { source, next } = this.#program.instructions[at] as Consume;
      if (kind.consumed[this.#consumed.get(source) as number] === "1") {
        threads.push({ at: next, owed, spare, idle: false });
      }
    }
    if (!this.#anchored) {
      // No thread is preferred here, so those that can outdo others go first.
      threads.push(this.#program.start);
      threads.sort((left, right) => compareThreads(right, left));
    }
    return threads.length > 0 ? this.#state(threads, kind) : null;
  }

  #state(threads: Thread[], last: Kind): State {
    const key = `${threads.map(({ at, owed, spare }) => `${at}:${owed}:${spare} `)}${last.lookedAt}`;
    let state = this.#states.get(key);
    if (state === undefined) {
      state = { threads, last: last.lookedAt, moves: new Map(), reaches: new Map() };
      this.#states.set(key, state);
      this.#remember(threads.length);
    }
    return state;
  }

  #kind(character: string): Kind {
    let kind = this.#kinds.get(character);
    if (kind === undefined) {
      const among = (sets: Map<string, number>) =>
        Array.from(sets.keys(), (each) => Number(membership(each, this.#flags)(character))).join(
          "",
        );
      kind = { consumed: among(this.#consumed), lookedAt: among(this.#lookedAt) };
      this.#kinds.set(character, kind);
      this.#remember(1);
    }
    return kind;
  }

  /** A scan that is under way keeps its state, which must then lead to no other. */
  #remember(amount: number): void {
    this.#remembered += amount;
    if (this.#remembered > MOST_REMEMBERED) {
      for (const { moves, reaches } of this.#states.values()) {
        moves.clear();
        reaches.clear();
      }
      for (const known of [this.#states, this.#firsts, this.#kinds]) known.clear();
      this.#remembered = 0;
    }
  }
}

/**
 * Whether an earlier thread can go wherever this one can. If not, notes this one in `seen`.
 *
 * So a repeat such as `.{0,200}` keeps one thread, and not one for each count.
 */
function isOutdone(thread: Thread, seen: Seen): boolean {
  const key = `${thread.at}:${thread.owed}:${thread.idle}`;
  const others = seen.get(key) ?? [];
  if (others.some((other) => covers(other, thread.spare))) return true;
  seen.set(key, [...others.filter((other) => !covers(thread.spare, other)), thread.spare]);
  return false;
}

function covers(spare: number[], other: number[]): boolean {
  return spare.every((turns, level) => turns >= (other[level] as number));
}

function compareThreads(left: Thread, right: Thread): number {
  const [ours, theirs] = [left, right].map(({ at, owed, spare }) => [at, ...owed, ...spare]) as [
    number[],
    number[],
  ];
  const first = ours.findIndex((number, index) => number !== theirs[index]);
  return first < 0 ? 0 : (ours[first] as number) - (theirs[first] as number);
}
