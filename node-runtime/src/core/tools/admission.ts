/** Which calls of a batch may run. All is settled, in call order, before the first one starts. */

import type { ApprovalEffect, ApprovalReply, Fault } from "../../protocol/effects.ts";
import { type Guard, type Tool, toolTraits } from "../../spec/index.ts";
import { valueAt } from "../../values/fields.ts";
import { canonical, type Json } from "../../values/json.ts";
import { schemaErrors } from "../../values/schema.ts";
import { spendToolCalls } from "../budget.ts";
import { halt, Stop } from "../endings.ts";
import type { Call, Frame } from "../frame.ts";
import { announce, covers, denyingGuard, redacted } from "../guards.ts";
import type { Outcome } from "./outcome.ts";

/** A call that will not run, with its outcome. */
export type Refusal = { name: string; outcome: Outcome };

/**
 * A call that may run, with its step and its arguments after redaction.
 *
 * `repeats` is the step of the same call, made earlier with an unknown outcome.
 */
export type Admitted = { call: Call; args: Json; step: string; repeats?: string | null };

export type Admission = Admitted | Refusal;

/**
 * Admits or refuses each call.
 *
 * A person is asked last, and so never about a call that could not run anyway.
 */
export async function admit(frame: Frame, calls: (Call | Refusal)[]): Promise<Admission[] | Stop> {
  const checked = calls.map((call) =>
    "outcome" in call ? call : (checkRules(frame, call) ?? call),
  );
  const stop = spendToolCalls(frame, checked.filter((call) => "tool" in call).length);
  if (stop) return stop;
  const admissions: Admission[] = [];
  for (const call of checked) {
    const admission = "outcome" in call ? call : await seekApproval(frame, call);
    if (admission instanceof Stop) return admission;
    admissions.push(admission);
  }
  return admissions;
}

function checkRules(frame: Frame, call: Call): Refusal | null {
  if (denyingGuard(frame, "tool_args", call.args, call)) {
    return blocked(call, frame.wording.say("guard.tool_args"));
  }
  const errors = schemaErrors(call.tool.input_schema, call.args);
  if (errors.length > 0) {
    const text = frame.wording.schemaErrors(errors);
    const message = frame.wording.say("tool.arguments_invalid", { errors: text });
    return { name: call.tool.name, outcome: { status: "invalid", value: null, message } };
  }
  for (const guard of covering(frame, call)) {
    const reason = whyBlocked(frame, guard, call);
    if (reason) {
      announce(frame, frame, guard);
      return blocked(call, reason);
    }
  }
  count(frame, call, 1);
  return null;
}

/** Redacts the arguments, asks a person if a guard says so, and gives the call its step. */
async function seekApproval(frame: Frame, call: Call): Promise<Admission | Stop> {
  const name = call.tool.name;
  const args = redacted(frame, "tool_args", call.args, call);
  if (calleeDenies(frame, call.tool, args)) {
    count(frame, call, -1);
    return blocked(call, frame.wording.say("guard.tool_args"));
  }
  const asking = covering(frame, call).filter((guard) => guard.kind === "approve");
  for (const guard of asking) announce(frame, frame, guard);
  if (asking.length > 0) {
    const request = { tool: frame.qualified(name), args };
    const effect: ApprovalEffect = { kind: "approval", step: frame.nextStep("approval"), request };
    const reply = (await frame.run.world.perform(effect)) as ApprovalReply | Fault;
    if ("fault" in reply) return halt(reply, frame.wording) as Stop;
    if (!reply.approved) {
      count(frame, call, -1);
      return blocked(call, frame.wording.say("guard.approve"));
    }
  }
  return { call, args, step: frame.nextStep(`tool.${name}`) };
}

/** A sub-workflow's guards read its input now, before an event or a question shows it. */
function calleeDenies(frame: Frame, tool: Tool, args: Json): boolean {
  const key = toolTraits(tool).workflow;
  if (key === undefined) return false;
  const callee = frame.subWorkflow(tool.name, key);
  return denyingGuard(callee, "input", valueAt(args, "input")) !== null;
}

function covering(frame: Frame, call: Call): Guard[] {
  return frame.workflow.guards.filter((guard) => covers(frame, guard, call));
}

function whyBlocked(frame: Frame, guard: Guard, call: Call): string | null {
  if (guard.kind === "only_after") {
    const names = guard.tools.filter((name) => !frame.hasSucceeded(name)).join(", ");
    return names ? frame.wording.say("guard.only_after", { names }) : null;
  }
  if (guard.kind === "max_calls" || guard.kind === "max_repeats") {
    const isSpent = frame.tally(tallyKey(guard, call)) >= guard.limit;
    return isSpent ? frame.wording.say(`guard.${guard.kind}`, { limit: guard.limit }) : null;
  }
  return null;
}

function count(frame: Frame, call: Call, change: number): void {
  for (const guard of covering(frame, call)) {
    if (guard.kind === "max_calls" || guard.kind === "max_repeats") {
      frame.count(tallyKey(guard, call), change);
    }
  }
}

function tallyKey(guard: Guard, call: Call): string {
  const args = guard.kind === "max_repeats" ? call.args : null;
  return canonical([guard.name, call.tool.name, args]);
}

function blocked(call: Call, message: string): Refusal {
  return { name: call.tool.name, outcome: { status: "blocked", value: null, message } };
}
