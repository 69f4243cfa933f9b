/** Records each effect under its position in the run. The core sees exactly what is recorded. */

import { digest, type Json } from "../values/json.ts";
import { type Effect, fault, type Reply, type World } from "./effects.ts";

export const FORMAT = 1;

export type Opening = {
  type: "run";
  format: number;
  spec_digest: string;
  run_id: string;
  input: Json;
  session: string | null;
  caller: string | null;
};

/** Stands before a write is sent, so that a crash cannot hide that it may have happened. */
export type Intent = { type: "intent"; step: string; kind: string; request: Json };

export type Entry = { type: "effect"; step: string; kind: string; request: Json; reply: Reply };

export type Closing = { type: "end"; stop_reason: string; trace_digest: string };

export type JournalRecord = Opening | Intent | Entry | Closing;

export interface Sink {
  /** False when the record could not be stored. A durable one must outlive a power cut. */
  append(record: JournalRecord, durable: boolean): Promise<boolean>;
}

/** A World that passes effects on to another, and keeps them. */
export class Journal implements World {
  readonly opening: Opening;
  readonly #world: World;
  readonly #sink: Sink | null;
  readonly #entries = new Map<string, Entry>();
  #broken = false;

  constructor(opening: Opening, world: World, sink: Sink | null) {
    this.opening = opening;
    this.#world = world;
    this.#sink = sink;
  }

  async perform(effect: Effect): Promise<Reply> {
    const { step, kind, request } = effect;
    const durable = writes(effect);
    if (durable) await this.#store({ type: "intent", step, kind, request }, true);
    if (this.#broken) return fault("journal_unwritable");
    const reply = await this.#world.perform(effect);
    // A cancelled effect has no result: a later run may still perform it.
    if ("fault" in reply && reply.fault === "cancelled") return reply;
    const entry: Entry = { type: "effect", step, kind, request, reply };
    if (!(await this.#store(entry, durable))) return fault("journal_unwritable");
    this.#entries.set(step, entry);
    return reply;
  }

  elapsed(): number {
    return this.#world.elapsed();
  }

  traceDigest(): string {
    return digest([...this.#entries.values()].sort((a, b) => comparePositions(a.step, b.step)));
  }

  async close(stopReason: string, traceDigest: string): Promise<void> {
    await this.#store({ type: "end", stop_reason: stopReason, trace_digest: traceDigest }, false);
  }

  /** After one failure nothing is added, so only the last line can be torn. */
  async #store(record: JournalRecord, durable: boolean): Promise<boolean> {
    if (this.#sink && !this.#broken && !(await this.#sink.append(record, durable))) {
      this.#broken = true;
    }
    return !this.#broken;
  }
}

export function position(step: string): number[] {
  return step.split("/").map((segment) => Number.parseInt(segment, 10));
}

/** The order in which Python compares lists. */
function comparePositions(leftStep: string, rightStep: string): number {
  const [left, right] = [position(leftStep), position(rightStep)];
  for (const [level, sequence] of left.entries()) {
    const difference = sequence - (right[level] ?? 0);
    if (difference !== 0) return difference;
  }
  return left.length - right.length;
}

function writes(effect: Effect): boolean {
  return "writes" in effect && effect.writes;
}
