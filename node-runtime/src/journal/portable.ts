/** A journal as a value, which an application keeps where it likes. It is a journal file's text. */

import { UsageError } from "../errors.ts";
import { canonical } from "../values/json.ts";
import { trim } from "../values/text.ts";
import type { Sink } from "./journal.ts";
import { type JournalRecord, type Opening, type Recording, readRecording } from "./recording.ts";

const NAME = "that was passed as text";

/** A journal's text, or null for a path. No message may quote the text as if it were one. */
export function portableText(journal: unknown): string | null {
  if (ArrayBuffer.isView(journal)) return new TextDecoder().decode(journal as Uint8Array);
  if (typeof journal !== "string") {
    throw new UsageError("resume needs the pending.journal of a paused run, or a journal's path.");
  }
  return /^(?:\{"|"\{)/.test(trim(journal)) ? journal : null;
}

/** Keeps the records in memory, and writes them out only if the run pauses. */
export class PortableJournal implements Sink {
  readonly location = "";
  #earlier = "";
  readonly #records: JournalRecord[] = [];

  create(opening: Opening): void {
    this.#records.push(opening);
  }

  /** A text that was cut short may have lost a write, which must not be made again. */
  reopen(text: string, specDigest: string): Recording {
    const recording = readRecording(NAME, text.split("\n"), specDigest);
    if (recording.closing === null) {
      throw new UsageError(`The journal ${NAME} is cut short. Store all of pending.journal.`);
    }
    this.#earlier = `${trim(text)}\n`;
    return recording;
  }

  async append(record: JournalRecord): Promise<boolean> {
    this.#records.push(record);
    return true;
  }

  text(): string {
    return this.#earlier + this.#records.map((record) => `${canonical(record)}\n`).join("");
  }
}
