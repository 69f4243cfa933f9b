/**
 * A program that runs, pauses and resumes through the package's Node API, and the engine's own.
 *
 *     node program.js INPUT SHOP_TOKEN SPEC_FILE SPEC_DIGEST
 *
 * It runs the workflow, and prints what it reads from the events and the result as rows of JSON. If
 * the run needs an approval, it runs it again in each other way, and prints how each ended.
 */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import {
  buildPipeline,
  type Event,
  type Input,
  type Output,
  type Pipeline,
  type Result,
  type ResumeOptions,
  type RunOptions,
  resume,
  run,
  UsageError,
} from "returns-desk";
import * as engine from "twincast-runtime";

/** These pass the type check only while the types have all these values. */
export const STOP_REASONS: Result["stop_reason"][] = [
  "completed",
  "criteria_unmet",
  "judge_error",
  "max_iterations",
  "budget_exceeded",
  "timeout",
  "policy_blocked",
  "approval_required",
  "outcome_unknown",
  "invalid_input",
  "invalid_output",
  "model_error",
  "tool_error",
  "cancelled",
];
export const TOOL_STATUSES: Result["tools_used"][number]["status"][] = [
  "ok",
  "error",
  "invalid",
  "blocked",
  "unknown",
];

const [inputText, shopToken, specFile, specDigest] = process.argv.slice(2);
const question: Input = JSON.parse(inputText);
const env = { SHOP_TOKEN: shopToken };
const asKim: RunOptions = { caller: "kim", env };

function show(...row: unknown[]): void {
  console.log(JSON.stringify(row));
}

function showEvent(event: Event): void {
  if (event.type === "stage") {
    show("stage", event.workflow, event.stage);
  } else if (event.type === "node") {
    show("node", event.workflow, event.node);
  } else if (event.type === "route") {
    show("route", event.workflow, event.node, event.port);
  } else if (event.type === "tool_call") {
    show("tool_call", event.name, event.args);
  } else if (event.type === "tool_result") {
    show("tool_result", event.name, event.status);
  } else if (event.type === "guard") {
    show("guard", event.workflow, event.guard, event.kind);
  } else if (event.type === "verdict") {
    const scores = event.criteria.map((each) => [each.name, each.score]);
    show("verdict", event.workflow, event.attempt, event.accepted, scores);
  } else if (event.type === "text") {
    show("text", event.text);
  }
}

function showResult(result: Result<Output>): void {
  if (result.stop_reason === "completed") result.final_output satisfies string;
  show("result", result.stop_reason, result.final_output, result.draft ?? null);
  show("digests", result.spec_digest, result.trace_digest);
  show("usage", result.usage.model_calls, result.usage.input_tokens, result.usage.output_tokens);
  if (result.stop_reason !== "completed") show("error", result.error.code, result.error.message);
  for (const tool of result.tools_used) show("tool", tool.name, tool.status);
  for (const criterion of result.criteria_applied) {
    show("criterion", criterion.name, criterion.attempt, criterion.score, criterion.passed);
  }
  for (const artifact of result.artifacts ?? []) {
    show("artifact", artifact.media_type, artifact.title, artifact.content);
  }
}

function showEnding(way: string, result: engine.Result<Output>): void {
  show(way, result.stop_reason, result.trace_digest);
}

function journalOf(paused: Result<Output>): string {
  assert(paused.pending);
  show("pending", paused.stop_reason, paused.pending.tool, paused.pending.args);
  return paused.pending.journal;
}

/** Whether the run needed an approval. */
async function watch(): Promise<boolean> {
  const asked: unknown[] = [];
  const result = await run(question, {
    session: "program",
    caller: "kim",
    env,
    on_event: showEvent,
    approve: (call) => asked.push([call.tool, call.args]) > 0,
    journal: "watched.jsonl",
  });
  show("asked", asked);
  showResult(result);
  showEnding("finished journal", await resume("watched.jsonl", { env }));
  return asked.length > 0;
}

async function refuse(): Promise<void> {
  try {
    await run(question);
  } catch (error) {
    assert(error instanceof UsageError);
    show("refused", error instanceof engine.UsageError, error.message.includes("SHOP_TOKEN"));
  }
  const required: typeof import("returns-desk") = createRequire(import.meta.url)("returns-desk");
  show("invalid", (await required.run({ question: "", priority: 4 }, asKim)).stop_reason);
}

async function useFunctions(): Promise<void> {
  const { signal } = new AbortController();
  const options: ResumeOptions = { approve: true, env, on_event: null, signal };
  showEnding("resumed", await resume(journalOf(await run(question, asKim)), options));
  const denied = await resume(journalOf(await run(question, asKim)), { approve: false, env });
  showEnding("denied", denied);

  const pipeline: Pipeline<Input, Output> = buildPipeline();
  const journal = journalOf(await pipeline.run(question, asKim));
  showEnding("own pipeline", await pipeline.resume(journal, { approve: () => true, env }));
  await pipeline.close();
}

async function usePromises(): Promise<void> {
  const allow = async () => true;
  const journal = journalOf(await run(question, { ...asKim, onEvent: null }));
  showEnding("asked later", await resume(journal, { approve: allow, env }));

  const pipeline = buildPipeline();
  const options = { ...asKim, signal: AbortSignal.abort(), journal: "cancelled.jsonl" };
  show("cancelled", (await pipeline.run(question, options)).stop_reason);
  showEnding("after cancelling", await pipeline.resume("cancelled.jsonl", { approve: allow, env }));
  await pipeline.close();
}

async function useEngine(): Promise<void> {
  const opened = engine.Snapshot.open(specFile, specDigest);
  const parsed = new engine.Snapshot(JSON.parse(readFileSync(specFile, "utf8")), specDigest);
  const first: engine.Pipeline<Input, string> = new engine.Pipeline(opened);
  const second = new engine.Pipeline<Input, string>(parsed, { environ: { ...process.env } });
  const events: engine.Event[] = [];
  const journal = journalOf(await first.run(question, asKim satisfies engine.RunOptions));
  const options: engine.ResumeOptions = {
    approve: true,
    env,
    onEvent: (event) => events.push(event),
  };
  showEnding("engine", await second.resume(journal, options));
  const hasText = events.some((event) => event.type === "text");
  show("engine's events", hasText);
  await first.close();
  await second.close();
}

await refuse();
if (await watch()) {
  await useFunctions();
  await usePromises();
  await useEngine();
}
