/** Runs tool calls that were asked for together, with outcomes that do not depend on timing. */

import { log } from "../../debug.ts";
import { filesIn } from "../../protocol/files.ts";
import { toolTraits } from "../../spec/index.ts";
import { toolSpan } from "../../telemetry.ts";
import { listAt } from "../../values/fields.ts";
import { writingText } from "../../values/template.ts";
import { unescaping } from "../../values/unescaping.ts";
import type { Work } from "../../values/work.ts";
import { checkMerged, spendToolCalls } from "../budget.ts";
import { compute } from "../compute.ts";
import { foremost, Stop } from "../endings.ts";
import type { Call, Frame } from "../frame.ts";
import { denyingGuard, redacted } from "../guards.ts";
import { screenedMessage } from "../messages.ts";
import { type Admission, type Admitted, admit, type Refusal } from "./admission.ts";
import { type Outcome, stopped, withheld } from "./outcome.ts";
import { callTool } from "./registry.ts";
import { claimUnsettled, noteUnsettled } from "./repeats.ts";

/** Runs a model's calls in order: neighbouring read-only ones together, and any other alone. */
export async function runBatch(frame: Frame, calls: (Call | Refusal)[]): Promise<Outcome[] | Stop> {
  const admissions = await admit(frame, calls);
  if (admissions instanceof Stop) return admissions;
  const outcomes: Outcome[] = [];
  for (const group of groups(admissions)) {
    const finished = await runGroup(frame, group);
    if (finished instanceof Stop) return finished;
    for (const outcome of finished) outcomes.push(outcome);
  }
  return outcomes;
}

/** Runs all the calls at once, even those that write. */
export async function runTogether(
  frame: Frame,
  calls: (Call | Refusal)[],
): Promise<Outcome[] | Stop> {
  const admissions = await admit(frame, calls);
  return admissions instanceof Stop ? admissions : runGroup(frame, admissions);
}

function groups(admissions: Admission[]): Admission[][] {
  const grouped: Admission[][] = [];
  let afterReader = false;
  for (const admission of admissions) {
    const reader = "outcome" in admission || admission.call.tool.read_only;
    if (reader && afterReader) grouped.at(-1)?.push(admission);
    else grouped.push([admission]);
    afterReader = reader;
  }
  return grouped;
}

async function runGroup(frame: Frame, admissions: Admission[]): Promise<Outcome[] | Stop> {
  const group = admissions.map((each) => ("step" in each ? begin(frame, each) : each));
  const steps = group.map((each) => ("step" in each ? each.step : ""));
  const isShared = sharesBudget(frame, group);
  const branches = frame.fork(steps, { divideBudget: isShared });
  const outcomes = await Promise.all(
    group.map((admission, index) => runBranch(branches[index] as Frame, admission)),
  );
  for (const [index, branch] of branches.entries()) {
    record(branch, group[index] as Admission, outcomes[index] as Outcome);
    frame.merge(branch);
  }
  const stops = outcomes.flatMap((outcome) => outcome.stop ?? []);
  if (stops.length > 0) return foremost(stops);
  if (frame.run.snapshot.revision < 2) return spendToolCalls(frame, 0) ?? outcomes;
  return (isShared ? checkMerged(frame) : null) ?? outcomes;
}

/** Only sub-workflows spend in a branch. In revision 1, each may spend all that is left. */
function sharesBudget(frame: Frame, group: Admission[]): boolean {
  const tools = group.flatMap((each) => ("step" in each ? each.call.tool : []));
  const spenders = tools.filter((tool) => toolTraits(tool).workflow !== undefined);
  return spenders.length > 1 && frame.run.snapshot.revision >= 2;
}

function begin(frame: Frame, admitted: Admitted): Admitted {
  const name = frame.qualified(admitted.call.tool.name);
  frame.emit({ type: "tool_call", name, args: admitted.announced });
  return claimUnsettled(frame, admitted);
}

async function runBranch(branch: Frame, admission: Admission): Promise<Outcome> {
  const outcome = await perform(branch, admission);
  branch.share?.turns.leave(branch.share.place, branch.ledger.spent(), outcome.stop ?? null);
  return outcome;
}

async function perform(branch: Frame, admission: Admission): Promise<Outcome> {
  if ("outcome" in admission) return admission.outcome;
  const name = branch.qualified(admission.call.tool.name);
  const outcome = await toolSpan(name, () => callTool(branch, admission));
  if (outcome.stop) return outcome;
  const shown = await compute(branch, screened(branch, admission.call, outcome));
  return shown instanceof Stop ? stopped(outcome.status, shown) : shown;
}

/** Applies the `tool_result` guards, also to a failure's message, which quotes the service. */
function* screened(frame: Frame, made: Call, outcome: Outcome): Work<Outcome> {
  if (outcome.status !== "ok") {
    const given = { message: outcome.message ?? "", uncut: outcome.uncut ?? null };
    const message = yield* screenedMessage(frame, "tool_result", given, made);
    return message === null ? withheld(frame, outcome) : { ...outcome, ...message };
  }
  // A page is a template around screened rows. A pattern meant for data would break its code.
  const call = { ...made, namedGuardsOnly: frame.isRenderer(made) };
  const forms = [outcome.value, outcome.shown ?? null, yield* unescaped(frame, call, outcome)];
  if (yield* denyingGuard(frame, "tool_result", forms, call)) return withheld(frame, outcome);
  let [value = null, shown, plain] = listAt(yield* redacted(frame, "tool_result", forms, call));
  if (plain !== forms.at(-1)) shown = plain;
  const files = call.tool.artifact ? yield* filesIn(value, frame.run.contents) : [];
  return { ...outcome, value, shown, artifacts: [...(outcome.artifacts ?? []), ...files] };
}

/** An MCP result as a model reads it through escapes such as \u0040, for the guards. */
function* unescaped(frame: Frame, call: Call, outcome: Outcome): Work<string | null> {
  const isGuarded = frame.lineage.some((holder) => holder.workflow.guards.length > 0);
  if (!(toolTraits(call.tool).mcp && isGuarded && frame.run.snapshot.revision >= 2)) return null;
  const text = yield* writingText(outcome.shown ?? outcome.value);
  return text.includes("\\u") ? yield* unescaping(text) : null;
}

function record(branch: Frame, admission: Admission, outcome: Outcome): void {
  const tool = "outcome" in admission ? admission.name : admission.call.tool.name;
  const name = branch.qualified(tool);
  // A call is listed before the calls that were made inside it.
  branch.ledger.toolsUsed.unshift({ name, status: outcome.status });
  branch.emit({ type: "tool_result", name, status: outcome.status });
  if ("step" in admission) noteUnsettled(branch, admission, outcome.status);
  if (outcome.status !== "ok") {
    log(`${name} (${outcome.status}): ${outcome.message}`);
    const { status, message = "", uncut = null } = outcome;
    branch.failed.push({ tool, status, message, uncut, wasAdmitted: "step" in admission });
  } else if ("step" in admission) {
    branch.evidence.push({
      tool,
      value: outcome.value,
      args: admission.call.args,
      shown: outcome.shown ?? null,
    });
    for (const artifact of outcome.artifacts ?? []) branch.artifacts.push(artifact);
    branch.succeeded.add(tool);
    if (!admission.call.tool.read_only && !toolTraits(admission.call.tool).workflow) {
      branch.ledger.written.add(name);
    }
  }
}
