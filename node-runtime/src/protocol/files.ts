/**
 * Files in a run. A value holds only a small `File`, and the bytes lie apart in `Contents`.
 *
 * So templates, guards and events handle a file like any JSON, and a journal holds its bytes once.
 */

import { membersAt, textAt } from "../values/fields.ts";
import { fromEntries, type Json } from "../values/json.ts";
import { isMediaType } from "../values/media.ts";
import { collecting, type Work } from "../values/work.ts";

/** The bytes of a run's files in base64, by id. */
export type Contents = Map<string, string>;

const MEMBERS = ["id", "name", "media_type", "size"];

/** A file as a workflow sees it. `id` follows from the bytes, of which there are `size`. */
export type File = { id: string; name: string; media_type: string; size: number };

export function fileId(data: Uint8Array): string {
  const { createHash } = process.getBuiltinModule("node:crypto");
  return `file-${createHash("sha256").update(data).digest("hex").slice(0, 32)}`;
}

/** @internal The published types cannot name `Buffer`. */
export function keepFile(contents: Contents, name: string, mediaType: string, data: Buffer): File {
  const file = { id: fileId(data), name, media_type: mediaType, size: data.length };
  contents.set(file.id, data.toString("base64"));
  return file;
}

/** @internal */
export function dataOf(contents: Contents, id: string): Buffer {
  return Buffer.from(contents.get(id) ?? "", "base64");
}

/** A file's text, the same whichever system saved it. */
export function textOf(contents: Contents, id: string): string {
  return new TextDecoder().decode(dataOf(contents, id)).replaceAll("\r\n", "\n");
}

/** The file that a value stands for, if the run has it. A model may have written the value. */
export function asFile(value: Json, contents: Contents): File | null {
  const [id, kind] = [textAt(value, "id"), textAt(value, "media_type")];
  const content = contents.get(id);
  if (content === undefined || !isMediaType(kind)) return null;
  if (Object.keys(membersAt(value)).some((key) => !MEMBERS.includes(key))) return null;
  const size = Buffer.byteLength(content, "base64");
  return { id, name: textAt(value, "name"), media_type: kind, size };
}

/** The files of a value that is a file, null or a list of such values. Null for any other. */
export function listedFiles(value: Json, contents: Contents): File[] | null {
  if (value === null) return [];
  if (!Array.isArray(value)) {
    const file = asFile(value, contents);
    return file && [file];
  }
  const lists = value.map((item) => listedFiles(item, contents));
  return lists.every((list) => list !== null) ? lists.flat() : null;
}

/** The files anywhere in a value, each once, in the order of their names. */
export function* filesIn(value: Json, contents: Contents): Work<File[]> {
  const found = new Map<string, File>();

  function* note(file: File): Work<Json> {
    yield;
    found.set(`${file.id} ${file.media_type} ${file.name}`, file);
    return null;
  }

  yield* replacingFiles(value, contents, note);
  return [...found.values()].sort(comparingBy("name", "id", "media_type"));
}

export function* replacingFiles(
  value: Json,
  contents: Contents,
  replace: (file: File) => Work<Json>,
): Work<Json> {
  if (contents.size === 0 || typeof value !== "object" || value === null) return value;
  yield;
  const file = asFile(value, contents);
  if (file) return yield* replace(file);
  const inner = Object.values(value);
  const items = yield* collecting(inner, (item) => replacingFiles(item, contents, replace));
  if (Array.isArray(value)) return items;
  return fromEntries(Object.keys(value).map((key, at) => [key, items[at] as Json]));
}

/** The order in which Python compares tuples of these members, each in UTF-8. */
export function comparingBy(...keys: Exclude<keyof File, "size">[]) {
  return (left: File, right: File): number => {
    const key = keys.find((each) => left[each] !== right[each]);
    return key ? Buffer.compare(Buffer.from(left[key]), Buffer.from(right[key])) : 0;
  };
}
