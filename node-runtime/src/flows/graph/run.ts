/** Runs a graph: recalls its conversation, runs its nodes, and checks and stores its output. */

import { compute } from "../../core/compute.ts";
import { Answer, type Ending, Stop } from "../../core/endings.ts";
import type { Frame } from "../../core/frame.ts";
import { acceptValue } from "../../core/output.ts";
import type { File } from "../../protocol/files.ts";
import type { Graph } from "../../spec/index.ts";
import { type Json, JsonError } from "../../values/json.ts";
import { type Absent, asText, evaluating, type Scope } from "../../values/template.ts";
import type { Work } from "../../values/work.ts";
import { recall, remember } from "../history.ts";
import { runNodes } from "./nodes.ts";
import { Progress } from "./progress.ts";
import { openingState } from "./state.ts";

export async function runGraph(
  frame: Frame,
  graph: Graph,
  value: Json,
  files: File[],
): Promise<Ending> {
  const turns = await recall(frame);
  if (turns instanceof Stop) return turns;
  const soFar = { turns, question: asText(value), files };
  const progress = new Progress({ input: value, run: frame.run.facts }, soFar);
  if (graph.state) {
    const state = await compute(frame, openingState(graph.state, turns, frame.briefing.state));
    if (state instanceof Stop) return state;
    progress.changeState(state);
  }
  let ending = await runNodes(frame, graph, progress);
  if (ending instanceof Answer) ending = await compute(frame, acceptValue(frame, ending.value));
  ending ??= await compute(frame, output(frame, graph, progress.scope));
  if (ending instanceof Stop) return ending;
  return remember(frame, value, new Answer(ending.value, ending.text, progress.state));
}

function* output(frame: Frame, graph: Graph, scope: Scope): Work<Ending> {
  let value: Json | Absent;
  try {
    value = yield* evaluating(graph.output, scope);
  } catch (error) {
    if (error instanceof JsonError) return frame.stop("invalid_output", "output_not_json");
    throw error;
  }
  if (value === undefined) return frame.stop("invalid_output", "no_output");
  return yield* acceptValue(frame, value);
}
