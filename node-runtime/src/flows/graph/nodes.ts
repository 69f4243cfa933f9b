/** Runs the nodes of a graph or a block, skipping any with an edge that was not taken. */

import { compute } from "../../core/compute.ts";
import { Answer, type Ending, Stop } from "../../core/endings.ts";
import type { Frame } from "../../core/frame.ts";
import {
  type BlockNode,
  type Graph,
  type Node,
  nodeTraits,
  type RouteNode,
  type Tool,
  toolTraits,
} from "../../spec/index.ts";
import { holds } from "../../values/condition.ts";
import { JsonError, member } from "../../values/json.ts";
import { evaluating, type Scope } from "../../values/template.ts";
import type { Work } from "../../values/work.ts";
import { inBranches, sourceOf } from "./branches.ts";
import { runCalls } from "./calls.ts";
import { type PassResult, runLoop } from "./loops.ts";
import type { Progress } from "./progress.ts";
import { runSchedule } from "./schedule.ts";
import { runSet } from "./state.ts";

/** Gives a stop, the answer of a handoff, or null when the graph's output is to be used. */
export async function runNodes(
  frame: Frame,
  graph: Graph,
  progress: Progress,
): Promise<Ending | null> {
  const run = runInOrder.bind(null, graph, progress);
  if (!graph.schedule) return run(frame, graph.nodes);
  return runSchedule(frame, graph.nodes, graph.schedule, progress, run);
}

async function runInOrder(
  graph: Graph,
  progress: Progress,
  frame: Frame,
  nodes: Node[],
): Promise<Ending | null> {
  for (const node of nodes) {
    if (!progress.reaches(node)) continue;
    const { call } = nodeTraits(node);
    const run = call && graph.schedule ? runApart : runNode;
    const value = await run(progress, frame, node);
    if (value instanceof Stop) return value;
    if (call && toolTraits(frame.tools.get(call.tool) as Tool).handoff && value !== undefined) {
      return new Answer(value);
    }
    progress.record(node, value);
  }
  return null;
}

/** Gives a node steps of its own, so that a scenario can tell its calls from those beside it. */
async function runApart(progress: Progress, frame: Frame, node: Node): Promise<PassResult> {
  const results = await inBranches(frame, sourceOf(node), [node], runNode.bind(null, progress));
  return results instanceof Stop ? results : results[0];
}

async function runNode(progress: Progress, frame: Frame, node: Node): Promise<PassResult> {
  const [name, scope] = [progress.nameOf(node), progress.scope];
  frame.emit({ type: "node", workflow: frame.path, node: name });
  try {
    switch (node.kind) {
      case "tool":
      case "each":
      case "repeat": {
        const run = runCalls.bind(null, frame, node, progress);
        const body = { node: name, onError: node.on_error, run };
        return await runLoop(frame, nodeTraits(node).loop ?? null, body, scope);
      }
      case "block": {
        const run = runPasses.bind(null, frame, node, progress);
        return await runLoop(frame, node.loop, { node: name, onError: node.on_error, run }, scope);
      }
      case "route":
        return await compute(frame, route(frame, node, progress));
      case "value":
        return await compute(frame, evaluating(node.value, scope));
      case "first":
        return member(scope, node.choices.find((each) => progress.ports.has(each)) as string);
      case "set":
        return await runSet(frame, node, progress);
    }
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    return frame.stop("tool_error", "node_not_json", { node: name });
  }
}

async function runPasses(
  frame: Frame,
  block: BlockNode,
  progress: Progress,
  scopes: Scope[],
): Promise<PassResult[] | Stop> {
  return inBranches(frame, sourceOf(block), scopes, runPass.bind(null, block, progress));
}

async function runPass(
  block: BlockNode,
  outer: Progress,
  frame: Frame,
  scope: Scope,
): Promise<PassResult> {
  const progress = outer.inside(block, scope);
  const ending = await runNodes(frame, block.graph, progress);
  if (ending instanceof Stop) return ending;
  try {
    return await compute(frame, evaluating(block.graph.output, progress.scope));
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    return frame.stop("tool_error", "node_not_json", { node: outer.nameOf(block) });
  }
}

function* route(frame: Frame, node: RouteNode, progress: Progress): Work<string> {
  // The last port's condition always holds.
  let port = "";
  for (const [name, condition] of node.ports) {
    port = name;
    if (yield* holds(condition, progress.scope)) break;
  }
  frame.emit({ type: "route", workflow: frame.path, node: progress.nameOf(node), port });
  return port;
}
