/** The object that asks for a run: a line of a batch, or the arguments of the MCP tool. */

import { UsageError } from "../../errors.ts";
import type { GivenFile } from "../../options.ts";
import type { Spec } from "../../spec/index.ts";
import { textAt, valueAt } from "../../values/fields.ts";
import { isObject, type Json } from "../../values/json.ts";
import { fromBase64 } from "../../world/files.ts";

export interface Request {
  input: Json;
  session: string | undefined;
  caller: string | undefined;
  files: GivenFile[];
}

/** Checks the object. `optional` has the keys allowed beside `input`; null or "" is unset. */
export function readRequest(value: Json, optional: string[]): Request {
  if (!isObject(value) || value.input === undefined) {
    throw new UsageError('Expected an object with the key "input".');
  }
  const known = ["input", ...optional];
  if (Object.keys(value).some((key) => !known.includes(key))) {
    throw new UsageError(`There is an unknown key. The keys are: ${known.join(", ")}.`);
  }
  return {
    input: value.input,
    session: identifier(value, "session"),
    caller: identifier(value, "caller"),
    files: files(value.files ?? []),
  };
}

/** The key for files, if the workflow takes any. */
export function fileKeys(spec: Spec): string[] {
  return spec.files ? ["files"] : [];
}

function identifier(members: Record<string, Json>, key: string): string | undefined {
  const value = members[key] ?? null;
  if (value !== null && typeof value !== "string")
    throw new UsageError(`"${key}" must be a string.`);
  return value || undefined;
}

/** Never a path: whoever sends the request must not choose a file of this machine. */
function files(value: Json): GivenFile[] {
  return (Array.isArray(value) ? value : [null]).map((item) => {
    const [name, data] = [textAt(item, "name"), fromBase64(valueAt(item, "data"))];
    if (!name || data === null) {
      throw new UsageError(
        '"files" must be a list of {name, media_type, data}, with data in base64.',
      );
    }
    return { name, media_type: textAt(item, "media_type"), data };
  });
}
