/** The finalize stage: from an ending to the result. */

import { Answer, type Ending, type Stop } from "../core/endings.ts";
import type { Frame } from "../core/frame.ts";
import { denyingGuard, redacted } from "../core/guards.ts";
import type { Ledger } from "../core/ledger.ts";
import { filesIn } from "../protocol/files.ts";
import type { Artifact, Result } from "../protocol/result.ts";
import type { Json, JsonObject } from "../values/json.ts";
import { copying } from "../values/large-json.ts";
import { writingText } from "../values/template.ts";
import type { Work } from "../values/work.ts";

/** Writes the answer and copies it, as it may be part of the snapshot that later runs share. */
export function* handOver(frame: Frame, answer: Answer): Work<Ending> {
  const stop = yield* openFiles(frame);
  if (stop) return stop;
  const text = yield* writingText(answer.value);
  const state = (yield* copying(answer.state)) as JsonObject | null;
  return new Answer(yield* copying(answer.value), text, state);
}

export function finalize(frame: Frame, ending: Ending, traceDigest: string): Result<Json> {
  frame.deltas?.settle(ending instanceof Answer ? ending.text : "");
  frame.enter("finalize");
  if (ending instanceof Answer) frame.emit({ type: "text", text: ending.text });
  const told = ending instanceof Answer ? ending : withUnknownWrites(frame, ending);
  const result = writeResult(told, frame.ledger, frame.run.snapshot.digest, traceDigest);
  if (!(ending instanceof Answer)) return result;
  if (frame.artifacts.length > 0) result.artifacts = frame.artifacts as Artifact[];
  if (ending.state && frame.briefing.state) result.state = ending.state;
  return result;
}

/** Makes an artifact of each file for the caller, after the reports and the output guards. */
function* openFiles(frame: Frame): Work<Stop | null> {
  const contents = frame.run.contents;
  const files = frame.artifacts.filter((each) => "id" in each);
  if (files.length === 0) return null;
  const guard = yield* denyingGuard(frame, "output", files);
  if (guard) return frame.stop("policy_blocked", "output_denied", { guard });
  frame.artifacts = frame.artifacts.filter((each) => !("id" in each));
  for (const file of yield* filesIn(yield* redacted(frame, "output", files), contents)) {
    const [title, content] = [file.name, contents.get(file.id) as string];
    frame.artifacts.push({ media_type: file.media_type, title, encoding: "base64", content });
  }
  return null;
}

/** A run that stops says which of its writes may have happened all the same. */
function withUnknownWrites(frame: Frame, stop: Stop): Stop {
  const unknown = frame.ledger.toolsUsed.filter((use) => use.status === "unknown");
  const names = [...new Set(unknown.map((use) => use.name))].join(", ");
  if (!names || stop.reason === "outcome_unknown" || frame.run.snapshot.revision < 2) return stop;
  const message = frame.wording.say("stop.unsettled", { message: stop.message, names });
  return stop.with({ message });
}

export function writeResult(
  ending: Ending,
  ledger: Ledger,
  specDigest: string,
  traceDigest: string,
): Result<Json> {
  const result: Result<Json> = {
    final_output: null,
    stop_reason: "completed",
    error: null,
    tools_used: ledger.toolsUsed,
    criteria_applied: ledger.criteriaApplied,
    usage: {
      model_calls: ledger.modelCalls,
      input_tokens: ledger.inputTokens,
      output_tokens: ledger.outputTokens,
    },
    spec_digest: specDigest,
    trace_digest: traceDigest,
  };
  if (ending instanceof Answer) return { ...result, final_output: ending.value };
  const error = { code: ending.code, message: ending.message };
  return { ...result, ...ending.extras, final_output: null, stop_reason: ending.reason, error };
}
