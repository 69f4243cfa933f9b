/** What a graph has done so far, and so which of its nodes may run. */

import type { DialogueSoFar } from "../../core/frame.ts";
import { type Edge, type Node, type NodeContract, nodeTraits } from "../../spec/index.ts";
import type { Json, JsonObject } from "../../values/json.ts";
import type { Absent, Scope } from "../../values/template.ts";

/**
 * The nodes that have run in a graph, or in one pass of a block, with their values and ports.
 *
 * Nodes that run side by side share it. The schedule keeps each from reading what another writes.
 */
export class Progress {
  readonly scope: Scope;
  readonly soFar: DialogueSoFar;
  readonly ports: Map<string, string | null>;
  state: JsonObject | null;
  readonly #outer: Progress | null;
  readonly #block: string;

  constructor(scope: Scope, soFar: DialogueSoFar, outer: Progress | null = null, block = "") {
    this.scope = { ...scope };
    this.soFar = soFar;
    this.ports = new Map(outer?.ports);
    this.state = outer?.state ?? null;
    this.#outer = outer;
    this.#block = block;
  }

  /** The progress of a new pass of the block. */
  inside(block: Node, scope: Scope): Progress {
    return new Progress(scope, this.soFar, this, this.nameOf(block));
  }

  /** A node's name as events and messages give it: after those of the blocks around it. */
  nameOf(node: NodeContract): string {
    return this.#block ? `${this.#block}/${node.name}` : node.name;
  }

  /** Whether the node is to run. Ask when all that it waits for have run or been skipped. */
  reaches(node: Node): boolean {
    const { choices } = nodeTraits(node);
    if (choices && !choices.some((name) => this.ports.has(name))) return false;
    return node.edges.every((edge) => this.#isTaken(edge));
  }

  record(node: Node, value: Json | Absent): void {
    this.ports.set(node.name, nodeTraits(node).ports ? (value as string) : null);
    if (value !== undefined) this.scope[node.name] = value;
  }

  /**
   * Passes only the changes outwards, where a chain beside this pass may have made others.
   *
   * `run` is replaced and not changed, since a node's value may be the old one.
   */
  changeState(changes: JsonObject): void {
    this.state = { ...this.state, ...changes };
    this.scope.run = { ...(this.scope.run as JsonObject), state: this.state };
    this.#outer?.changeState(changes);
  }

  #isTaken(edge: Edge): boolean {
    return this.ports.has(edge.source) && [null, this.ports.get(edge.source)].includes(edge.port);
  }
}
