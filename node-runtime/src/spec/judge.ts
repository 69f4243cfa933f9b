/** Criteria and the judge. */

import type { Code, Language } from "./code.ts";
import type { Json } from "./json.ts";
import type { Model } from "./requests.ts";
import type { TextTemplate } from "./templates.ts";

/** What every criterion has. `reason` tells the model what a failing answer lacks. */
export type CriterionContract = { name: string; weight: number; required: boolean; reason: string };

export type PatternCriterion = CriterionContract & {
  kind: "matches" | "not_matches";
  pattern: string;
  flags: string;
};

/** The answer must match `schema`. With `parse`, a text answer is read as JSON first. */
export type SchemaCriterion = CriterionContract & { kind: "schema"; schema: Json; parse: boolean };

export type UsedToolCriterion = CriterionContract & { kind: "used_tool"; tool: string };

/** The answer must name the source of a hit that one of `tools` returned in this run. */
export type CitesCriterion = CriterionContract & { kind: "cites"; tools: string[] };

/** `main(output, input)` gives true, false or a score from 0 to 1. */
export type CodeCriterion = CriterionContract & { kind: Language; code: Code };

export type RubricCriterion = CriterionContract & { kind: "rubric"; rubric: string };

export type Check = PatternCriterion | SchemaCriterion | UsedToolCriterion | CitesCriterion;
export type Criterion = Check | CodeCriterion | RubricCriterion;

/**
 * The one call that scores all rubrics. A reply that misses `reply_schema` passes nothing.
 *
 * The scope of `question` has `input` and `answer` as text, and `evidence`: the run's tool
 * results as a list of `{tool, result}`.
 */
export type Grader = { model: Model; system: string; question: TextTemplate; reply_schema: Json };

/** What an answer must meet, and how often a rejected one goes back to the model. */
export type Judge = {
  threshold: number;
  retries: number;
  criteria: Criterion[];
  grader: Grader | null;
};

export function codeOf(criterion: Criterion): Code | null {
  return criterion.kind === "python" || criterion.kind === "javascript" ? criterion.code : null;
}
