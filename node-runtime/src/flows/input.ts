/** The input stage: checks the input's size, guards and schema. */

import { Answer, type Ending } from "../core/endings.ts";
import type { Frame } from "../core/frame.ts";
import { denyingGuard, redacted } from "../core/guards.ts";
import { adopt, type Json, MAX_DEPTH } from "../values/json.ts";
import { validating } from "../values/schema.ts";
import { writingText } from "../values/template.ts";
import { length } from "../values/text.ts";
import type { Work } from "../values/work.ts";

/**
 * The input as JSON. If it is plainly too large, a text that is just too long stands for it.
 *
 * Copying it, removing secrets and storing it would hold up other runs before the refusal.
 */
export function takeInput(given: unknown, limit: number): Json {
  let [level, size] = [[given], 0];
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    const below: unknown[][] = [];
    for (const value of level) {
      if (typeof value === "string") {
        size += length(value);
      } else if (Array.isArray(value)) {
        size += 2 * value.length;
        below.push(value);
      } else if (typeof value === "object" && value !== null) {
        const members = Object.entries(value).filter(([, member]) => member !== undefined);
        size += 2 * members.length;
        below.push(members.flat());
      }
      if (size > limit) return " ".repeat(limit + 1);
    }
    level = below.flat();
  }
  return adopt(given);
}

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
