/**
 * Takes a run's events to those who read them, however slowly they read.
 *
 * A reply is never held up for a reader, or a slow one could bring about a timeout. Instead the run
 * waits between effects until the reader has caught up, so what waits is the events of one step.
 */

import type { Event, Listener } from "../protocol/events.ts";
import { length } from "../values/text.ts";

// For a reader that is this far behind, further deltas are joined into longer ones.
const MOST_EVENTS = 16_384;
const JOINED_CHARACTERS = 4096;
const SECONDS_AFTER_CANCEL = 1;

/** Node's `asyncio.Event`. Clear it by setting `isSet`. */
class Flag {
  isSet = false;
  readonly #waiting: (() => void)[] = [];

  set(): void {
    this.isSet = true;
    while (this.#waiting.length > 0) this.#waiting.shift()?.();
  }

  async wait(): Promise<void> {
    if (!this.isSet) await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }
}

/** The events that wait for one asynchronous reader. */
export class Backlog {
  readonly caughtUp = new Flag();
  #events: Event[] = [];
  // Of the last event's text. Measuring that again for each delta would copy it each time.
  #lastLength = 0;
  readonly #arrived = new Flag();
  #isOpen = true;

  put(event: Event): void {
    if (!this.#isOpen) return;
    const last = this.#events.length >= MOST_EVENTS ? this.#events.at(-1) : undefined;
    const added = event.type === "text_delta" ? length(event.text) : 0;
    if (
      last?.type === "text_delta" &&
      event.type === "text_delta" &&
      this.#lastLength < JOINED_CHARACTERS
    ) {
      last.text += event.text;
      this.#lastLength += added;
    } else {
      this.#events.push(event);
      this.#lastLength = added;
    }
    this.caughtUp.isSet = false;
    this.#arrived.set();
  }

  /** Tells that all earlier events are read, and waits for more. There are none at the end. */
  async take(): Promise<Event[]> {
    if (this.#events.length === 0 && this.#isOpen) {
      this.caughtUp.set();
      this.#arrived.isSet = false;
      await this.#arrived.wait();
    }
    return this.#events.splice(0);
  }

  end(): void {
    this.#isOpen = false;
    this.#arrived.set();
  }

  /** The reader has gone, and the run need not wait for it. */
  abandon(): void {
    this.end();
    this.#events = [];
    this.caughtUp.set();
  }
}

/**
 * Gives each event to `on_event` and to a stream's backlog. Their failures change nothing.
 *
 * Once the listener has returned something to await, it is called for one event at a time.
 */
export class Outlet {
  #listener: Listener | null;
  readonly #stream: Backlog | null;
  #late: Backlog | null = null;
  #calling: Promise<void> | null = null;

  constructor(listener: Listener | null = null, stream: Backlog | null = null) {
    this.#listener = listener;
    this.#stream = stream;
  }

  emit(event: Event): void {
    this.#stream?.put(copied(event));
    this.#late?.put(copied(event));
    const pending = this.#listener && !this.#late && this.#call(copied(event));
    if (!pending) return;
    this.#late = new Backlog();
    this.#calling = this.#callInTurn(this.#late, pending);
  }

  isBehind(): boolean {
    return [this.#stream, this.#late].some((backlog) => backlog && !backlog.caughtUp.isSet);
  }

  async catchUp(): Promise<void> {
    for (const backlog of [this.#stream, this.#late]) await backlog?.caughtUp.wait();
  }

  /** Waits until the listener has had every event, but only a moment past a cancel. */
  async finish(cancel?: AbortSignal): Promise<void> {
    if (!this.#late || !this.#calling) return;
    this.#late.end();
    const isOver = new Flag();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const giveUp = () => {
      timer = setTimeout(() => isOver.set(), SECONDS_AFTER_CANCEL * 1000);
    };
    if (cancel?.aborted) giveUp();
    cancel?.addEventListener("abort", giveUp);
    await Promise.race([this.#calling, isOver.wait()]);
    cancel?.removeEventListener("abort", giveUp);
    clearTimeout(timer);
  }

  close(): void {
    this.#listener = null;
    this.#late?.abandon();
  }

  #call(event: Event): PromiseLike<unknown> | null {
    const listener = this.#listener;
    try {
      const returned = listener?.(event) as PromiseLike<unknown> | undefined;
      return typeof returned?.then === "function" ? returned : null;
    } catch (error) {
      process.emitWarning("on_event failed", { detail: String(error) });
      return null;
    }
  }

  async #callInTurn(backlog: Backlog, first: PromiseLike<unknown>): Promise<void> {
    try {
      await settled(first);
      for (let events = await backlog.take(); events.length > 0; events = await backlog.take()) {
        for (const event of events) await settled(this.#call(event));
      }
    } finally {
      backlog.abandon();
    }
  }
}

/** Only a verdict shares a part with the run. A call's arguments are a copy already. */
function copied(event: Event): Event {
  return event.type === "verdict" ? structuredClone(event) : { ...event };
}

async function settled(pending: PromiseLike<unknown> | null): Promise<void> {
  try {
    await pending;
  } catch (error) {
    process.emitWarning("on_event failed", { detail: String(error) });
  }
}
