/** Reads the fields of a value from outside, where any may be missing or of another type. */

import { fromEntries, isObject, type Json, JsonError, type JsonObject } from "./json.ts";
import { parsing } from "./large-json.ts";
import { type Absent, follow } from "./template.ts";
import type { Work } from "./work.ts";

const LARGEST_COUNT = 2 ** 40;

/** The value of a text that may not be JSON. */
export function* jsonIn(text: string): Work<Json | Absent> {
  try {
    return yield* parsing(text);
  } catch (error) {
    if (error instanceof JsonError) return undefined;
    throw error;
  }
}

export function valueAt(value: Json, ...path: (string | number)[]): Json {
  return follow(value, path) ?? null;
}

export function textAt(value: Json, ...path: (string | number)[]): string {
  const found = follow(value, path);
  return typeof found === "string" ? found : "";
}

export function listAt(value: Json, ...path: (string | number)[]): Json[] {
  const found = follow(value, path);
  return Array.isArray(found) ? found : [];
}

export function membersAt(value: Json, ...path: (string | number)[]): JsonObject {
  const found = follow(value, path);
  return isObject(found) ? found : {};
}

export function otherMembers(value: Json, ...names: string[]): JsonObject {
  return fromEntries(Object.entries(membersAt(value)).filter(([name]) => !names.includes(name)));
}

/** A whole number from 0 to 2^40, or else null. */
export function countAt(value: Json, ...path: (string | number)[]): number | null {
  const found = follow(value, path);
  if (typeof found !== "number") return null;
  return found >= 0 && found <= LARGEST_COUNT && found % 1 === 0 ? found : null;
}
