/** Files at the edge of a run: those that replies bring, and those that code and functions get. */

import type { CodeReply } from "../protocol/effects.ts";
import {
  type Contents,
  comparingBy,
  dataOf,
  type File,
  keepFile,
  replacingFiles,
  textOf,
} from "../protocol/files.ts";
import { fromEntries, type Json, typeName } from "../values/json.ts";
import { extensionOf, isTextual, isUtf8, mediaTypeOf, UNKNOWN } from "../values/media.ts";
import { cut, lower, wellFormed } from "../values/text.ts";
import type { Work } from "../values/work.ts";
import { Failure } from "./failure.ts";
import type { Secrets } from "./secrets.ts";

/** A file as code or a function returns it. */
export type Described = { name: string; media_type: string; data?: unknown; text?: unknown };

const NAME_CHARACTERS = 255;
const MEMBERS = ["id", "name", "media_type", "size", "data", "text"];
const ALWAYS_BINARY = /^(?:image|audio|video|font)\/|^application\/pdf$/;
// https://www.rfc-editor.org/rfc/rfc6266#section-4.3
const ENCODED_NAME = /filename\*[ \t]*=[ \t]*[Uu][Tt][Ff]-8'[^']*'([^; \t]+)/;
const PLAIN_NAME = /filename[ \t]*=[ \t]*(?:"([^"]*)"|([^; \t]+))/;
const ESCAPED_BYTES = /(?:%[0-9A-Fa-f]{2})+/g;
const NOT_BASE64 = /[^A-Za-z0-9+/]/;

/** Adds files to the contents of one run, with no secret in their names or texts. */
export class Files {
  readonly contents: Contents;
  readonly #secrets: Secrets;

  constructor(contents: Contents, secrets: Secrets) {
    this.contents = contents;
    this.#secrets = secrets;
  }

  /** Only the last part of `path` is kept, since a name may become a path somewhere. */
  keep(path: string, declared: string, given: Buffer): File {
    const last = this.#secrets.scrub(wellFormed(path)).split(/[/\\]/).at(-1) as string;
    const kind = mediaTypeOf(last, this.#secrets.scrub(declared), given);
    const isText = isTextual(kind) && isUtf8(given);
    const data = isText ? Buffer.from(this.#secrets.scrub(given.toString())) : given;
    const name = cut(last, NAME_CHARACTERS) || `file.${extensionOf(kind)}`;
    return keepFile(this.contents, name, kind, data);
  }

  /** A secret cannot be removed from bytes without breaking the file, so the call fails. */
  keepReply(name: string, declared: string, data: Buffer): File {
    const isText = isTextual(mediaTypeOf(name, declared, data)) && isUtf8(data);
    if (!isText && this.#secrets.holdsPlainly(data.toString("latin1"))) {
      throw new Failure("file_secret");
    }
    return this.keep(name, declared, data);
  }

  /** The value with each file's `data`, in base64 or as bytes, and with its `text` if any. */
  *opened(value: Json, form: "base64" | "bytes"): Work<unknown> {
    const contents = this.contents;

    function* openFile(file: File): Work<Json> {
      yield;
      // A small Buffer shares its memory with others, so the bytes are copied.
      const data =
        form === "bytes" ? new Uint8Array(dataOf(contents, file.id)) : contents.get(file.id);
      const opened = { ...file, data: data as Json };
      return isTextual(file.media_type) ? { ...opened, text: textOf(contents, file.id) } : opened;
    }

    return yield* replacingFiles(value, contents, openFile);
  }

  /** Keeps the files that a function returned: the value itself, or its items or members. */
  returned(given: unknown, read: (file: Described) => Buffer | null): CodeReply {
    const files: File[] = [];

    const kept = (item: unknown): unknown => {
      if (!isDescribed(item)) return item;
      const data = read(item);
      if (data === null) return item;
      files.push(this.keepReply(item.name, item.media_type, data));
      return files.at(-1);
    };

    let value = kept(given);
    if (Array.isArray(value)) {
      value = value.map(kept);
    } else if (typeName(value) === "Object" && files.length === 0) {
      value = fromEntries(Object.entries(value as object).map(([key, item]) => [key, kept(item)]));
    }
    files.sort(comparingBy("id", "name", "media_type"));
    return files.length > 0 ? { value: value as Json, files } : { value: value as Json };
  }
}

/** Services call JSON `application/octet-stream`, so for most types the bytes decide. */
export function isFileReply(contentType: string, kind: string, body: Buffer): boolean {
  if (body.length === 0 || !kind || isTextual(kind)) return false;
  if (ALWAYS_BINARY.test(kind)) return true;
  return (kind === UNKNOWN || !lower(contentType).includes("charset")) && !isUtf8(body);
}

export function nameIn(disposition: string): string {
  const encoded = ENCODED_NAME.exec(disposition)?.[1];
  if (encoded !== undefined) {
    // `decodeURIComponent` would refuse a name that is not UTF-8.
    const unescaped = (run: string) => Buffer.from(run.replaceAll("%", ""), "hex").toString();
    return encoded.replace(ESCAPED_BYTES, unescaped);
  }
  const plain = PLAIN_NAME.exec(disposition);
  return plain?.[1] || plain?.[2] || "";
}

/** Null unless the value is base64. Line breaks in it are passed over. */
export function fromBase64(text: unknown): Buffer | null {
  if (typeof text !== "string") return null;
  const joined = text.replace(/[\r\n]/g, "");
  // Node's own decoder passes over whatever it does not know.
  const digits = joined.slice(0, -2) + joined.slice(-2).replace(/=+$/, "");
  return joined.length % 4 === 0 && !NOT_BASE64.test(digits) ? Buffer.from(joined, "base64") : null;
}

/** `text` wins, since code that has changed it may have left the old `data` beside it. */
export function writtenByCode({ text, data }: Described): Buffer | null {
  return typeof text === "string" ? Buffer.from(text) : fromBase64(data);
}

/** A view of the value's bytes, if it has any. Under a test runner, `instanceof` would miss them. */
export function asBytes(data: unknown): Buffer | null {
  if (ArrayBuffer.isView(data)) return Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  return typeName(data) === "ArrayBuffer" ? Buffer.from(data as ArrayBuffer) : null;
}

function isDescribed(item: unknown): item is Described {
  if (typeName(item) !== "Object") return false;
  const { name, media_type: kind } = item as Described;
  if (typeof name !== "string" || typeof kind !== "string") return false;
  const members = Object.entries(item as object);
  return members.every(([key, member]) => member === undefined || MEMBERS.includes(key));
}
