/** The finalize stage: from an ending to the result. */

import { Answer, type Ending, type Stop } from "../core/endings.ts";
import type { Frame } from "../core/frame.ts";
import type { Ledger } from "../core/ledger.ts";
import type { Result } from "../protocol/result.ts";
import type { Json } from "../values/json.ts";
import { copying } from "../values/large-json.ts";
import { writingText } from "../values/template.ts";
import type { Work } from "../values/work.ts";

/** Writes the answer and copies it, as it may be part of the snapshot that later runs share. */
export function* handOver(answer: Answer): Work<Answer> {
  const text = yield* writingText(answer.value);
  return new Answer(yield* copying(answer.value), text);
}

export function finalize(frame: Frame, ending: Ending, traceDigest: string): Result<Json> {
  frame.enter("finalize");
  if (ending instanceof Answer) frame.emit({ type: "text", text: ending.text });
  const told = ending instanceof Answer ? ending : withUnknownWrites(frame, ending);
  const result = writeResult(told, frame.ledger, frame.run.snapshot.digest, traceDigest);
  if (ending instanceof Answer && frame.artifacts.length > 0) result.artifacts = frame.artifacts;
  return result;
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
