/** Checks an answer against the output guards and the output schema. */

import { filesIn } from "../protocol/files.ts";
import { jsonIn } from "../values/fields.ts";
import type { Json } from "../values/json.ts";
import { validating } from "../values/schema.ts";
import { asText, writingText } from "../values/template.ts";
import { trim } from "../values/text.ts";
import type { Work } from "../values/work.ts";
import { compute } from "./compute.ts";
import { Answer, type Ending, Stop } from "./endings.ts";
import type { Frame } from "./frame.ts";
import { denyingGuard, redacted } from "./guards.ts";
import { screenedMessage } from "./messages.ts";

const FENCE = "```";
const QUOTING = ["model_error", "judge_error", "tool_error", "invalid_output"];

/** The answer's value, or what is wrong with it. */
export function* readAnswer(frame: Frame, text: string): Work<Ending | string> {
  const value = frame.workflow.output_kind === "text" ? text : yield* parseWritten(text);
  if (value === undefined) return frame.wording.say("output.not_json");
  return yield* checked(frame, value);
}

/** Checks an output that no model wrote, and that so cannot be asked for again. */
export function* acceptValue(frame: Frame, given: Json): Work<Ending> {
  if (frame.depth === 0) {
    frame.artifacts = frame.artifacts.concat(yield* filesIn(given, frame.run.contents));
  }
  const value = frame.workflow.output_kind === "text" ? yield* writingText(given) : given;
  const answer = yield* checked(frame, value);
  if (typeof answer !== "string") return answer;
  return frame.stop("invalid_output", "output_schema", { errors: answer });
}

/** Applies the output guards to a message that may quote a service or a model. */
export async function screenedStop(frame: Frame, stop: Stop): Promise<Stop> {
  const isRevision1 = frame.run.snapshot.revision < 2;
  // A sub-workflow's message reaches a model, whose requests must stay as they were.
  if (!QUOTING.includes(stop.reason) || (frame.depth > 0 && isRevision1)) return stop;
  const message = await compute(frame, screenedMessage(frame, "output", stop));
  if (message instanceof Stop) return message;
  const withheld = frame.wording.say(isRevision1 ? "guard.withheld_name" : "stop.withheld");
  return stop.with(message ?? { message: withheld, uncut: null });
}

/** The text after the output guards of this workflow and all above. Null if one denies it. */
export function* screenedText(frame: Frame, original: string): Work<string | null> {
  let text = original;
  for (const holder of frame.lineage) {
    if (yield* denyingGuard(holder, "output", text)) return null;
    text = asText(yield* redacted(holder, "output", text));
  }
  return text;
}

/** Reads JSON as models write it: bare, or alone in a Markdown code fence. */
export function* parseWritten(written: string): Work<Json | undefined> {
  let text = trim(written);
  if (text.startsWith(FENCE) && text.endsWith(FENCE) && text.includes("\n")) {
    text = text.slice(text.indexOf("\n"), -FENCE.length);
  }
  return yield* jsonIn(text);
}

function* checked(frame: Frame, original: Json): Work<Ending | string> {
  const guard = yield* denyingGuard(frame, "output", original);
  if (guard) return frame.stop("policy_blocked", "output_denied", { guard });
  const value = yield* redacted(frame, "output", original);
  const errors = yield* validating(frame.workflow.output_schema, value);
  return errors.length > 0 ? frame.wording.schemaErrors(errors) : new Answer(value);
}
