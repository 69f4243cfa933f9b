/** Reads what an application gives a run, for the first record of its journal. */

import { closeSync, openSync, readSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { UsageError } from "./errors.ts";
import { checkFiles, takeInput } from "./flows/input.ts";
import { FORMAT, type Opening } from "./journal/recording.ts";
import { errorCode } from "./json-lines.ts";
import type { RunOptions } from "./options.ts";
import type { Turn } from "./protocol/effects.ts";
import type { File } from "./protocol/files.ts";
import { Wording } from "./protocol/wording.ts";
import type { Snapshot } from "./snapshot.ts";
import { type FileRule, historyTurns, type Spec } from "./spec/index.ts";
import { membersAt } from "./values/fields.ts";
import {
  adopt,
  canonical,
  fromEntries,
  isObject,
  type Json,
  JsonError,
  type JsonObject,
} from "./values/json.ts";
import { asText } from "./values/template.ts";
import { lower, trim, wellFormed } from "./values/text.ts";
import { asBytes, Files } from "./world/files.ts";
import type { Secrets } from "./world/secrets.ts";

type Message = { role: "user" | "assistant"; content: string };
type ReadFile = [name: string, declared: string, data: Buffer];

const FILE_KEYS = ["name", "media_type", "data"];
const READ_BYTES = 1024 * 1024;

/** May throw `JsonError` for the input, and `UsageError` for an option. */
export function openRun(
  snapshot: Snapshot,
  input: unknown,
  options: RunOptions,
  secrets: Secrets,
): Opening {
  const { randomBytes } = process.getBuiltinModule("node:crypto");
  const spec = snapshot.spec;
  const value = takeInput(input, spec.bounds.input_bytes);
  const opening: Opening = {
    type: "run",
    format: FORMAT,
    spec_digest: snapshot.digest,
    run_id: randomBytes(16).toString("hex"),
    input: secrets.scrubJson(value),
    session: identifier("session", options.session),
    caller: identifier("caller", options.caller),
  };
  const { history, state, files } = options;
  if (history == null && state != null && opening.session !== null) {
    throw new UsageError("A session has its own state. Pass history too, or leave out state.");
  }
  if (history != null || state != null) {
    opening.history = secrets.scrubJson(takeHistory(spec, history ?? [], value)) as Turn[];
    opening.state = membersAt(secrets.scrubJson(takeState(spec, state)));
  }
  const store = new Files(new Map(), secrets);
  const taken = takeFiles(spec.files, files ?? [], store);
  if (taken.length > 0) [opening.files, opening.contents] = [taken, fromEntries(store.contents)];
  return opening;
}

function identifier(name: string, value: unknown): string | null {
  if (value != null && typeof value !== "string") {
    throw new UsageError(`The option ${name} must be text.`);
  }
  return value ? wellFormed(value) : null;
}

/**
 * The latest messages as turns. A table's rows need not alternate, and no message is lost.
 *
 * Only a last message that is the input itself is left out: many applications store it first.
 */
function takeHistory(spec: Spec, given: unknown, question: Json): Turn[] {
  if ((spec.revision ?? 1) < 2) {
    throw new UsageError("The option history needs a newer snapshot. Build the workflow again.");
  }
  if (!Array.isArray(given)) {
    throw new UsageError("The option history must be a list of messages, each {role, content}.");
  }
  const messages = Array.from(given, (each, index) => message(index + 1, each));
  const last = messages.at(-1);
  if (last?.role === "user" && last.content === asText(question)) messages.pop();
  const written = messages.filter(({ content }) => trim(content));
  const turns = inTurns(new Wording(spec), written).slice(-(historyTurns(spec) ?? 0));
  checkSize("history", turns, spec.bounds.response_bytes);
  return turns;
}

function takeState(spec: Spec, given: unknown): JsonObject {
  let state: Json = null;
  try {
    state = adopt(given ?? {});
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
  }
  if (!isObject(state)) {
    throw new UsageError("The option state must be the JSON object that the last result gave.");
  }
  if (Object.keys(state).length > 0 && !spec.graph?.state) {
    throw new UsageError("This workflow keeps no state. Leave out the option state.");
  }
  checkSize("state", state, spec.bounds.response_bytes);
  return state;
}

/** Keeps the files in `store`, unless they break the rule and the run will refuse them. */
function takeFiles(rule: FileRule | undefined, given: unknown, store: Files): File[] {
  if (!Array.isArray(given)) {
    throw new UsageError(
      "The option files must be a list of paths or of {name, media_type, data}.",
    );
  }
  if (given.length === 0) return [];
  if (rule === undefined) {
    throw new UsageError(
      "This workflow takes no files. Give it a `files` section and build again.",
    );
  }
  const files: File[] = [];
  let isRefused = given.length > rule.max;
  for (const [index, each] of given.entries()) {
    // After a refusal only the count matters.
    const [name, declared, data] = readFile(index + 1, each, isRefused ? 0 : rule.bytes + 1);
    const file = store.keep(name, declared, data);
    // Removing a secret may shorten a file that was cut, which must not pass for a whole one.
    files.push(data.length > rule.bytes ? { ...file, size: data.length } : file);
    isRefused ||= checkFiles(rule, files) !== null;
  }
  if (isRefused) store.contents.clear();
  return files;
}

/** Other members, such as a row's id, are passed over. */
function message(number: number, given: unknown): Message {
  const where = `Message ${number} of the option history`;
  if (!isObject(given) || typeof given.role !== "string") {
    throw new UsageError(`${where} must be an object with role and content.`);
  }
  const [role, content] = [lower(trim(given.role)), given.content];
  if (role !== "user" && role !== "assistant") {
    throw new UsageError(
      `${where} has the role ${canonical(role)}. Pass only user and assistant messages: ` +
        "the workflow has its own prompt and tools.",
    );
  }
  if (typeof content !== "string") {
    throw new UsageError(`${where} must have text as its content. Files go in the option files.`);
  }
  return { role, content: wellFormed(content) };
}

function inTurns(wording: Wording, messages: Message[]): Turn[] {
  const pairs: Record<Message["role"], string[]>[] = [];
  for (const { role, content } of messages) {
    const last = pairs.at(-1);
    if (!last || (role === "user" && last.assistant.length > 0)) {
      pairs.push({ user: [], assistant: [] });
    }
    pairs.at(-1)?.[role].push(content);
  }
  return pairs.map(({ user, assistant }) => ({
    input: user.join("\n\n") || wording.say("history.opening"),
    output: assistant.join("\n\n") || wording.say("history.unanswered"),
  }));
}

function checkSize(option: string, value: Json, limit: number): void {
  if (Buffer.byteLength(canonical(value)) > limit) {
    throw new UsageError(`The option ${option} is larger than ${limit} bytes. Pass less of it.`);
  }
}

/** The name, the declared type, and at most `limit` bytes. */
function readFile(number: number, given: unknown, limit: number): ReadFile {
  if (typeof given === "string" || given instanceof URL) {
    let path = String(given);
    try {
      if (given instanceof URL || path.startsWith("file://")) path = fileURLToPath(path);
      return [path, "", readStart(path, limit)];
    } catch (error) {
      const code = error instanceof TypeError ? "EINVAL" : errorCode(error);
      throw new UsageError(`Cannot read the file ${path} (${code}). Check its path.`);
    }
  }
  if (isObject(given) && Object.keys(given).every((key) => FILE_KEYS.includes(key))) {
    const [name, kind, data] = [given.name, given.media_type || "", asBytes(given.data)];
    if (typeof name === "string" && typeof kind === "string" && data !== null) {
      return [name, kind, data.subarray(0, limit)];
    }
  }
  throw new UsageError(
    `Item ${number} of the option files must be a path, or {name, media_type, data} ` +
      "with the file's bytes as data.",
  );
}

/** It reads at least once, since only that shows that the path is a folder's. */
function readStart(path: string, limit: number): Buffer {
  const descriptor = openSync(path, "r");
  try {
    const room = Buffer.allocUnsafe(READ_BYTES);
    const pieces: Buffer[] = [];
    let [size, count] = [0, 0];
    do {
      count = readSync(descriptor, room);
      pieces.push(Buffer.from(room.subarray(0, count)));
      size += count;
    } while (count > 0 && size < limit);
    return Buffer.concat(pieces, Math.min(size, limit));
  } finally {
    closeSync(descriptor);
  }
}
