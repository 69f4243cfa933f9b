/** Evaluates conditions. The compiler has made each test false for a value of another type. */

import type { Condition } from "../spec/index.ts";
import { validating } from "./schema.ts";
import { evaluating, type Scope } from "./template.ts";
import type { Work } from "./work.ts";

export function* holds(condition: Condition, scope: Scope): Work<boolean> {
  if (condition.kind === "test") {
    const value = yield* evaluating(condition.at, scope);
    return value !== undefined && (yield* validating(condition.schema, value)).length === 0;
  }
  // `all` is settled by the first part that fails, and the others by the first that holds.
  const settling = condition.kind !== "all";
  for (const part of condition.parts) {
    if ((yield* holds(part, scope)) === settling) return condition.kind === "any";
  }
  return condition.kind !== "any";
}
