/** The input stage: checks the input and its files against their limits, guards and schema. */

import { halt, type Stop } from "../core/endings.ts";
import type { Frame } from "../core/frame.ts";
import { denyingGuard, redacted } from "../core/guards.ts";
import { fault } from "../protocol/effects.ts";
import { dataOf, type File } from "../protocol/files.ts";
import type { FileRule } from "../spec/index.ts";
import { adopt, type Json, type JsonObject, MAX_DEPTH } from "../values/json.ts";
import { isAccepted, isTextual, isUtf8 } from "../values/media.ts";
import { validating } from "../values/schema.ts";
import { writingText } from "../values/template.ts";
import { length } from "../values/text.ts";
import type { Work } from "../values/work.ts";

/** An input and its files, after the guards. */
export type Accepted = [value: Json, files: File[]];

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

export function* acceptInput(frame: Frame, value: Json): Work<Accepted | Stop> {
  frame.enter("input");
  const limit = frame.run.snapshot.spec.bounds.input_bytes;
  if (Buffer.byteLength(yield* writingText(value)) > limit) {
    return frame.stop("invalid_input", "input_too_large", { bytes: limit });
  }
  const files = frame.briefing.files ?? [];
  const rule = frame.depth === 0 ? frame.run.snapshot.spec.files : undefined;
  const stop = rule && refuseFiles(frame, rule, files);
  if (stop) return stop;
  const guard = yield* denyingGuard(frame, "input", [value, files]);
  if (guard) return frame.stop("policy_blocked", "input_denied", { guard });
  const errors = yield* validating(frame.workflow.input_schema, value);
  if (errors.length > 0) {
    const text = frame.wording.schemaErrors(errors);
    return frame.stop("invalid_input", "input_schema", { errors: text });
  }
  const accepted = (yield* redacted(frame, "input", [value, files])) as Accepted;
  if (rule) frame.run.facts.files = accepted[1];
  return accepted;
}

/** The first rule that the files break, as a code with its facts. It needs no contents. */
export function checkFiles(rule: FileRule, files: File[]): [string, JsonObject] | null {
  if (files.length > rule.max) return ["too_many_files", { count: files.length, limit: rule.max }];
  for (const file of files) {
    const facts = { name: file.name, media_type: file.media_type };
    if (!isAccepted(file.media_type, rule.accept)) {
      return ["file_type", { ...facts, accept: rule.accept.join(", ") }];
    }
    if (file.size > rule.bytes) return ["file_too_large", { ...facts, bytes: rule.bytes }];
    if (file.size === 0) return ["file_empty", facts];
  }
  const total = files.reduce((sum, file) => sum + file.size, 0);
  return total > rule.total_bytes ? ["files_too_large", { bytes: rule.total_bytes }] : null;
}

function refuseFiles(frame: Frame, rule: FileRule, files: File[]): Stop | null {
  const broken = checkFiles(rule, files);
  if (broken) return frame.stop("invalid_input", ...broken);
  for (const file of files) {
    if (!frame.run.contents.has(file.id)) return halt(fault("journal_altered"), frame.wording);
    if (isTextual(file.media_type) && !isUtf8(dataOf(frame.run.contents, file.id))) {
      return frame.stop("invalid_input", "file_not_utf8", { name: file.name });
    }
  }
  return null;
}
