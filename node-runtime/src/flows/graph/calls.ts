/** The passes of a node that calls a tool. */

import { compute } from "../../core/compute.ts";
import { Stop } from "../../core/endings.ts";
import type { Frame } from "../../core/frame.ts";
import { runTogether } from "../../core/tools/batch.ts";
import type { Outcome } from "../../core/tools/outcome.ts";
import { type CallingNode, type Tool, toolTraits } from "../../spec/index.ts";
import { evaluating, type Scope } from "../../values/template.ts";
import { collecting } from "../../values/work.ts";
import type { PassResult } from "./loops.ts";
import type { Progress } from "./progress.ts";

export async function runCalls(
  frame: Frame,
  node: CallingNode,
  progress: Progress,
  scopes: Scope[],
): Promise<PassResult[] | Stop> {
  const work = collecting(scopes, (scope) => evaluating(node.arguments, scope));
  const values = await compute(frame, work);
  if (values instanceof Stop) return values;
  const tool = frame.tools.get(node.tool) as Tool;
  const streams = frame.streamsFrom(progress.nameOf(node));
  const calls = values.map((args = {}) => ({ tool, args, soFar: progress.soFar, streams }));
  const outcomes = await runTogether(frame, calls);
  if (outcomes instanceof Stop) return outcomes;
  return outcomes.map((outcome) => result(frame, progress.nameOf(node), tool, outcome));
}

function result(frame: Frame, node: string, tool: Tool, outcome: Outcome): PassResult {
  if (outcome.status === "ok") return outcome.value;
  if (outcome.status === "invalid" && toolTraits(tool).inline) {
    return frame.stop("tool_error", "no_input", { node });
  }
  const { message: cause = "", uncut = null } = outcome;
  return frame.stop("tool_error", "node_failed", { node, cause }).with({ uncut });
}
