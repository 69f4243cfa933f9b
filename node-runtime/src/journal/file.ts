/** A journal on disk: JSON Lines, readable by its owner alone. */

import {
  chmodSync,
  closeSync,
  existsSync,
  fsyncSync,
  openSync,
  readFileSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { resolve } from "node:path";
import { logCause } from "../debug.ts";
import { UsageError } from "../errors.ts";
import { errorCode, makeFolderFor, readRecord, syncName } from "../json-lines.ts";
import { canonical, isObject } from "../values/json.ts";
import type { Sink } from "./journal.ts";
import { type Claim, lock, unlock } from "./lock.ts";
import { type JournalRecord, type Opening, type Recording, readRecording } from "./recording.ts";

export const UNFINISHED: unknown[] = ["approval_required", "cancelled", "outcome_unknown"];

/** Reads and writes one journal. It stores nothing until it is created or reopened. */
export class JournalFile implements Sink {
  readonly location: string;
  readonly #path: string;
  #descriptor: number | null = null;
  #claim: Claim | null = null;
  #isNameSynced = false;

  constructor(path: string) {
    this.location = resolve(path);
    this.#path = path;
  }

  /** Starts a new journal. It may replace that of a finished run, but no other content. */
  create(records: JournalRecord[]): void {
    try {
      if (!existsSync(this.#path)) closeSync(openSync(this.#path, "a", 0o600));
      // A device or a pipe has no folder to lock it in, and cannot be resumed.
      if (isFile(this.#path)) {
        this.#claim = lock(this.#path);
        this.#emptyFinished();
      }
      this.#descriptor = openSync(this.#path, "a", 0o600);
      for (const record of records) this.#write(record, false);
    } catch (error) {
      throw error instanceof UsageError ? error : this.#unwritable(error);
    }
  }

  read(specDigest: string): Recording {
    return this.#parse(this.#contents(), specDigest);
  }

  /**
   * Opens the journal to resume it, and cuts off a torn last line.
   *
   * Nothing changes unless the whole file can be read.
   */
  reopen(specDigest: string): Recording {
    try {
      if (isFile(this.#path)) this.#claim = lock(this.#path);
      const data = this.#contents();
      const recording = this.#parse(data, specDigest);
      const whole = wholeLines(data);
      truncateSync(this.#path, whole.length);
      this.#descriptor = openSync(this.#path, "a");
      writeFileSync(this.#descriptor, whole.at(-1) === 0x0a ? "" : "\n");
      return recording;
    } catch (error) {
      throw error instanceof UsageError ? error : this.#unwritable(error);
    }
  }

  async append(record: JournalRecord, durable: boolean): Promise<boolean> {
    try {
      this.#write(record, durable);
    } catch (error) {
      logCause("cannot write the journal", error);
      return false;
    }
    return true;
  }

  close(): void {
    if (this.#descriptor !== null) closeSync(this.#descriptor);
    if (this.#claim !== null) unlock(this.#claim);
  }

  #write(record: JournalRecord, durable: boolean): void {
    if (this.#descriptor === null) return;
    writeFileSync(this.#descriptor, `${canonical(record)}\n`);
    if (!durable || this.#claim === null) return;
    fsyncSync(this.#descriptor);
    if (!this.#isNameSynced) {
      // The claim lies beside the journal, wherever links and the working folder lead by now.
      syncName(this.#claim.path);
      this.#isNameSynced = true;
    }
  }

  #contents(): Buffer {
    try {
      return readFileSync(this.#path);
    } catch (error) {
      throw new UsageError(
        `Cannot read the journal ${this.#path} (${errorCode(error)}). Check its path.`,
      );
    }
  }

  #parse(data: Buffer, specDigest: string): Recording {
    return readRecording(this.#path, text(wholeLines(data)).split("\n"), specDigest);
  }

  /** The path may be a link, such as /dev/stdout, so it is never removed. */
  #emptyFinished(): void {
    const lastLine = text(this.#contents())
      .split(/\r?\n/)
      .findLast((line) => line);
    if (lastLine && !endsRun(lastLine)) {
      throw new UsageError(
        `${this.#path} exists and is not the journal of a finished run. ` +
          "Resume it, remove it, or choose another path for the journal.",
      );
    }
    chmodSync(this.#path, 0o600);
    truncateSync(this.#path);
  }

  #unwritable(error: unknown): UsageError {
    return new UsageError(
      `Cannot write the journal ${this.#path} (${errorCode(error)}). ` +
        "Check its folder and free space.",
    );
  }
}

/** Keeps the records in memory, and makes a file of them only if the run pauses. */
export class JournalOnPause implements Sink {
  location = "";
  readonly #locate: () => string;
  readonly #records: JournalRecord[];
  #file: JournalFile | null = null;

  constructor(locate: () => string, opening: Opening) {
    this.#locate = locate;
    this.#records = [opening];
  }

  async append(record: JournalRecord, durable: boolean): Promise<boolean> {
    if (this.#file === null && record.type !== "question") {
      this.#records.push(record);
      return true;
    }
    try {
      return await (this.#file ?? this.#create()).append(record, durable);
    } catch (error) {
      logCause("cannot make the journal", error);
      return false;
    }
  }

  close(): void {
    this.#file?.close();
  }

  #create(): JournalFile {
    this.location = this.#locate();
    makeFolderFor(this.location);
    this.#file = new JournalFile(this.location);
    this.#file.create(this.#records);
    return this.#file;
  }
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

function text(data: Buffer): string {
  return new TextDecoder().decode(data);
}

/** Drops a torn last line: one that has no line end and is not a whole record. */
function wholeLines(data: Buffer): Buffer {
  const start = data.lastIndexOf("\n") + 1;
  return isObject(readRecord(text(data.subarray(start)))) ? data : data.subarray(0, start);
}

function endsRun(line: string): boolean {
  const record = readRecord(line);
  return isObject(record) && record.type === "end" && !UNFINISHED.includes(record.stop_reason);
}
