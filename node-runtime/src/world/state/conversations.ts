/**
 * Stored conversations: a file for each, with a line for each turn.
 *
 * A turn is added by one write to the end of the file, which the operating system keeps apart from
 * those of other threads and processes. So no lock is needed, and a crash can tear only the last
 * line. The turn that follows a torn line says so, and any other line that cannot be read is damage.
 */

import {
  closeSync,
  fstatSync,
  fsyncSync,
  openSync,
  readFileSync,
  readSync,
  writeFileSync,
} from "node:fs";
import { errorCode, makeFolderFor, readRecord, syncName } from "../../json-lines.ts";
import type { Turn } from "../../protocol/effects.ts";
import { canonical, digest, isObject, type Json } from "../../values/json.ts";
import { trim } from "../../values/text.ts";
import { Failure } from "../failure.ts";
import type { Environment } from "../variables.ts";
import { stateFile } from "./folder.ts";

export const FORMAT = 1;

const AFTER_TORN_LINE = '{"after_torn_line":true';

/** What identifies a conversation. */
export type Conversation = [workflow: string, caller: string | null, session: string | null];

type StoredTurn = Turn & { run_id: string };

/** A store of conversations. Both methods may reject with `Failure`. */
export interface Conversations {
  /** The last `count` turns, oldest first. */
  recall(conversation: Conversation, count: number): Promise<Turn[]>;

  /** Adds a turn. A resumed run may add its turn again, which must count once. */
  remember(conversation: Conversation, runId: string, turn: Turn): Promise<void>;
}

export class ConversationFiles implements Conversations {
  readonly #environ: Environment;

  constructor(environ: Environment) {
    this.#environ = environ;
  }

  async recall(conversation: Conversation, count: number): Promise<Turn[]> {
    const path = this.#path(conversation);
    let text: string;
    try {
      text = new TextDecoder().decode(readFileSync(path));
    } catch (error) {
      if (errorCode(error) === "ENOENT") return [];
      throw unavailable(path, error);
    }
    return readTurns(path, text.split(/\r\n?|\n/)).slice(-count);
  }

  async remember(conversation: Conversation, runId: string, turn: Turn): Promise<void> {
    const path = this.#path(conversation);
    try {
      makeFolderFor(path);
      const descriptor = openSync(path, "a+", 0o600);
      try {
        const isTorn = endsTorn(descriptor);
        const record = { format: FORMAT, run_id: runId, ...turn, after_torn_line: isTorn };
        writeFileSync(descriptor, `${isTorn ? "\n" : ""}${canonical(record)}\n`);
        fsyncSync(descriptor);
      } finally {
        closeSync(descriptor);
      }
      syncName(path);
    } catch (error) {
      throw unavailable(path, error);
    }
  }

  #path(conversation: Conversation): string {
    return stateFile(this.#environ, "conversations", digest(conversation).replace("sha256:", ""));
  }
}

function readTurns(path: string, lines: string[]): Turn[] {
  const turns = new Map<string, Turn>();
  for (const [index, line] of lines.entries()) {
    const record = readRecord(line);
    if (isTurn(record)) {
      const { input, output, state } = record;
      turns.set(record.run_id, { input, output, ...(state && { state }) });
    } else if (trim(line) && !(record === null && wasTorn(lines, index + 1))) {
      throw new Failure("history_corrupt", { path, line: index + 1 });
    }
  }
  return [...turns.values()];
}

/**
 * Whether a crash tore the line: it has no line end, or the next line says that it had none.
 *
 * That next line may be torn too.
 */
function wasTorn(lines: string[], number: number): boolean {
  const start = lines[number]?.slice(0, AFTER_TORN_LINE.length);
  return start === undefined || (start !== "" && AFTER_TORN_LINE.startsWith(start));
}

function isTurn(record: Json): record is StoredTurn {
  if (!isObject(record) || record.format !== FORMAT) return false;
  const hasTexts = ["run_id", "input", "output"].every((key) => typeof record[key] === "string");
  return hasTexts && (record.state === undefined || isObject(record.state));
}

function endsTorn(descriptor: number): boolean {
  const last = Buffer.from("\n");
  readSync(descriptor, last, 0, 1, Math.max(fstatSync(descriptor).size - 1, 0));
  return last[0] !== 0x0a;
}

function unavailable(path: string, error: unknown): Failure {
  return new Failure("history_unavailable", { path, cause: errorCode(error) });
}
