/** The `workflow` kind of tool: another workflow, with its own tools, context and judge. */

import { Answer } from "../harness/endings.ts";
import { Frame, type Site } from "../harness/frame.ts";
import { runWorkflow } from "../harness/loop.ts";
import { valueAt } from "../providers/fields.ts";
import type { Workflow, WorkflowCall } from "../spec/index.ts";
import type { Json } from "../values/json.ts";
import type { Outcome } from "./outcome.ts";

const BLOCKING = ["policy_blocked", "approval_required"];

export async function callWorkflow(site: Site, call: WorkflowCall, args: Json): Promise<Outcome> {
  const run = site.frame.run;
  const workflow = run.snapshot.spec.workflows[call.workflow] as Workflow;
  const child = new Frame(run, workflow, site.emit, site);
  const ending = await runWorkflow(child, valueAt(args, "input"));
  if (ending instanceof Answer) {
    return { status: "ok", value: ending.value, ledger: child.ledger, artifacts: child.artifacts };
  }
  const facts = { reason: ending.reason, cause: ending.message };
  const message = run.wording.say("tool.workflow_stopped", facts);
  const stop = ending.depth < child.depth ? ending : null;
  const status = BLOCKING.includes(ending.reason) ? "blocked" : "error";
  return { status, value: null, message, stop, ledger: child.ledger };
}
