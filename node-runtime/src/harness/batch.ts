/**
 * Runs tool calls that were asked for together, so that timing never decides.
 *
 * Every call is admitted or refused, and given its position, before the first one starts.
 */

import type { Tool } from "../spec.ts";
import type { Outcome } from "../tools/outcome.ts";
import { callTool } from "../tools/registry.ts";
import type { Json } from "../values/json.ts";
import { schemaErrors } from "../values/schema.ts";
import type { Stop } from "./endings.ts";
import type { Frame } from "./frame.ts";
import { spendToolCalls } from "./policy.ts";

export type Call = { tool: Tool; args: Json };

export type Refusal = { name: string; outcome: Outcome };

type Admitted = { tool: Tool; args: Json; step: string };

/** Neighbouring read-only calls run together. Any other call runs alone. */
export async function runBatch(frame: Frame, calls: (Call | Refusal)[]): Promise<Outcome[] | Stop> {
  const entries = calls.map((call) => ("outcome" in call ? call : admit(frame, call)));
  const overspent = spendToolCalls(frame, entries.filter((entry) => "step" in entry).length);
  if (overspent) return overspent;
  const outcomes: Outcome[] = [];
  for (const group of groups(entries)) {
    const finished = await Promise.all(group.map((entry) => perform(frame, entry)));
    for (const [index, entry] of group.entries()) record(frame, entry, finished[index] as Outcome);
    const stop = finished.find((outcome) => outcome.stop)?.stop;
    if (stop) return stop;
    for (const outcome of finished) outcomes.push(outcome);
  }
  return outcomes;
}

function admit(frame: Frame, call: Call): Admitted | Refusal {
  const name = call.tool.name;
  const errors = schemaErrors(call.tool.input_schema, call.args);
  if (errors.length > 0) {
    const text = frame.wording.schemaErrors(errors);
    const message = frame.wording.say("tool.arguments_invalid", { errors: text });
    return { name, outcome: { status: "invalid", value: null, message } };
  }
  return { ...call, step: frame.nextStep(`tool.${name}`) };
}

function groups(entries: (Admitted | Refusal)[]): (Admitted | Refusal)[][] {
  const grouped: (Admitted | Refusal)[][] = [];
  let afterReader = false;
  for (const entry of entries) {
    const reader = "outcome" in entry || entry.tool.read_only;
    if (reader && afterReader) grouped.at(-1)?.push(entry);
    else grouped.push([entry]);
    afterReader = reader;
  }
  return grouped;
}

async function perform(frame: Frame, entry: Admitted | Refusal): Promise<Outcome> {
  if ("outcome" in entry) return entry.outcome;
  frame.emit({ type: "tool_call", name: entry.tool.name, args: entry.args });
  return callTool(frame, entry.step, entry.tool, entry.args);
}

function record(frame: Frame, entry: Admitted | Refusal, outcome: Outcome): void {
  const name = "outcome" in entry ? entry.name : entry.tool.name;
  frame.ledger.toolsUsed.push({ name, status: outcome.status });
  frame.emit({ type: "tool_result", name, status: outcome.status });
  if (outcome.status === "ok") frame.evidence.push({ tool: name, value: outcome.value });
}
