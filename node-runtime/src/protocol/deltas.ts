/** The answer while it is written. Nothing in a run depends on it. */

import type { Listener } from "./events.ts";

/**
 * Emits `text_delta` and `text_reset`, and knows what the listener has been shown.
 *
 * The events pass no frame, since a branch's own are held back until the branch has ended.
 */
export class Deltas {
  readonly #emit: Listener;
  #shown = "";

  constructor(emit: Listener) {
    this.#emit = emit;
  }

  add(text: string): void {
    if (!text) return;
    this.#shown += text;
    this.#emit({ type: "text_delta", text });
  }

  reset(): void {
    if (!this.#shown) return;
    this.#shown = "";
    this.#emit({ type: "text_reset" });
  }

  /** Makes the deltas since the last reset add up to `text`. */
  settle(text: string): void {
    if (!text.startsWith(this.#shown)) this.reset();
    this.add(text.slice(this.#shown.length));
  }
}
