/** Plays the turns of a scenario through `run` and `resume`. It mirrors `scenario.py`. */

import { AsyncLocalStorage } from "node:async_hooks";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { Pipeline, Snapshot, UsageError } from "../../../node-runtime/src/index.ts";
import type { Fault } from "../../../node-runtime/src/protocol/effects.ts";
import type { Result } from "../../../node-runtime/src/protocol/result.ts";
import type { Spec } from "../../../node-runtime/src/spec/index.ts";
import { Failure } from "../../../node-runtime/src/world/failure.ts";
import { HttpClient } from "../../../node-runtime/src/world/http/client.ts";
import { readReply } from "../../../node-runtime/src/world/http/round-trip.ts";
import { InteractiveWorld } from "../../../node-runtime/src/world/interactive.ts";
import { listener, marking, unmarking } from "../../fuzz/host.mjs";
import { replayCode } from "./code.ts";

type Reply = {
  fault: string | null;
  rounds: number;
  status: number;
  headers: Record<string, string>;
  body: string;
};
type Context = { step: string; signal: AbortSignal };
export type Recorded = {
  given: string;
  environ: Record<string, string>;
  env: Record<string, string>;
  functions: string[];
  replies: Record<string, Reply[]>;
  code: Record<string, string>;
  approvals: boolean[];
  faults: Record<string, Fault>;
};

const OWN = /^twincast \w+|after \d+ ms/g;

export async function playScenario(spec: Spec, turns: Recorded[]): Promise<unknown[]> {
  const snapshot = new Snapshot(spec, "digest");
  const state = mkdtempSync(join(tmpdir(), "twincast-state-"));
  try {
    const seen = [];
    for (const turn of turns) seen.push(await new Turn(turn).play(snapshot, state));
    return seen;
  } finally {
    rmSync(state, { recursive: true, force: true });
  }
}

class Turn {
  readonly #turn: Recorded;
  readonly #cancel = new AbortController();
  readonly #seen = {
    events: [],
    deltas: [],
    requests: {} as Record<string, unknown[]>,
    approvals: [] as unknown[],
  };
  readonly #keys = new Map<string, Set<string>>();

  constructor(turn: Recorded) {
    this.#turn = turn;
  }

  async play(snapshot: Snapshot, state: string): Promise<unknown> {
    const environ = { ...this.#turn.environ, TWINCAST_STATE_DIR: state };
    const pipeline = new Pipeline(snapshot, { environ });
    HttpClient.prototype.send = this.#send;
    replayCode(this.#turn.code);
    const [{ faults }, log] = [this.#turn, [] as string[]];
    const undo = [failing(faults), logging(log)];
    let result: Result;
    try {
      result = await this.#run(pipeline);
    } catch (error) {
      if (error instanceof UsageError) return { refused: error.message };
      throw error;
    } finally {
      await pipeline.close();
      for (const each of undo) each();
    }
    const { stop_reason } = result;
    const isInterrupted = stop_reason === "timeout" || stop_reason === "cancelled";
    if (isInterrupted && Object.keys(faults).length === 0) return { stop_reason };
    Reflect.deleteProperty(result.pending ?? {}, "journal");
    const keys = [...this.#keys.values()].map((steps) => [...steps].sort().join(" ")).sort();
    return { ...this.#seen, result, idempotency_keys: keys, log: [...new Set(log)].sort() };
  }

  async #run(pipeline: Pipeline): Promise<Result> {
    const [turn, { approvals }] = [this.#turn, this.#seen];
    const given = JSON.parse(turn.given, unmarking);
    const options = {
      env: turn.env,
      tools: Object.fromEntries(turn.functions.map((name) => [name, this.#call.bind(this, name)])),
      on_event: listener(this.#seen),
      signal: this.#cancel.signal,
    };
    let result = await pipeline.run(given.input, { ...given.options, ...options });
    while (result.pending && approvals.length < turn.approvals.length) {
      const [{ tool, args, journal }, approve] = [result.pending, turn.approvals[approvals.length]];
      approvals.push([tool, args]);
      Object.assign(this.#seen, { events: [], deltas: [] });
      result = await pipeline.resume(journal, { approve, ...options });
    }
    return result;
  }

  readonly #send: HttpClient["send"] = async (message, _route, limit, signal) => {
    const { "idempotency-key": key, ...headers } = Object.fromEntries(message.headers);
    const step = headers["twincast-step"];
    if (key) this.#keys.set(key, (this.#keys.get(key) ?? new Set<string>()).add(step));
    if (message.write) message.write.sent = true;
    const body = message.body?.toString("latin1") ?? "";
    const request = [message.method, message.url.target, headers, body];
    const reply = await this.#reply(request, { step, signal });
    if (reply.fault === "reset") throw new Failure("connection_lost");
    const [status, received] = [reply.status, new Map(Object.entries(reply.headers))];
    const read = await readReply(message, status, received, pieces(reply), limit, signal);
    return { status, headers: received, body: read ?? Buffer.alloc(0) };
  };

  async #call(name: string, args: unknown, context: Context): Promise<unknown> {
    const reply = await this.#reply([name, JSON.parse(JSON.stringify(args, marking))], context);
    const told = JSON.parse(reply.body, unmarking);
    if ("error" in told) throw new Error(told.error);
    for (const path of told.bytes as string[][]) {
      const holder = path.slice(0, -1).reduce((outer, key) => outer[key], told);
      const last = path[path.length - 1];
      holder[last] = Buffer.from(holder[last], "base64");
    }
    return told.value;
  }

  async #reply(request: unknown, { step, signal }: Context): Promise<Reply> {
    this.#seen.requests[step] ??= [];
    const attempt = this.#seen.requests[step].push(request) - 1;
    const reply = this.#turn.replies[step]?.[attempt] ?? { fault: "reset", rounds: 0 };
    for (let round = 0; round < reply.rounds; round++) await setImmediate();
    if (reply.fault === "cancel") this.#cancel.abort();
    if (reply.fault === "cancel" || reply.fault === "stall") {
      if (!signal.aborted) await once(signal, "abort");
      signal.throwIfAborted();
    }
    return reply;
  }
}

function failing(faults: Record<string, Fault>): () => void {
  const { perform, compute } = InteractiveWorld.prototype;
  InteractiveWorld.prototype.perform = async function (effect) {
    return faults[effect.step] ?? perform.call(this, effect);
  };
  InteractiveWorld.prototype.compute = async function (place, ...others) {
    return faults[place] ?? compute.call(this, place, ...others);
  };
  return () => Object.assign(InteractiveWorld.prototype, { perform, compute });
}

/** The log's storage is switched off afterwards, or those of all mutants would slow each promise. */
function logging(lines: string[]): () => void {
  const [{ write }, { run }] = [process.stderr, AsyncLocalStorage.prototype];
  const used = new Set<AsyncLocalStorage<unknown>>();
  process.stderr.write = (line: string) => lines.push(line.replace(OWN, "")) > 0;
  AsyncLocalStorage.prototype.run = function (...given: never[]) {
    used.add(this);
    return Reflect.apply(run, this, given);
  };
  return () => {
    [process.stderr.write, AsyncLocalStorage.prototype.run] = [write, run];
    for (const storage of used) storage.disable();
  };
}

async function* pieces(reply: Reply): AsyncGenerator<Buffer> {
  yield Buffer.from(reply.body, "latin1");
  if (reply.fault === "truncate") throw new Failure("connection_lost");
}
