/**
 * A pattern as instructions, which read a text forwards or backwards.
 *
 * A thread is one way through them. The rules for repeats are those of
 * https://tc39.es/ecma262/#sec-runtime-semantics-repeatmatcher-abstract-operation.
 */

import type { Alternation, Assertion, PatternNode, Repeat, Token } from "./syntax.ts";
import { buildTree, nodesIn, tokenize } from "./syntax.ts";

const ANCHORS: Record<string, string> = {
  "^": "(?<![^])",
  $: "(?![^])",
  "\\b": String.raw`(?<=\w)(?!\w)|(?<!\w)(?=\w)`,
  "\\B": String.raw`(?<=\w)(?=\w)|(?<!\w)(?!\w)`,
};

/** The pattern has matched. */
type Accept = { kind: "accept" };

export type Consume = { kind: "consume"; source: string; next: number };

/** A lookaround. `source` is set if its body is one character. */
export type Look = {
  kind: "look";
  body: Alternation;
  source: string | null;
  behind: boolean;
  negated: boolean;
  next: number;
};

/** Goes on at each target. An earlier one is preferred. */
type Fork = { kind: "fork"; targets: number[] };

/** Begins a repeat. */
type Enter = { kind: "enter"; least: number; most: number; next: number };

/** Takes another turn of a repeat at `body`, or leaves it. */
type Turn = { kind: "turn"; body: number; lazy: boolean; next: number };

/** Ends a turn of a repeat. */
type Again = { kind: "again"; next: number };

/** Notes the position in a slot. A group has one for its start, and the next for its end. */
export type Mark = { kind: "mark"; slot: number; next: number };

/** Forgets what the groups inside a repeat took in its last turn. */
export type Clear = { kind: "clear"; groups: number[]; next: number };

/** Consumes again what a group took. */
export type Recall = { kind: "recall"; group: number; next: number };

export type Control = Fork | Enter | Turn | Again;
export type Instruction = Accept | Consume | Look | Control | Mark | Clear | Recall;

/**
 * A place in a program, with the turns that are `owed` and `spare` in each repeat around it.
 *
 * It is `idle` if it has consumed nothing since it began a turn that it did not owe.
 */
export type Thread = { at: number; owed: number[]; spare: number[]; idle: boolean };

/** The instructions of a tree. They capture only the `groups`, which a back reference needs. */
export class Program {
  readonly backward: boolean;
  readonly instructions: Instruction[] = [{ kind: "accept" }];
  readonly start: Thread;
  readonly #groups: Token[];

  constructor(tree: Alternation, backward: boolean, groups: Token[]) {
    this.backward = backward;
    this.#groups = groups;
    this.start = { at: this.#add(tree, 0), owed: [], spare: [], idle: false };
  }

  /** Adds the instructions of a node, which lead on to `next`. Gives the first one. */
  #add(node: PatternNode, next: number): number {
    switch (node.kind) {
      case "character":
        return this.#append({ kind: "consume", source: node.source, next });
      case "reference":
        return this.#append({ kind: "recall", group: this.#number(node.group), next });
      case "assertion":
        return this.#addAssertion(node, next);
      case "alternation":
        return this.#addGroup(node, next);
      case "quantified":
        return this.#addRepeat(node, next);
    }
  }

  #addAssertion({ token, body }: Assertion, next: number): number {
    if (body === null) return this.#add(buildTree(tokenize(ANCHORS[token] as string)), next);
    const [, ...inside] = nodesIn(body);
    const isSingle = inside.length === 1 && body.branches.length === 1;
    const source = isSingle && inside[0]?.kind === "character" ? inside[0].source : null;
    const [behind, negated] = [token.includes("<"), token.includes("!")];
    return this.#append({ kind: "look", body, source, behind, negated, next });
  }

  #addGroup(node: Alternation, next: number): number {
    const slot = 2 * this.#groups.indexOf(node.opening as Token);
    if (slot < 0) return this.#addBranches(node, next);
    const [first, last] = this.backward ? [slot + 1, slot] : [slot, slot + 1];
    const inside = this.#addBranches(node, this.#append({ kind: "mark", slot: last, next }));
    return this.#append({ kind: "mark", slot: first, next: inside });
  }

  #addBranches(node: Alternation, next: number): number {
    const targets = node.branches.map((branch) => {
      const terms = this.backward ? branch : branch.toReversed();
      return terms.reduce((target, term) => this.#add(term, target), next);
    });
    return targets.length === 1 ? (targets[0] as number) : this.#append({ kind: "fork", targets });
  }

  #addRepeat(node: Repeat, next: number): number {
    // The turn and its body lead to each other, so the turn is filled in afterwards.
    const turn = this.#append({ kind: "accept" });
    let body = this.#add(node.body, this.#append({ kind: "again", next: turn }));
    const inner = groupsIn(node.body);
    const groups = this.#groups.flatMap((group, number) => (inner.includes(group) ? number : []));
    if (groups.length > 0) body = this.#append({ kind: "clear", groups, next: body });
    const lazy = node.quantifier.text.slice(1).endsWith("?");
    this.instructions[turn] = { kind: "turn", body, lazy, next };
    return this.#append({ kind: "enter", least: node.least, most: node.most, next: turn });
  }

  #number(group: string): number {
    const names = this.#groups.map((opening) => opening.text);
    return /^\d+$/.test(group) ? Number(group) - 1 : names.indexOf(`(?<${group}>`);
  }

  #append(instruction: Instruction): number {
    return this.instructions.push(instruction) - 1;
  }
}

/** The openings of the capturing groups, in the order of their numbers. */
export function groupsIn(node: PatternNode): Token[] {
  return nodesIn(node).flatMap((each) => (each.kind === "alternation" && each.opening) || []);
}

/** Where an instruction that needs no text takes a thread. The preferred way comes first. */
export function onward(instruction: Control, thread: Thread): Thread[] {
  const { owed, spare, idle } = thread;
  if (instruction.kind === "fork") {
    return instruction.targets.map((at) => ({ at, owed, spare, idle }));
  }
  const at = instruction.next;
  if (instruction.kind === "enter") {
    const { least, most } = instruction;
    return [{ at, owed: [...owed, least], spare: [...spare, most - least], idle }];
  }
  const [owes, spares] = [owed.at(-1) as number, spare.at(-1) as number];
  if (instruction.kind === "again") {
    if (owes) return [{ at, owed: owed.with(-1, owes - 1), spare, idle }];
    return idle ? [] : [{ at, owed, spare: spare.with(-1, spares - 1), idle }];
  }
  if (owes) return [{ at: instruction.body, owed, spare, idle }];
  const leave = [{ at, owed: owed.slice(0, -1), spare: spare.slice(0, -1), idle }];
  const stay = spares ? [{ at: instruction.body, owed, spare, idle: true }] : [];
  return instruction.lazy ? [...leave, ...stay] : [...stay, ...leave];
}
