/** Has the World do a frame's work, within the frame's deadline. */

import type { Event } from "../protocol/events.ts";
import { TooCostly, type Work } from "../values/work.ts";
import { halt, Stop } from "./endings.ts";
import type { Frame } from "./frame.ts";

/**
 * The work's value, or the stop that cut it short.
 *
 * A replay skips the work that a deadline has stopped. So work must add nothing to a ledger, and
 * its events wait until it is done.
 */
export async function compute<Value>(frame: Frame, work: Work<Value>): Promise<Value | Stop> {
  const values: Value[] = [];
  const events: Event[] = [];
  const { emit } = frame;
  frame.emit = (event) => events.push(event);
  try {
    const interruption = await frame.run.world.compute(
      frame.nextPlace(),
      frame.deadline,
      keeping(work, values),
    );
    if (interruption) return halt(interruption, frame.wording) as Stop;
  } catch (error) {
    if (!(error instanceof TooCostly)) throw error;
    return new Stop("budget_exceeded", error.code, error.message, 0);
  } finally {
    frame.emit = emit;
  }
  for (const event of events) emit(event);
  return values[0] as Value;
}

/** It is not nested in `compute`, since V8 makes a new class for each generator function. */
function* keeping<Value>(work: Work<Value>, values: Value[]): Work<void> {
  values.push(yield* work);
}
