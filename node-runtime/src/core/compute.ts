/** Has the World do a frame's work, within the frame's deadline. */

import { TooCostly, type Work } from "../values/work.ts";
import { halt, Stop } from "./endings.ts";
import type { Frame } from "./frame.ts";

/**
 * The work's value, or the stop that cut it short.
 *
 * Work must add nothing to a ledger: a replay skips the work that a deadline has stopped.
 */
export async function compute<Value>(frame: Frame, work: Work<Value>): Promise<Value | Stop> {
  const values: Value[] = [];

  function* keeping(): Work<void> {
    values.push(yield* work);
  }

  try {
    const interruption = await frame.run.world.compute(
      frame.nextPlace(),
      frame.deadline,
      keeping(),
    );
    return interruption ? (halt(interruption, frame.wording) as Stop) : (values[0] as Value);
  } catch (error) {
    if (!(error instanceof TooCostly)) throw error;
    return new Stop("budget_exceeded", error.code, error.message, 0);
  }
}
