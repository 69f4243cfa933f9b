/** Looks into what tools and models gave back. */

import type { ValuePath } from "../../../spec/index.ts";
import { jsonIn, valueAt } from "../../../values/fields.ts";
import type { Json } from "../../../values/json.ts";
import { matching } from "../../../values/regex.ts";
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
  return typeof value === "string" ? ((yield* jsonIn(value)) ?? null) : value;
}
