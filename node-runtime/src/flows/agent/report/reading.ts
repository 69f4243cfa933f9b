/** Looks into what tools and models gave back. */

import type { Frame } from "../../../core/frame.ts";
import { denyingGuard, redacted } from "../../../core/guards.ts";
import type { ValuePath } from "../../../spec/index.ts";
import { valueAt } from "../../../values/fields.ts";
import { type Json, JsonError } from "../../../values/json.ts";
import { parsing } from "../../../values/large-json.ts";
import { matching } from "../../../values/regex.ts";
import { asText } from "../../../values/template.ts";
import type { Work } from "../../../values/work.ts";

export function has(pattern: string, text: string): Work<boolean> {
  return matching(pattern, "i", text);
}

/** Follows `place` into a value. Text on the way is read as JSON. */
export function* foundAt(start: Json, place: ValuePath): Work<Json> {
  let value = start;
  for (const segment of place) value = valueAt(yield* decoded(value), segment);
  return value;
}

export function* decoded(value: Json): Work<Json> {
  try {
    return typeof value === "string" ? yield* parsing(value) : value;
  } catch (error) {
    if (error instanceof JsonError) return null;
    throw error;
  }
}

/** Applies the output guards of this workflow and all above. Empty if one denies the text. */
export function* applyOutputGuards(frame: Frame, original: string): Work<string> {
  let text = original;
  for (const holder of frame.lineage) {
    if (yield* denyingGuard(holder, "output", text)) return "";
    text = asText(yield* redacted(holder, "output", text));
  }
  return text;
}
