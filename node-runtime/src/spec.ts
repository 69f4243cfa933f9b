/**
 * The shape of a snapshot (`spec.json`): all that the compiler tells an engine.
 *
 * Only types belong here. Every key is always present, so an engine never supplies a default.
 * Wherever order matters it is held by a list, because JavaScript reorders an object's keys.
 */

import type { Json } from "./values/json.ts";

// Templates. A template is evaluated against a scope, and may turn out absent.

export type ValueTemplate = { kind: "value"; value: Json };

/** The first step names a member of the scope. A `null` step is `[*]`. */
export type PathTemplate = {
  kind: "path";
  steps: (string | number | null)[];
  filters: ("json" | "parse")[];
};

/**
 * A `${NAME}`, which only the live World fills in. It appears in requests alone.
 *
 * `base` is an http(s) address that loses its trailing slashes; `json` escapes for the inside of
 * a JSON string.
 */
export type Variable = {
  kind: "variable";
  name: string;
  encoding: "none" | "base" | "percent" | "json";
};

/** Always a string. An absent path adds nothing. */
export type TextTemplate = { kind: "text"; parts: (string | PathTemplate | Variable)[] };

/** Members are in canonical key order. An absent one is left out. */
export type ObjectTemplate = { kind: "object"; members: [string, Template][] };

export type ArrayTemplate = { kind: "array"; items: Template[] };

/** Evaluates `value` for each element of a list, with `item` and `index` added to the scope. */
export type EachTemplate = { kind: "each"; over: PathTemplate; value: Template };

/** JSON text that goes into a body as it is, so that a schema keeps its author's order. */
export type VerbatimTemplate = { kind: "verbatim"; json: ValueTemplate | PathTemplate };

export type Template =
  | ValueTemplate
  | PathTemplate
  | TextTemplate
  | ObjectTemplate
  | ArrayTemplate
  | EachTemplate
  | VerbatimTemplate;

// Requests

/**
 * `url` has no query, and its literal parts are already percent-encoded.
 *
 * Header names are in lower case, and `content-type` is among them when there is a body.
 */
export type RequestTemplate = {
  method: string;
  url: TextTemplate;
  query: [string, Template][];
  headers: [string, Template][];
  body: Template | null;
};

/**
 * How the World sends a request.
 *
 * `source` is the name that `TWINCAST_REROUTE` knows it by. `timeout` is the seconds allowed for
 * one attempt, and `retry_waits` holds the seconds before each further attempt. `reach` is
 * `operator` (anywhere) or `guarded` (the address rule applies).
 */
export type Delivery = {
  source: string;
  timeout: number;
  retry_waits: number[];
  reach: "operator" | "guarded";
};

/**
 * One kind of model call. The provider builds the scope of `request`.
 *
 * That scope has `messages`; `tools`, the JSON text of the offered declarations, absent when
 * there are none; and `system`, for providers that keep it apart from the messages.
 */
export type Model = {
  provider: "openai-compatible";
  name: string;
  request: RequestTemplate;
  delivery: Delivery;
};

// Tools

/** The scope of `request` has `$` (the arguments) and `run`; that of `select` has `$`. */
export type HttpCall = { request: RequestTemplate; delivery: Delivery; select: Template | null };

/** `declaration` is the tool as the workflow's provider shows it to a model, as JSON text. */
export type ToolContract = {
  name: string;
  description: string;
  input_schema: Json;
  declaration: string;
  read_only: boolean;
  ends_run: boolean;
};

export type HttpTool = ToolContract & { call_kind: "http"; call_spec: HttpCall };

export type Tool = HttpTool;

// The judge

/** `reason` tells the model what a failing answer lacks. */
export type CriterionContract = { name: string; weight: number; required: boolean; reason: string };

export type PatternCriterion = CriterionContract & {
  kind: "matches" | "not_matches";
  pattern: string;
  flags: string;
};

/** A text answer is parsed as JSON first, unless `parse` is false. */
export type SchemaCriterion = CriterionContract & { kind: "schema"; schema: Json; parse: boolean };

export type UsedToolCriterion = CriterionContract & { kind: "used_tool"; tool: string };

export type RubricCriterion = CriterionContract & { kind: "rubric"; rubric: string };

export type Check = PatternCriterion | SchemaCriterion | UsedToolCriterion;
export type Criterion = Check | RubricCriterion;

/**
 * The one call that scores all rubrics. A reply that misses `reply_schema` passes nothing.
 *
 * The scope of `question` has `input` and `answer` as text, and `evidence`: the run's tool
 * results as a list of `{tool, result}`.
 */
export type Grader = { model: Model; system: string; question: TextTemplate; reply_schema: Json };

export type Judge = {
  threshold: number;
  retries: number;
  criteria: Criterion[];
  grader: Grader | null;
};

// Workflows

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

/** `input_kind` and `output_kind` are `text` where the schema's type is `string`. */
export type Workflow = {
  name: string;
  input_schema: Json;
  input_kind: "text" | "json";
  output_schema: Json;
  output_kind: "text" | "json";
  tools: Tool[];
  limits: Limits;
  agent: Agent;
};

/** `base_url` marks a variable that begins a URL, and so must be an http(s) address. */
export type VariableContract = {
  name: string;
  description: string;
  secret: boolean;
  required: boolean;
  default: string | null;
  scope: "process" | "caller";
  base_url: boolean;
};

export type Package = {
  pypi: string;
  npm: string;
  module: string;
  command: string;
  license: string | null;
  authors: string[];
  url: string | null;
  engine: "bundled" | "dependency";
};

/** Every engine from `minimum` on runs the snapshot. */
export type EngineRange = { minimum: string };

export type Bounds = {
  input_bytes: number;
  response_bytes: number;
  shown_result_characters: number;
  shown_error_characters: number;
  shown_schema_errors: number;
};

/**
 * `reads_clock` is true when some template mentions `run.now`.
 *
 * `wording` holds every sentence that an engine shows to a model or puts in a result.
 */
export type Spec = Workflow & {
  format: number;
  engine: EngineRange;
  version: string;
  description: string;
  package: Package;
  variables: VariableContract[];
  reads_clock: boolean;
  bounds: Bounds;
  wording: Record<string, TextTemplate>;
};
