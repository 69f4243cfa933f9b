/** A journal on disk: JSON Lines, readable by its owner alone. */

import {
  closeSync,
  fsyncSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { UsageError } from "../errors.ts";
import { canonical, isObject, JsonError, parse } from "../values/json.ts";
import type { JournalRecord, Opening, Sink } from "./journal.ts";

const UNFINISHED: unknown[] = ["approval_required", "cancelled", "outcome_unknown"];

export class JournalFile implements Sink {
  readonly #descriptor: number;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
  }

  /** Replaces the journal of a finished run, and nothing else. */
  static create(path: string, opening: Opening): JournalFile {
    let file: JournalFile | undefined;
    try {
      if (statSync(path, { throwIfNoEntry: false })?.isFile()) removeFinished(path);
      file = new JournalFile(openSync(path, "a", 0o600));
      file.#write(opening, false);
      return file;
    } catch (error) {
      file?.close();
      throw error instanceof UsageError ? error : unwritable(path, error);
    }
  }

  async append(record: JournalRecord, durable: boolean): Promise<boolean> {
    try {
      this.#write(record, durable);
    } catch {
      return false;
    }
    return true;
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  #write(record: JournalRecord, durable: boolean): void {
    writeFileSync(this.#descriptor, `${canonical(record)}\n`);
    if (durable) fsyncSync(this.#descriptor);
  }
}

function removeFinished(path: string): void {
  const lastLine = readFileSync(path, "utf8")
    .split(/\r?\n/)
    .findLast((line) => line);
  if (lastLine && !endsRun(lastLine)) {
    throw new UsageError(
      `${path} exists and is not the journal of a finished run. ` +
        "Remove it, or choose another path for the journal.",
    );
  }
  rmSync(path);
}

function endsRun(line: string): boolean {
  try {
    const record = parse(line);
    return isObject(record) && record.type === "end" && !UNFINISHED.includes(record.stop_reason);
  } catch (error) {
    if (error instanceof JsonError) return false;
    throw error;
  }
}

function unwritable(path: string, error: unknown): UsageError {
  const code = (error as NodeJS.ErrnoException).code ?? "EIO";
  return new UsageError(
    `Cannot write the journal ${path} (${code}). Check its folder and free space.`,
  );
}
