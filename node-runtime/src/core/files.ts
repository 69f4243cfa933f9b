/** What guards read of a file: its name and any text, and never the id by which it is found. */

import {
  asFile,
  type Contents,
  type File,
  keepFile,
  replacingFiles,
  textOf,
} from "../protocol/files.ts";
import type { Redactor } from "../spec/index.ts";
import type { Json } from "../values/json.ts";
import { isTextual } from "../values/media.ts";
import { Redaction } from "../values/redaction.ts";
import { asText } from "../values/template.ts";
import type { Work } from "../values/work.ts";

export function* withFilesRead(value: Json, contents: Contents): Work<Json> {
  function* read(file: File): Work<Json> {
    yield;
    return [file.name, isTextual(file.media_type) ? textOf(contents, file.id) : null];
  }

  return yield* replacingFiles(value, contents, read);
}

/** A redacted text is a new file. No journal holds that, since a replay makes it again. */
export class FileRedaction extends Redaction {
  readonly #contents: Contents;

  constructor(redactors: Redactor[], contents: Contents) {
    super(redactors);
    this.#contents = contents;
  }

  *redacting(value: Json): Work<Json> {
    const file = this.#contents.size > 0 ? asFile(value, this.#contents) : null;
    if (file === null) return yield* super.redacting(value);
    const name = asText(yield* super.redacting(file.name));
    const text = isTextual(file.media_type) ? textOf(this.#contents, file.id) : "";
    const changed = text && asText(yield* super.redacting(text));
    if (changed === text) return { ...file, name };
    return keepFile(this.#contents, name, file.media_type, Buffer.from(changed));
  }
}
