/** Evaluates conditions. The compiler has made each test false for a value of another type. */

import type { Condition, PathTemplate, Test } from "../spec/index.ts";
import { type Json, JsonError, type JsonObject } from "./json.ts";
import { validating } from "./schema.ts";
import { type Absent, evaluating, type Scope } from "./template.ts";
import type { Work } from "./work.ts";

export function* holds(condition: Condition, scope: Scope): Work<boolean> {
  if (condition.kind === "test") return yield* passes(condition, scope);
  // `all` is settled by the first part that fails, and the others by the first that holds.
  const settling = condition.kind !== "all";
  for (const part of condition.parts) {
    if ((yield* holds(part, scope)) === settling) return condition.kind === "any";
  }
  return condition.kind !== "any";
}

/** A copy of `whole` that has `value` at `place`. */
export function placed(whole: Json, place: (string | number)[], value: Json): Json {
  const [key, ...rest] = place;
  if (key === undefined) return value;
  const inner = placed((whole as JsonObject)[key] as Json, rest, value);
  if (Array.isArray(whole)) return whole.with(key as number, inner);
  return { ...(whole as JsonObject), [key]: inner };
}

function* passes(test: Test, scope: Scope): Work<boolean> {
  let schema = test.schema;
  for (const operand of test.operands ?? []) {
    const other = yield* matchingValue(operand.value, operand.shape, scope);
    if (other === undefined) return false;
    schema = placed(schema, operand.place, other);
  }
  return (yield* matchingValue(test.at, schema, scope)) !== undefined;
}

/** The path's value, if it has one that matches. Text that `parse` cannot read has none. */
function* matchingValue(path: PathTemplate, schema: Json, scope: Scope): Work<Json | Absent> {
  let value: Json | Absent;
  try {
    value = yield* evaluating(path, scope);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
  }
  return value === undefined || (yield* validating(schema, value)).length > 0 ? undefined : value;
}
