/** Scores an answer against the criteria. */

import { compute } from "../../core/compute.ts";
import { Stop } from "../../core/endings.ts";
import type { Frame } from "../../core/frame.ts";
import { askModel } from "../../core/model.ts";
import { parseWritten } from "../../core/output.ts";
import { fromUser } from "../../protocol/providers/messages.ts";
import type { CriterionScore } from "../../protocol/result.ts";
import type { Check, Criterion, Grader, Judge, SchemaCriterion } from "../../spec/index.ts";
import { listAt, textAt, valueAt } from "../../values/fields.ts";
import type { Json } from "../../values/json.ts";
import { matching } from "../../values/regex.ts";
import { validating } from "../../values/schema.ts";
import { render, writingText } from "../../values/template.ts";
import type { Work } from "../../values/work.ts";
import type { Dialogue } from "./dialogue.ts";

// Three scores of 0.7 have a floating-point mean just under 0.7.
const ROUNDING = 1e-9;

/** The judge's decision on one answer, with what to tell the model if it is rejected. */
export type Verdict = { accepted: boolean; failed: Criterion[]; feedback: string };

type Scores = Map<string, number>;

export async function judgeAnswer(
  frame: Frame,
  dialogue: Dialogue,
  judge: Judge,
  answer: Json,
): Promise<Verdict | Stop> {
  const scores = await compute(frame, checkAll(frame, judge, answer));
  if (scores instanceof Stop) return scores;
  let grades: Json | Stop = null;
  if (judge.grader && !failing(judge, scores).some((criterion) => criterion.required)) {
    grades = await grade(frame, dialogue, judge.grader, answer);
  }
  if (grades instanceof Stop) {
    record(frame, judge, scores, dialogue.attempts);
    return grades;
  }
  for (const criterion of judge.criteria) {
    if (criterion.kind === "rubric" && grades !== null) {
      scores.set(criterion.name, valueAt(grades, "scores", criterion.name) as number);
    }
  }
  const failed = failing(judge, scores);
  const reachesThreshold = mean(judge, scores) + ROUNDING >= judge.threshold;
  const accepted = reachesThreshold && !failed.some((criterion) => criterion.required);
  frame.emit({
    type: "verdict",
    workflow: frame.path,
    attempt: dialogue.attempts,
    accepted,
    criteria: record(frame, judge, scores, dialogue.attempts),
  });
  return { accepted, failed, feedback: textAt(grades, "feedback") };
}

/** Scores the criteria that need no model. */
function* checkAll(frame: Frame, judge: Judge, answer: Json): Work<Scores> {
  const scores: Scores = new Map();
  const text = yield* writingText(answer);
  for (const criterion of judge.criteria) {
    if (criterion.kind !== "rubric") {
      scores.set(criterion.name, Number(yield* holds(frame, criterion, answer, text)));
    }
  }
  return scores;
}

function* holds(frame: Frame, check: Check, answer: Json, text: string): Work<boolean> {
  switch (check.kind) {
    case "matches":
      return yield* matching(check.pattern, check.flags, text);
    case "not_matches":
      return !(yield* matching(check.pattern, check.flags, text));
    case "schema":
      return yield* fits(check, answer);
    case "used_tool":
      return frame.evidence.some((evidence) => evidence.tool === check.tool);
    case "cites":
      return cites(frame, check.tools, text);
  }
}

/** A source counts when the answer has it whole, or has its file name. */
function cites(frame: Frame, tools: string[], answer: string): boolean {
  const hits = frame.evidence.flatMap(({ tool, value }) =>
    tools.includes(tool) ? listAt(value) : [],
  );
  const sources = hits.map((hit) => textAt(hit, "source"));
  const fileNames = sources.map((source) => source.slice(source.lastIndexOf("/") + 1));
  return (
    sources.some((source) => source && answer.includes(source)) ||
    fileNames.some((name) => name.includes(".") && answer.includes(name))
  );
}

function* fits(check: SchemaCriterion, answer: Json): Work<boolean> {
  const value = check.parse && typeof answer === "string" ? yield* parseWritten(answer) : answer;
  return value !== undefined && (yield* validating(check.schema, value)).length === 0;
}

async function grade(
  frame: Frame,
  dialogue: Dialogue,
  grader: Grader,
  answer: Json,
): Promise<Json | Stop> {
  const asked = await compute(frame, question(frame, dialogue, grader, answer));
  if (asked instanceof Stop) return asked;
  const use = dialogue.use("judge", grader.model);
  const reply = await askModel(frame, use, grader.system, [fromUser(asked)], []);
  if (reply instanceof Stop) return reply;
  return compute(frame, readGrades(frame, grader, reply.text));
}

function* question(frame: Frame, dialogue: Dialogue, grader: Grader, answer: Json): Work<string> {
  const limit = frame.run.snapshot.spec.bounds.shown_result_characters;
  const evidence: Json[] = [];
  for (const { tool, value } of frame.evidence) {
    evidence.push({ tool, result: frame.wording.shortened(yield* writingText(value), limit) });
  }
  const scope = { input: dialogue.question, answer: yield* writingText(answer), evidence };
  return render(grader.question, scope);
}

function* readGrades(frame: Frame, grader: Grader, text: string): Work<Json | Stop> {
  const grades = yield* parseWritten(text);
  if (grades === undefined || (yield* validating(grader.reply_schema, grades)).length > 0) {
    return frame.stop("judge_error", "judge_reply");
  }
  return grades;
}

function scored(judge: Judge, scores: Scores): [Criterion, number][] {
  const criteria = judge.criteria.filter((criterion) => scores.has(criterion.name));
  return criteria.map((criterion) => [criterion, scores.get(criterion.name) as number]);
}

function failing(judge: Judge, scores: Scores): Criterion[] {
  const below = scored(judge, scores).filter(([, score]) => score < judge.threshold);
  return below.map(([criterion]) => criterion);
}

function mean(judge: Judge, scores: Scores): number {
  let total = 0;
  let weights = 0;
  for (const [criterion, score] of scored(judge, scores)) {
    total += criterion.weight * score;
    weights += criterion.weight;
  }
  return weights ? total / weights : 1;
}

function record(frame: Frame, judge: Judge, scores: Scores, attempt: number): CriterionScore[] {
  const applied = scored(judge, scores).map(([criterion, score]) => ({
    name: frame.qualified(criterion.name),
    attempt,
    score,
    passed: score >= judge.threshold,
  }));
  frame.ledger.criteriaApplied.push(...applied);
  return applied;
}
