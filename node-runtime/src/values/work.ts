/**
 * Work: a computation that can be paused, because its input may be large.
 *
 * It is a generator that yields after each short stretch. Whoever drives it may then let other runs
 * go on, or drop it. A function that gives work is named in -ing, and its twin without does it at
 * once.
 */

export type Work<Value> = Generator<undefined, Value, undefined>;

/** Work has used up its bound. The message names the cause and the fix. */
export class TooCostly extends Error {}

/** Does all of the work without a pause. */
export function finish<Value>(work: Work<Value>): Value {
  let next = work.next();
  while (!next.done) next = work.next();
  return next.value;
}
