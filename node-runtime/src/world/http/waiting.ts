/** Ending a wait with a timer or a signal, which asyncio does for the other engine. */

import { setMaxListeners } from "node:events";

const LONGEST_TIMER = 2 ** 31 - 1;

export class TimeoutError extends Error {}

/** Node's `asyncio.timeout`: aborts `work` after `seconds` or with `outer`. Leaves no timer. */
export async function within<T>(
  seconds: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  outer?.throwIfAborted();
  const controller = new AbortController();
  // Every redirect and token request of an attempt listens, and Node warns from the eleventh on.
  // With a limit of 0, which means the same, undici's `fetch` refuses the signal on Node 20.
  setMaxListeners(Infinity, controller.signal);
  const abort = () => controller.abort();
  const timer = setTimeout(abort, Math.min(Math.ceil(seconds * 1000), LONGEST_TIMER));
  outer?.addEventListener("abort", abort);
  try {
    return await work(controller.signal);
  } catch (error) {
    outer?.throwIfAborted();
    throw controller.signal.aborted ? new TimeoutError() : error;
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener("abort", abort);
  }
}

/** Node's `asyncio.shield`: the wait ends with `signal`, and the work goes on. */
export function shield<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
