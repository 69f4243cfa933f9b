/** A run's events as the progress notifications of an MCP call. */

import type { Event } from "../../protocol/events.ts";
import { Backlog } from "../../world/outlet.ts";
import { describe } from "../base/narration.ts";

/** A notification's parameters, but for the token. */
type Notification = { progress: number; message: string; _meta?: Record<string, Event> };

export type SendProgress = (told: Notification) => Promise<void>;

/** Under this key of `_meta`, a notification has the `text_delta` or `text_reset` that it tells. */
const EVENT_KEY = "twincast/event";

// Half of the ten seconds promised, so that a busy process still keeps the promise.
const HEARTBEAT_SECONDS = 5;

/** Reports each event in order, and repeats the last status while nothing happens. */
export class Progress {
  readonly #report: SendProgress;
  readonly #backlog = new Backlog();
  #taking: Promise<Event[]> | null = null;
  #count = 0;
  #status = "running";
  readonly #sending: Promise<void>;

  constructor(report: SendProgress) {
    this.#report = report;
    // A client that has gone cannot be told, and the run is no worse for it.
    this.#sending = this.#send().catch(() => {});
  }

  note(event: Event): void {
    if (event.type === "text_delta" || describe(event)) this.#backlog.put(event);
  }

  async finish(): Promise<void> {
    this.#backlog.end();
    await this.#sending;
  }

  async #send(): Promise<void> {
    try {
      for (;;) {
        const events = await this.#nextEvents();
        if (events?.length === 0) return;
        for (const event of events ?? [null]) await this.#report(this.#notification(event));
      }
    } finally {
      this.#backlog.abandon();
    }
  }

  /** Null when it is time for a heartbeat. */
  async #nextEvents(): Promise<Event[] | null> {
    let timer: NodeJS.Timeout | undefined;
    const heartbeat = new Promise<null>((resolve) => {
      timer = setTimeout(resolve, HEARTBEAT_SECONDS * 1000, null);
    });
    // A wait that a heartbeat has interrupted is still the one that gets the next events.
    this.#taking ??= this.#backlog.take();
    const events = await Promise.race([this.#taking, heartbeat]);
    clearTimeout(timer);
    if (events !== null) this.#taking = null;
    return events;
  }

  #notification(event: Event | null): Notification {
    const progress = ++this.#count;
    if (event?.type === "text_delta") {
      return { progress, message: event.text, _meta: { [EVENT_KEY]: event } };
    }
    this.#status = (event && describe(event)) || this.#status;
    const told = { progress, message: this.#status };
    return event?.type === "text_reset" ? { ...told, _meta: { [EVENT_KEY]: event } } : told;
  }
}
