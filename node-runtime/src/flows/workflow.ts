/** Runs one workflow: checks its input, and hands it to the agent or the graph. */

import { compute } from "../core/compute.ts";
import { type Ending, Stop } from "../core/endings.ts";
import type { Frame } from "../core/frame.ts";
import { screenedStop } from "../core/output.ts";
import type { Agent } from "../spec/index.ts";
import type { Json } from "../values/json.ts";
import { runAgent } from "./agent/loop.ts";
import { runGraph } from "./graph/run.ts";
import { acceptInput } from "./input.ts";

export async function runWorkflow(frame: Frame, value: Json): Promise<Ending> {
  const ending = await run(frame, value);
  return ending instanceof Stop ? screenedStop(frame, ending) : ending;
}

async function run(frame: Frame, value: Json): Promise<Ending> {
  const accepted = await compute(frame, acceptInput(frame, value));
  if (accepted instanceof Stop) return accepted;
  if (frame.workflow.graph) return runGraph(frame, frame.workflow.graph, ...accepted);
  return runAgent(frame, frame.workflow.agent as Agent, ...accepted);
}
