/** A workflow, at the top of a snapshot or inside it. */

import type { Json } from "../values/json.ts";
import type { Graph } from "./graph.ts";
import type { Judge } from "./judge.ts";
import type { Model } from "./requests.ts";
import type { TextTemplate } from "./templates.ts";
import type { Tool } from "./tools.ts";

/**
 * How an answer that misses the output schema is asked for again.
 *
 * The request of `model` carries the schema and no tools. The scope of `question` has `errors`.
 */
export type Repair = { model: Model; question: TextTemplate; attempts: number };

/** The scope of `prompt` has `input` and `run`. */
export type Agent = { model: Model; prompt: TextTemplate; repair: Repair; judge: Judge | null };

export type Limits = {
  iterations: number | null;
  tool_calls: number | null;
  seconds: number | null;
};

/**
 * `input_kind` and `output_kind` are `text` where the schema's type is `string`.
 *
 * Exactly one of `agent` and `graph` is given.
 */
export type Workflow = {
  name: string;
  input_schema: Json;
  input_kind: "text" | "json";
  output_schema: Json;
  output_kind: "text" | "json";
  tools: Tool[];
  limits: Limits;
  agent: Agent | null;
  graph: Graph | null;
};
