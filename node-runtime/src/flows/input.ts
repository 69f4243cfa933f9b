/** The input stage: checks the input's size, guards and schema. */

import { Answer, type Ending } from "../core/endings.ts";
import type { Frame } from "../core/frame.ts";
import { denyingGuard, redacted } from "../core/guards.ts";
import type { Json } from "../values/json.ts";
import { validating } from "../values/schema.ts";
import { writingText } from "../values/template.ts";
import type { Work } from "../values/work.ts";

export function* acceptInput(frame: Frame, value: Json): Work<Ending> {
  frame.enter("input");
  const limit = frame.run.snapshot.spec.bounds.input_bytes;
  if (Buffer.byteLength(yield* writingText(value)) > limit) {
    return frame.stop("invalid_input", "input_too_large", { bytes: limit });
  }
  const guard = yield* denyingGuard(frame, "input", value);
  if (guard) return frame.stop("policy_blocked", "input_denied", { guard });
  const errors = yield* validating(frame.workflow.input_schema, value);
  if (errors.length > 0) {
    const text = frame.wording.schemaErrors(errors);
    return frame.stop("invalid_input", "input_schema", { errors: text });
  }
  return new Answer(yield* redacted(frame, "input", value));
}
