/** Graphs, the kinds of node, and the table of what each kind does. */

import type { Json } from "./json.ts";
import type { Condition, PathTemplate, Template, ValueTemplate } from "./templates.ts";

/** A link into a node. It is taken when `source` ran, and left by `port` if that is given. */
export type Edge = { source: string; port: string | null };

/**
 * What every node has. A node runs when all of its incoming `edges` are taken.
 *
 * The scope of its templates has `input`, `run` and the value of each node that ran.
 */
export type NodeContract = { name: string; edges: Edge[] };

/** A node that calls a tool. `on_error` replaces the result of a call that fails. */
export type CallingNode = NodeContract & {
  tool: string;
  arguments: Template;
  on_error: Template | null;
};

export type ToolNode = CallingNode & { kind: "tool" };

/** Makes a pass for each item of a list. The scope also has `item` and `index`. */
export type EachLoop = { kind: "each"; over: PathTemplate; concurrency: number };

/** Makes passes until `until` holds. The scope also has `index`, and `last` after a pass. */
export type RepeatLoop = { kind: "repeat"; until: Condition; max: number };

export type Loop = EachLoop | RepeatLoop;

/** Calls its tool for each item of a list. */
export type EachNode = CallingNode & EachLoop;

/** Calls its tool until a condition holds. */
export type RepeatNode = CallingNode & RepeatLoop;

/**
 * Runs the nodes of `graph`, once or in a loop. They also see the nodes outside the block.
 *
 * `on_error` replaces the output of a pass in which a node fails.
 */
export type BlockNode = NodeContract & {
  kind: "block";
  loop: Loop | null;
  graph: Graph;
  on_error: Template | null;
};

/** Leaves by the first port whose condition holds. Its value is that port's name. */
export type RouteNode = NodeContract & { kind: "route"; ports: [string, Condition][] };

export type ValueNode = NodeContract & { kind: "value"; value: Template };

/** Has the value of the first of `choices` that ran, and is skipped when none did. */
export type FirstNode = NodeContract & { kind: "first"; choices: string[] };

/** A new value for a member of the state, which must match `schema`. */
export type Assignment = { name: string; value: Template; schema: Json };

/** Changes the state. Its value is an object with the members that it changed. */
export type SetNode = NodeContract & { kind: "set"; assignments: Assignment[] };

export type Node =
  ToolNode | EachNode | RepeatNode | BlockNode | RouteNode | ValueNode | FirstNode | SetNode;

/** Nodes that run one after another, by their index. `after` has the chains to wait for. */
export type Chain = { nodes: number[]; after: number[] };

/** A graph's nodes in chains, of which up to `concurrency` run side by side. */
export type Schedule = { concurrency: number; chains: Chain[] };

/** One member of `run.state`. A stored value that misses `schema` gives way to `default`. */
export type StateMember = { name: string; schema: Json; default: ValueTemplate | null };

/**
 * A workflow or a block of fixed nodes. Without a `schedule`, they run in their order here.
 *
 * With `history_turns`, a run recalls that many turns, and stores its own with the `state`.
 */
export type Graph = {
  nodes: Node[];
  output: Template;
  schedule?: Schedule;
  history_turns?: number;
  state?: StateMember[];
};

/** What a node does. Code that treats nodes differently asks this, or covers every kind. */
export type NodeTraits = {
  /** The node itself, if it calls a tool. */
  call?: CallingNode;
  /** The node itself, if it runs a block. */
  block?: BlockNode;
  /** How it repeats that call or block. */
  loop?: Loop;
  /** The ports by which it may leave. */
  ports?: string[];
  /** Nodes of which at least one must have run, beside the sources of its edges. */
  choices?: string[];
  /** What it changes in the state. */
  assignments?: Assignment[];
  /** The value that it builds. */
  value?: Template;
};

/** The table of traits. A kind without a row here fails the type check. */
export function nodeTraits(node: Node): NodeTraits {
  switch (node.kind) {
    case "tool":
      return { call: node };
    case "each":
    case "repeat":
      return { call: node, loop: node };
    case "block":
      return { block: node, loop: node.loop ?? undefined };
    case "route":
      return { ports: node.ports.map(([name]) => name) };
    case "value":
      return { value: node.value };
    case "first":
      return { choices: node.choices };
    case "set":
      return { assignments: node.assignments };
  }
}
