/** Node's `asyncio.Semaphore`: a number of places, first come, first served. */

import { shield } from "./http/waiting.ts";

export class Semaphore {
  // The first of these calls have a place, and each of the others has a function to wake it.
  readonly #queue: (() => void)[] = [];
  readonly #width: number;

  constructor(width: number) {
    this.#width = width;
  }

  /** `signal` ends the wait for a place. `work` may release its place before it ends. */
  async hold<T>(
    signal: AbortSignal | undefined,
    work: (release: () => void) => Promise<T>,
  ): Promise<T> {
    let wake = () => {};
    const turn = new Promise<void>((resolve) => {
      wake = resolve;
    });
    const release = () => {
      const position = this.#queue.indexOf(wake);
      if (position !== -1) this.#queue.splice(position, 1);
      this.#queue[this.#width - 1]?.();
    };
    if (this.#queue.push(wake) <= this.#width) wake();
    try {
      await (signal ? shield(turn, signal) : turn);
      return await work(release);
    } finally {
      release();
    }
  }
}
