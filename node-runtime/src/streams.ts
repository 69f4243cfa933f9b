/** A run whose events are read one after another, and that ends when its reader leaves. */

import type { Event, ResultEvent } from "./protocol/events.ts";
import type { Result } from "./protocol/result.ts";
import type { Json } from "./values/json.ts";
import { Backlog } from "./world/outlet.ts";

/** What `stream` yields: each `Event`, and last `{type: "result", result}`. */
export type StreamEvent<Output = Json> = Event | ResultEvent<Output>;

type Start<Output> = (backlog: Backlog, signal: AbortSignal) => Promise<Result<Output>>;

/** `start` begins the run with a backlog for its events and with its own signal. */
export class RunStream<Output> {
  readonly #start: Start<Output>;
  readonly #givenSignal: AbortSignal | undefined;
  readonly #cancel = new AbortController();
  readonly #backlog = new Backlog();
  #run: Promise<Result<Output>> | null = null;
  #hasEnded = false;

  constructor(start: Start<Output>, signal: AbortSignal | undefined) {
    this.#start = start;
    this.#givenSignal = signal;
  }

  /** The next events. There are none after the result. */
  async take(): Promise<StreamEvent<Output>[]> {
    if (this.#run === null) {
      this.#run = this.#carryOut();
      // The reader meets a failure only after the events before it, or never if it leaves.
      this.#run.catch(() => {});
    }
    const events = await this.#backlog.take();
    if (events.length > 0 || this.#hasEnded) return events;
    this.#hasEnded = true;
    return [{ type: "result", result: await this.#run }];
  }

  /** Cancels the run if it has not ended, and waits until it has. */
  async close(): Promise<void> {
    this.#cancel.abort();
    this.#backlog.abandon();
    await Promise.allSettled([this.#run]);
  }

  async #carryOut(): Promise<Result<Output>> {
    const relay = new AbortController();
    try {
      this.#relayCancel(relay.signal);
      return await this.#start(this.#backlog, this.#cancel.signal);
    } finally {
      relay.abort();
      this.#backlog.end();
    }
  }

  #relayCancel(until: AbortSignal): void {
    const given = this.#givenSignal;
    if (given == null) return;
    const cancel = () => this.#cancel.abort();
    if (given.aborted) cancel();
    // Many streams may share one signal, and Node warns of a leak from the eleventh on.
    process.getBuiltinModule("node:events").setMaxListeners(Infinity, given);
    given.addEventListener("abort", cancel);
    until.addEventListener("abort", () => given.removeEventListener("abort", cancel));
  }
}

/** The stream as a generator. The run starts when the first event is asked for. */
export function iterate<Output>(
  stream: RunStream<Output>,
): AsyncGenerator<StreamEvent<Output>, void, undefined> {
  async function* read(): AsyncGenerator<StreamEvent<Output>, void, undefined> {
    try {
      for (let events = await stream.take(); events.length > 0; events = await stream.take()) {
        for (const event of events) yield event;
      }
    } finally {
      await stream.close();
    }
  }

  // A generator holds `return` back until its next event, and a silent model may send none.
  const generator = read();
  const leave = generator.return.bind(generator);
  generator.return = (value) => {
    stream.close();
    return leave(value);
  };
  return generator;
}
