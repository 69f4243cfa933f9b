/**
 * Counts a call's time as its share of the processor, so that load cannot slow it into its limit.
 *
 * Node cannot tell one thread's time, so the calls that are running divide the process's among them.
 */

import { shield, TimeoutError } from "../http/waiting.ts";

const TICK_SECONDS = 0.02;

let running = 0;

/** Gives up on `work` with `TimeoutError` when it has had `seconds` of the processor. */
export async function withinShare<T>(
  seconds: number,
  signal: AbortSignal,
  work: Promise<T>,
): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const limit = new Promise<never>((_, reject) => {
    let left = seconds;
    let before = times();
    timer = setInterval(() => {
      const now = times();
      // The application's own threads are in the process's time too.
      left -= Math.min(now.wall - before.wall, (now.processor - before.processor) / running);
      before = now;
      if (left <= 0) reject(new TimeoutError());
    }, TICK_SECONDS * 1000);
  });
  running += 1;
  try {
    return await shield(Promise.race([work, limit]), signal);
  } finally {
    clearInterval(timer);
    running -= 1;
  }
}

function times(): { wall: number; processor: number } {
  const { user, system } = process.cpuUsage();
  return { wall: performance.now() / 1000, processor: (user + system) / 1e6 };
}
