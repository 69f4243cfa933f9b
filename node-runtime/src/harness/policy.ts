/** The policy stage: may the run spend more? */

import type { Stop } from "./endings.ts";
import type { Frame } from "./frame.ts";

export function checkPolicy(frame: Frame): Stop | null {
  frame.enter("policy");
  const limit = frame.workflow.limits.iterations;
  if (limit !== null && frame.iterations >= limit) {
    return frame.stop("max_iterations", "iterations", { limit });
  }
  return null;
}

/** A batch that does not fit is not started at all. */
export function spendToolCalls(frame: Frame, count: number): Stop | null {
  const limit = frame.workflow.limits.tool_calls;
  if (limit !== null && frame.ledger.toolCalls + count > limit) {
    return frame.stop("budget_exceeded", "tool_calls", { limit });
  }
  frame.ledger.toolCalls += count;
  return null;
}
