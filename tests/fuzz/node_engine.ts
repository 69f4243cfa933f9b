/**
 * Plays scripts on the Node engine. Only the socket is replaced, at `HttpClient.send`. It mirrors
 * `python_engine.py`.
 */

import { createHash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { runToResult } from "../../node-runtime/src/flows/start.ts";
import { Pipeline, Snapshot, UsageError } from "../../node-runtime/src/index.ts";
import { Journal, type Sink } from "../../node-runtime/src/journal/journal.ts";
import { Recording, readRecording } from "../../node-runtime/src/journal/recording.ts";
import type { ResumeOptions, RunOptions } from "../../node-runtime/src/options.ts";
import type { Turn } from "../../node-runtime/src/protocol/effects.ts";
import type { Spec } from "../../node-runtime/src/spec/index.ts";
import { canonical, type Json, parse } from "../../node-runtime/src/values/json.ts";
import { Failure } from "../../node-runtime/src/world/failure.ts";
import { HttpClient } from "../../node-runtime/src/world/http/client.ts";
import { readReply } from "../../node-runtime/src/world/http/round-trip.ts";
import {
  type Conversation,
  ConversationFiles,
  type Conversations,
} from "../../node-runtime/src/world/state/conversations.ts";
import { functions, listener, unmarking } from "./host.mjs";

type Script = {
  id: string;
  opening: string;
  portable: boolean;
  pace: number;
  turns: string | null;
  journal: string[];
  answer: boolean | null;
  replay: boolean;
  approvals: Record<string, boolean | null>;
  replies: Record<string, (string | [number, Record<string, string>, string])[]>;
};
type Job = {
  spec: string;
  digest: string;
  environ: Record<string, string>;
  interpreters: string;
  hang_seconds: number;
};
type Given = { input: Json; options: RunOptions };
type Seen = { events: Json[]; requests: Record<string, Json[]>; [key: string]: unknown };

class Memory implements Sink {
  readonly location = "journal";
  lines: string[];
  readonly #script: Script;

  constructor(script: Script) {
    this.lines = [...script.journal];
    this.#script = script;
  }

  async append(record: Json, durable: boolean): Promise<boolean> {
    const line = canonical(record);
    this.lines.push(line);
    if (durable) await delay(this.#script, line);
    return true;
  }
}

class ScriptedConversations implements Conversations {
  turns: Turn[] | null = null;
  readonly #files: ConversationFiles;

  constructor(environ: Record<string, string>) {
    this.#files = new ConversationFiles(environ);
  }

  async recall(conversation: Conversation, count: number): Promise<Turn[]> {
    return this.turns ?? this.#files.recall(conversation, count);
  }

  async remember(conversation: Conversation, runId: string, turn: Turn): Promise<void> {
    if (this.turns === null) await this.#files.remember(conversation, runId, turn);
  }
}

export class NodeEngine {
  readonly #snapshot: Snapshot;
  readonly #conversations: ScriptedConversations;
  readonly #pipeline: Pipeline;
  readonly #hangSeconds: number;

  constructor({ spec, digest, environ, interpreters, hang_seconds }: Job) {
    const conversations = new ScriptedConversations(environ);
    this.#snapshot = new Snapshot(parse(spec, 300) as Spec, digest);
    this.#conversations = conversations;
    this.#pipeline = new Pipeline(this.#snapshot, { environ, conversations, interpreters });
    this.#hangSeconds = hang_seconds;
  }

  async play(script: Script): Promise<[string, string[]]> {
    const seen: Seen = { events: [], deltas: [], requests: {} };
    const sink = new Memory(script);
    this.#conversations.turns = script.turns === null ? null : (parse(script.turns) as Turn[]);
    HttpClient.prototype.send = socket(script, seen);
    let timer: NodeJS.Timeout | undefined;
    const hang = new Promise((_, reject) => {
      timer = setTimeout(reject, this.#hangSeconds * 1000, new Error("The run hangs."));
    });
    try {
      const work = this.#carryOut(script, sink, seen);
      Object.assign(seen, await Promise.race([work, hang]));
    } catch (error) {
      seen.crash = (error as Error).stack;
    }
    clearTimeout(timer);
    return [canonical(seen as Json), sink.lines];
  }

  async close(): Promise<void> {
    await this.#pipeline.close();
  }

  async #carryOut(script: Script, sink: Memory, seen: Seen) {
    const approve = async (request: Json) => {
      const question = canonical(request);
      await delay(script, question);
      return script.approvals[question];
    };
    const opening = JSON.parse(script.opening, unmarking);
    const options = {
      on_event: listener(seen),
      approve: script.answer ?? approve,
      tools: functions(opening.answers, noteCall.bind(null, seen)),
    };
    if (script.portable) return { result: await this.#resumeText(sink, options) };
    let recording: Recording;
    try {
      recording = this.#recording(script, opening, sink);
    } catch (error) {
      if (error instanceof UsageError) return { refused: error.message };
      throw error;
    }
    if (script.replay) {
      const journal = new Journal(recording, null, sink);
      return { result: await runToResult(this.#snapshot, journal, options.on_event) };
    }
    return { result: await this.#pipeline.carryOut(recording, sink, options) };
  }

  async #resumeText(sink: Memory, options: ResumeOptions) {
    const result = await this.#pipeline.resume(sink.lines.join("\n"), options);
    if (result.pending) {
      sink.lines = result.pending.journal.trimEnd().split("\n");
      result.pending.journal = sink.location;
    }
    return result;
  }

  #recording(script: Script, given: Given, sink: Memory): Recording {
    const { lines, location } = sink;
    if (lines.length > 0) return readRecording(location, lines, this.#snapshot.digest);
    const opening = { ...this.#pipeline.begin(given.input, given.options), run_id: script.id };
    lines.push(canonical(opening));
    return new Recording(opening);
  }
}

function socket(script: Script, seen: Seen): HttpClient["send"] {
  return async (message, _route, limit, signal) => {
    const { method, url, headers, body } = message;
    const step = headers.get("twincast-step") as string;
    const { scheme, host, port } = url.origin;
    const sent = [Object.fromEntries(headers), body?.toString("latin1") ?? null];
    seen.requests[step] ??= [];
    seen.requests[step].push([method, scheme, host, port, url.target, ...sent]);
    const reply = script.replies[step]?.shift() ?? "unreachable";
    await delay(script, step);
    if (typeof reply === "string") throw new Failure(reply);
    const [status, named, bytes] = reply;
    const [received, whole] = [new Map(Object.entries(named)), Buffer.from(bytes, "latin1")];
    if (!message.watch) return { status, headers: received, body: whole };
    const read = await readReply(message, status, received, inPieces(script, whole), limit, signal);
    return { status, headers: received, body: read as Buffer };
  };
}

async function* inPieces(script: Script, body: Buffer): AsyncGenerator<Buffer> {
  const size = 1 + (script.pace % 300);
  for (let start = 0; start < body.length; start += size) yield body.subarray(start, start + size);
}

function noteCall(seen: Seen, name: string, args: Json, step: string): void {
  seen.requests[step] ??= [];
  seen.requests[step].push([name, args]);
}

async function delay(script: Script, key: string): Promise<void> {
  const drawn = createHash("sha256").update(`${script.pace} ${key}`).digest().readUInt8();
  for (let round = 0; round < (drawn % 5) ** 2; round++) await setImmediate();
}
