/** Does a run's work in short turns, so that it holds up no other run and can be stopped. */

import { setImmediate, setTimeout } from "node:timers/promises";
import { type Deadline, type Fault, fault } from "../protocol/effects.ts";
import type { Work } from "../values/work.ts";

// In seconds: what a run may compute after an effect before it must queue, and then in each turn.
const FIRST_TURN = 0.005;
const TURN = 0.00025;
// If the event loop took longer than this to go round, it has other things to do, and gets a rest.
const BUSY = 0.00005;
const REST = 0.001;
// Work is stopped only this long after a deadline or a cancel. So work of an ordinary size ends,
// and both engines stop at the same effect whatever their speed.
const GRACE = 0.25;

// All runs queue for their turns, so many cost the others as much as one.
let queue = Promise.resolve();

/** Paces one run. `elapsed` is the clock of its deadlines. */
export class Pacer {
  readonly #elapsed: () => number;
  readonly #cancel: AbortSignal | undefined;
  #cancelledAt: number | null = null;
  #allowance = FIRST_TURN;

  constructor(elapsed: () => number, cancel: AbortSignal | undefined) {
    this.#elapsed = elapsed;
    this.#cancel = cancel;
  }

  /** Does the work, or gives the fault that stopped it. It can then be carried on. */
  async compute(work: Work<void>, deadline: Deadline | null): Promise<Fault | null> {
    do {
      if (this.#allowance <= 0) {
        await waitForTurn();
        this.#allowance = TURN;
        const interruption = this.#interruption(deadline);
        if (interruption) return interruption;
      }
    } while (!this.#advance(work));
    return null;
  }

  /** Tells that the run has waited for something outside. */
  noteRest(): void {
    this.#allowance = FIRST_TURN;
  }

  /** Works until the allowance is used up, and tells whether the work is done. */
  #advance(work: Work<void>): boolean {
    const until = process.uptime() + this.#allowance;
    let next = work.next();
    while (!next.done && process.uptime() < until) next = work.next();
    this.#allowance = until - process.uptime();
    return next.done === true;
  }

  #interruption(deadline: Deadline | null): Fault | null {
    if (this.#cancel?.aborted) this.#cancelledAt ??= process.uptime();
    if (this.#cancelledAt !== null && process.uptime() > this.#cancelledAt + GRACE) {
      return fault("cancelled");
    }
    if (deadline !== null && this.#elapsed() > deadline.at + GRACE) {
      return fault("deadline", { seconds: deadline.seconds, depth: deadline.depth });
    }
    return null;
  }
}

/** Does work that is part of an effect. Aborting the effect drops it. */
export async function inTurns<Value>(work: Work<Value>, signal?: AbortSignal): Promise<Value> {
  let until = process.uptime() + FIRST_TURN;
  for (;;) {
    const next = work.next();
    if (next.done) return next.value;
    if (process.uptime() >= until) {
      await waitForTurn();
      signal?.throwIfAborted();
      until = process.uptime() + TURN;
    }
  }
}

function waitForTurn(): Promise<void> {
  queue = queue.then(async () => {
    // The first round ends the turn before this one, and the second shows what else there is.
    await setImmediate();
    const started = process.uptime();
    await setImmediate();
    if (process.uptime() - started > BUSY) await setTimeout(REST * 1000);
  });
  return queue;
}
