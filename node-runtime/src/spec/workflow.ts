/** A workflow, at the top of a snapshot or inside it. */

import type { Graph } from "./graph.ts";
import type { Guard } from "./guards.ts";
import type { Json } from "./json.ts";
import type { Judge } from "./judge.ts";
import type { ReportFlow } from "./report.ts";
import type { Model, Price } from "./requests.ts";
import type { TextTemplate } from "./templates.ts";
import type { Tool } from "./tools.ts";

/**
 * How an answer that misses the output schema is asked for again.
 *
 * The request of `model` carries the schema. It offers no tools, and only with `keeps_tools` does
 * it still declare them, to keep earlier thinking valid. The scope of `question` has `errors`.
 */
export type Repair = {
  model: Model;
  question: TextTemplate;
  attempts: number;
  keeps_tools?: boolean;
};

/** Sums up what leaves the context window. `tokens` is the room kept for the summary. */
export type Summarizer = { model: Model; system: string; tokens: number };

/** How many `tokens` a request may hold. Without a `summarizer`, the excess is dropped. */
export type ContextWindow = { tokens: number; summarizer: Summarizer | null };

export type Prices = { model: Price | null; judge: Price | null };

/**
 * A workflow in which a model chooses the tool calls.
 *
 * The scope of `prompt` has `input`, `run` and a model node's `values`. `finder` names the tool
 * that searches for the other tools, each of which is shown to the model only once it is found.
 * It is then shown no more than `most_tools` at once.
 */
export type Agent = {
  model: Model;
  prompt: TextTemplate;
  repair: Repair;
  judge: Judge | null;
  history_turns: number | null;
  finder: string | null;
  most_tools?: number;
  context: ContextWindow | null;
  prices: Prices;
  report: ReportFlow | null;
};

/** What one use of a workflow may spend. Null is no limit. */
export type Limits = {
  iterations: number | null;
  tool_calls: number | null;
  seconds: number | null;
  tokens: number | null;
  cost: number | null;
};

/**
 * One agent or one graph, never both, with its tools, guards and limits.
 *
 * `input_kind` and `output_kind` are `text` where the schema's type is `string`.
 *
 * Only a workflow whose answer may be shown while it is written has `streams`. That lists the
 * nodes, or an agent's handoffs, whose sub-workflow writes the answer.
 */
export type Workflow = {
  name: string;
  input_schema: Json;
  input_kind: "text" | "json";
  output_schema: Json;
  output_kind: "text" | "json";
  tools: Tool[];
  guards: Guard[];
  limits: Limits;
  agent: Agent | null;
  graph: Graph | null;
  streams?: string[];
};

/** What a model is asked for. It is the source in the call's step. */
export type ModelRole = "model" | "judge" | "summary" | "rewrite" | "title";

/** All that it takes to ask a model and count the cost, wherever a workflow keeps it. */
export type ModelUse = { role: ModelRole; model: Model; price: Price | null };

/**
 * A workflow's own model and its judge's, each followed by its fallbacks.
 *
 * The former also serves every other role.
 */
export function modelsOf(workflow: Workflow): ModelUse[] {
  const agent = workflow.agent;
  if (agent === null) return [];
  const uses: ModelUse[] = [{ role: "model", model: agent.model, price: agent.prices.model }];
  const grader = agent.judge?.grader;
  if (grader) uses.push({ role: "judge", model: grader.model, price: agent.prices.judge });
  return uses.flatMap(withFallbacks);
}

/** The models to try for one call, in order. */
function withFallbacks(use: ModelUse): ModelUse[] {
  const fallbacks = use.model.fallbacks ?? [];
  return [use, ...fallbacks.map(({ model, price }) => ({ role: use.role, model, price }))];
}

/** How many turns of its conversation a run recalls, or null if the workflow keeps none. */
export function historyTurns(workflow: Workflow): number | null {
  return (workflow.agent ?? workflow.graph)?.history_turns ?? null;
}
