/** Runs a graph's nodes in their frozen order, skipping any with an edge that was not taken. */

import { compute } from "../../core/compute.ts";
import { type Ending, Stop } from "../../core/endings.ts";
import type { Frame } from "../../core/frame.ts";
import { acceptValue } from "../../core/output.ts";
import { type Edge, type Graph, type Node, nodeTraits, type RouteNode } from "../../spec/index.ts";
import { holds } from "../../values/condition.ts";
import { type Json, JsonError, member } from "../../values/json.ts";
import { type Absent, evaluating, type Scope } from "../../values/template.ts";
import type { Work } from "../../values/work.ts";
import { callEach, callOnce, callRepeatedly } from "./calls.ts";

/** A node's value, and the port that it left by if it is a route. */
type NodeResult = { value: Json | Absent | Stop; port?: string };

type Ports = Map<string, string | null>;

export async function runGraph(frame: Frame, graph: Graph, value: Json): Promise<Ending> {
  const scope: Scope = { input: value, run: frame.run.facts };
  const ports: Ports = new Map();
  for (const node of graph.nodes) {
    if (!node.edges.every((edge) => isTaken(edge, ports))) continue;
    const { choices } = nodeTraits(node);
    if (choices && !choices.some((name) => ports.has(name))) continue;
    const done = await runNode(frame, node, scope, ports);
    if (done.value instanceof Stop) return done.value;
    ports.set(node.name, done.port ?? null);
    if (done.value !== undefined) scope[node.name] = done.value;
  }
  return compute(frame, output(frame, graph, scope));
}

function isTaken(edge: Edge, ports: Ports): boolean {
  return ports.has(edge.source) && [null, ports.get(edge.source)].includes(edge.port);
}

async function runNode(frame: Frame, node: Node, scope: Scope, ports: Ports): Promise<NodeResult> {
  frame.emit({ type: "node", workflow: frame.path, node: node.name });
  frame.ledger.byItems = null;
  try {
    switch (node.kind) {
      case "tool":
        return { value: await callOnce(frame, node, scope) };
      case "each":
        return { value: await callEach(frame, node, scope) };
      case "repeat":
        return { value: await callRepeatedly(frame, node, scope) };
      case "route": {
        const port = await compute(frame, route(frame, node, scope));
        return port instanceof Stop ? { value: port } : { value: port, port };
      }
      case "value":
        return { value: await compute(frame, evaluating(node.value, scope)) };
      case "first": {
        const chosen = node.choices.find((name) => ports.has(name)) as string;
        return { value: member(scope, chosen) };
      }
    }
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    return { value: frame.stop("tool_error", "node_not_json", { node: node.name }) };
  }
}

function* route(frame: Frame, node: RouteNode, scope: Scope): Work<string> {
  // The last port's condition always holds.
  let port = "";
  for (const [name, condition] of node.ports) {
    port = name;
    if (yield* holds(condition, scope)) break;
  }
  frame.emit({ type: "route", workflow: frame.path, node: node.name, port });
  return port;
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
