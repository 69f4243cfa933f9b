/**
 * Decides when a call of code may start.
 *
 * A run has no more calls going than there are cores, since more would only cost memory. All runs
 * together have as many places, which keeps the threads of a burst few.
 * A call that takes long gives up that shared place and goes on, so that it holds up no other run.
 */

import { availableParallelism } from "node:os";
import { Semaphore } from "../semaphore.ts";

const WIDTH = Math.min(availableParallelism(), 8);
const LONG_SECONDS = 0.1;

export class Places {
  readonly #shared = new Semaphore(WIDTH);
  readonly #byRun = new WeakMap<object, Semaphore>();

  /** `work` says when its code begins, since the start of a thread does not make a call long. */
  hold<T>(run: object, signal: AbortSignal, work: (begin: () => void) => Promise<T>): Promise<T> {
    const own = this.#byRun.get(run) ?? new Semaphore(WIDTH);
    this.#byRun.set(run, own);
    return own.hold(signal, () =>
      this.#shared.hold(signal, (release) => {
        let timer: NodeJS.Timeout | undefined;
        const begin = () => {
          timer = setTimeout(release, LONG_SECONDS * 1000);
        };
        return work(begin).finally(() => clearTimeout(timer));
      }),
    );
  }
}
