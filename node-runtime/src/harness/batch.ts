/**
 * Runs tool calls that were asked for together, so that timing never decides.
 *
 * Every call is admitted or refused, and given its position, before the first one starts.
 */

import type { Event, Listener } from "../events.ts";
import type { Tool } from "../spec/index.ts";
import type { Outcome } from "../tools/outcome.ts";
import { callTool } from "../tools/registry.ts";
import type { Json } from "../values/json.ts";
import { schemaErrors } from "../values/schema.ts";
import { Stop } from "./endings.ts";
import type { Frame } from "./frame.ts";
import { spendToolCalls } from "./policy.ts";

export type Call = { tool: Tool; args: Json };

export type Refusal = { name: string; outcome: Outcome };

type Admitted = { tool: Tool; args: Json; step: string };

type Entry = Admitted | Refusal;

/** Neighbouring read-only calls run together. Any other call runs alone. */
export async function runBatch(frame: Frame, calls: (Call | Refusal)[]): Promise<Outcome[] | Stop> {
  const entries = admitAll(frame, calls);
  if (entries instanceof Stop) return entries;
  const outcomes: Outcome[] = [];
  for (const group of groups(entries)) {
    const finished = await runGroup(frame, group);
    if (finished instanceof Stop) return finished;
    for (const outcome of finished) outcomes.push(outcome);
  }
  return outcomes;
}

export async function runTogether(
  frame: Frame,
  calls: (Call | Refusal)[],
): Promise<Outcome[] | Stop> {
  const entries = admitAll(frame, calls);
  return entries instanceof Stop ? entries : runGroup(frame, entries);
}

function admitAll(frame: Frame, calls: (Call | Refusal)[]): Entry[] | Stop {
  const entries = calls.map((call) => ("outcome" in call ? call : admit(frame, call)));
  const count = entries.filter((entry) => "step" in entry).length;
  return spendToolCalls(frame, count) ?? entries;
}

function admit(frame: Frame, call: Call): Entry {
  const name = call.tool.name;
  const errors = schemaErrors(call.tool.input_schema, call.args);
  if (errors.length > 0) {
    const text = frame.wording.schemaErrors(errors);
    const message = frame.wording.say("tool.arguments_invalid", { errors: text });
    return { name, outcome: { status: "invalid", value: null, message } };
  }
  return { ...call, step: frame.nextStep(`tool.${name}`) };
}

function groups(entries: Entry[]): Entry[][] {
  const grouped: Entry[][] = [];
  let afterReader = false;
  for (const entry of entries) {
    const reader = "outcome" in entry || entry.tool.read_only;
    if (reader && afterReader) grouped.at(-1)?.push(entry);
    else grouped.push([entry]);
    afterReader = reader;
  }
  return grouped;
}

async function runGroup(frame: Frame, group: Entry[]): Promise<Outcome[] | Stop> {
  for (const entry of group) {
    if ("step" in entry) {
      frame.emit({ type: "tool_call", name: frame.qualified(entry.tool.name), args: entry.args });
    }
  }
  // The first call's events pass at once. The others' wait their turn, so the order is fixed.
  const held = group.map((): Event[] => []);
  const outcomes = await Promise.all(
    group.map((entry, index) =>
      perform(frame, entry, index === 0 ? frame.emit : (event) => held[index]?.push(event)),
    ),
  );
  for (const [index, entry] of group.entries()) {
    for (const event of held[index] ?? []) frame.emit(event);
    record(frame, entry, outcomes[index] as Outcome);
  }
  const stops = outcomes.flatMap((outcome) => outcome.stop ?? []);
  if (stops.length > 0)
    return stops.reduce((best, stop) => (stop.depth < best.depth ? stop : best));
  // Sub-workflows that ran side by side may have overspent between them.
  return spendToolCalls(frame, 0) ?? outcomes;
}

async function perform(frame: Frame, entry: Entry, emit: Listener): Promise<Outcome> {
  if ("outcome" in entry) return entry.outcome;
  const site = { frame, tool: entry.tool.name, step: entry.step, emit };
  return callTool(site, entry.tool, entry.args);
}

function record(frame: Frame, entry: Entry, outcome: Outcome): void {
  const tool = "outcome" in entry ? entry.name : entry.tool.name;
  const name = frame.qualified(tool);
  frame.ledger.toolsUsed.push({ name, status: outcome.status });
  if (outcome.ledger) frame.ledger.absorb(outcome.ledger);
  frame.emit({ type: "tool_result", name, status: outcome.status });
  if (outcome.status === "ok") frame.evidence.push({ tool, value: outcome.value });
}
