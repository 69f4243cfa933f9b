/** The `workflow` kind of tool: another workflow, with its own tools, context and judge. */

import type { ToolStatus } from "../../protocol/result.ts";
import type { WorkflowCall } from "../../spec/index.ts";
import { valueAt } from "../../values/fields.ts";
import type { Json } from "../../values/json.ts";
import { Answer, type Stop } from "../endings.ts";
import type { Frame } from "../frame.ts";
import { type Outcome, tellsUnknown } from "./outcome.ts";

const BLOCKING = ["policy_blocked", "approval_required"];

export async function callWorkflow(
  frame: Frame,
  name: string,
  call: WorkflowCall,
  args: Json,
): Promise<Outcome> {
  const child = frame.subWorkflow(name, call.workflow);
  const ending = await frame.run.runWorkflow(child, valueAt(args, "input"));
  frame.ledger.absorb(child.ledger);
  if (ending instanceof Answer) {
    return { status: "ok", value: ending.value, artifacts: child.artifacts };
  }
  const facts = { reason: ending.reason, cause: ending.message };
  const ended = status(child, ending);
  let message = frame.wording.say("tool.workflow_stopped", facts);
  if (child.ledger.written.size > 0 && frame.run.snapshot.revision >= 2) {
    const names = [...child.ledger.written].join(", ");
    message = frame.wording.say("tool.partly_done", { names, cause: message });
  }
  if (tellsUnknown(frame, ended)) {
    message = frame.wording.say("tool.outcome_unknown", { cause: message });
  }
  const stop = ending.depth < child.depth ? ending : null;
  return { status: ended, value: null, message, stop, uncut: ending.uncut };
}

function status(child: Frame, stop: Stop): ToolStatus {
  if ([...child.ledger.unsettled.values()].some(Boolean)) return "unknown";
  return BLOCKING.includes(stop.reason) ? "blocked" : "error";
}
