/** Makes plain data of what a host function returns, as the language's own libraries would. */

import { fromEntries, JsonError, MAX_DEPTH, typeName } from "../values/json.ts";

/** What is not known stays as it is, such as a file's bytes. */
export function plain(given: unknown, depth = 0): unknown {
  if (depth > MAX_DEPTH)
    throw new JsonError(`the value is nested more than ${MAX_DEPTH} levels deep`);
  const value = describedByItself(given);
  if (Array.isArray(value)) return Array.from(value, (item) => plain(item, depth + 1) ?? null);
  if (typeName(value) !== "Object") return value;
  const members = Object.entries(value as object);
  return fromEntries(members.map(([key, member]) => [key, plain(member, depth + 1)]));
}

/** A class may hide members in its `toJSON`. That of a Buffer would list its bytes as numbers. */
function describedByItself(value: unknown): unknown {
  const { toJSON } = Object(value);
  return typeof toJSON === "function" && !ArrayBuffer.isView(value) ? toJSON.call(value) : value;
}
