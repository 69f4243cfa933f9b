/** What `on_event` receives. */

import type { ModelRole } from "../spec/index.ts";
import type { Json } from "../values/json.ts";
import type { CriterionScore, Result, ToolStatus } from "./result.ts";

export type Stage =
  | "input"
  | "history"
  | "prompt"
  | "rewrite"
  | "disclose"
  | "policy"
  | "context"
  | "model"
  | "act"
  | "decide"
  | "report"
  | "finalize";

/** A stage begins. */
export type StageEvent = { type: "stage"; workflow: string; stage: Stage };

/** A graph's node begins. */
export type NodeEvent = { type: "node"; workflow: string; node: string };

/** A `route` node has chosen `port`. */
export type RouteEvent = { type: "route"; workflow: string; node: string; port: string };

/**
 * A call has passed the guards, and starts.
 *
 * `args` is null for a report's renderer, whose argument holds all the rows.
 */
export type ToolCallEvent = { type: "tool_call"; name: string; args: Json };

/** A call has ended, or was refused. */
export type ToolResultEvent = { type: "tool_result"; name: string; status: ToolStatus };

/** A guard has denied, redacted, blocked or asked. `guard` is its place, such as `guards[0]`. */
export type GuardEvent = { type: "guard"; workflow: string; guard: string; kind: string };

/** The judge has scored an answer. */
export type VerdictEvent = {
  type: "verdict";
  workflow: string;
  attempt: number;
  accepted: boolean;
  criteria: CriterionScore[];
};

/**
 * A model has failed with the code `error`, and the fallback named `model` is asked.
 *
 * `number` is its place in the list, from 1.
 */
export type FallbackEvent = {
  type: "fallback";
  workflow: string;
  role: ModelRole;
  number: number;
  model: string;
  error: string;
};

/** The whole output, once no guard, judge or schema can reject it. */
export type TextEvent = { type: "text"; text: string };

/** More of the answer. The deltas since the last `text_reset` add up to the answer's text. */
export type TextDeltaEvent = { type: "text_delta"; text: string };

/** Withdraws the deltas so far, as after a retry or when the model went on to call a tool. */
export type TextResetEvent = { type: "text_reset" };

/** The last event of `stream`. */
export type ResultEvent<Output> = { type: "result"; result: Result<Output> };

/**
 * Something that happens in a run, as plain JSON. Ignore a `type` that you do not know.
 *
 * `workflow` is the path of a sub-workflow, and empty at the top. A resumed run repeats its events
 * from the start.
 */
export type Event =
  | StageEvent
  | NodeEvent
  | RouteEvent
  | ToolCallEvent
  | ToolResultEvent
  | GuardEvent
  | VerdictEvent
  | FallbackEvent
  | TextEvent
  | TextDeltaEvent
  | TextResetEvent;
export type Listener = (event: Event) => unknown;
