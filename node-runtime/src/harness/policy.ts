/** The policy stage: may the run spend more? */

import type { Stop } from "./endings.ts";
import type { Frame } from "./frame.ts";

export function checkPolicy(frame: Frame): Stop | null {
  frame.enter("policy");
  let below = 0;
  for (const holder of frame.lineage) {
    below += holder.ledger.iterations;
    // An agent counts the calls of its own model. A graph has none, and counts its agents'.
    const spent = holder.workflow.graph ? below : holder.iterations;
    const limit = holder.workflow.limits.iterations;
    if ((holder === frame || holder.workflow.graph) && limit !== null && spent >= limit) {
      return holder.stop("max_iterations", "iterations", { limit });
    }
  }
  return null;
}

/** A batch that does not fit is not started at all. */
export function spendToolCalls(frame: Frame, count: number): Stop | null {
  let spent = count;
  // A sub-workflow's spending reaches its parent's ledger only when all its siblings have ended.
  for (const holder of frame.lineage) {
    spent += holder.ledger.toolCalls;
    const limit = holder.workflow.limits.tool_calls;
    if (limit !== null && spent > limit)
      return holder.stop("budget_exceeded", "tool_calls", { limit });
  }
  frame.ledger.toolCalls += count;
  return null;
}
