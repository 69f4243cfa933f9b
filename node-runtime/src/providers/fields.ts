/** Reads the fields of a provider's reply, where any of them may be missing or of another type. */

import { fromEntries, isObject, type Json, type JsonObject } from "../values/json.ts";
import { asText, follow } from "../values/template.ts";
import { type Fault, fault } from "../world/effects.ts";

const LARGEST_COUNT = 2 ** 40;

export function valueAt(value: Json, ...steps: (string | number)[]): Json {
  return follow(value, steps) ?? null;
}

export function textAt(value: Json, ...steps: (string | number)[]): string {
  const found = follow(value, steps);
  return typeof found === "string" ? found : "";
}

export function listAt(value: Json, ...steps: (string | number)[]): Json[] {
  const found = follow(value, steps);
  return Array.isArray(found) ? found : [];
}

export function membersAt(value: Json, ...steps: (string | number)[]): JsonObject {
  const found = follow(value, steps);
  return isObject(found) ? found : {};
}

export function otherMembers(value: Json, ...names: string[]): JsonObject {
  return fromEntries(Object.entries(membersAt(value)).filter(([name]) => !names.includes(name)));
}

export function countAt(value: Json, ...steps: (string | number)[]): number | null {
  const found = follow(value, steps);
  if (typeof found !== "number") return null;
  return found >= 0 && found <= LARGEST_COUNT && found % 1 === 0 ? found : null;
}

/** Providers also report errors under status 200, above all in the middle of a stream. */
export function reportedError(value: Json): Fault | null {
  const error = valueAt(value, "error");
  if (error === null) return null;
  return fault("provider_error", { message: textAt(error, "message") || asText(error) });
}
