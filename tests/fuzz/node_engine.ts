/**
 * Plays scripts on the Node engine. A line in is a snapshot to open, or a script, for which a line
 * goes out. Only the socket is replaced, at `HttpClient.send`. It mirrors `python_engine.py`.
 */

import { createHash } from "node:crypto";
import { createInterface } from "node:readline";
import { setImmediate } from "node:timers/promises";
import { runToResult } from "../../node-runtime/src/flows/start.ts";
import { Pipeline, Snapshot, UsageError } from "../../node-runtime/src/index.ts";
import { Journal, type Sink } from "../../node-runtime/src/journal/journal.ts";
import { Recording, readRecording } from "../../node-runtime/src/journal/recording.ts";
import type { Turn } from "../../node-runtime/src/protocol/effects.ts";
import type { Spec } from "../../node-runtime/src/spec/index.ts";
import { canonical, type Json, parse } from "../../node-runtime/src/values/json.ts";
import { Failure } from "../../node-runtime/src/world/failure.ts";
import { HttpClient } from "../../node-runtime/src/world/http/client.ts";
import {
  type Conversation,
  ConversationFiles,
  type Conversations,
} from "../../node-runtime/src/world/state/conversations.ts";

type Script = {
  id: string;
  input: string;
  session: string | null;
  caller: string | null;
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
type Seen = { events: Json[]; requests: Record<string, Json[]>; [key: string]: unknown };

class Memory implements Sink {
  readonly location = "journal";
  readonly lines: string[];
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

class NodeEngine {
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
    const seen: Seen = { events: [], requests: {} };
    const sink = new Memory(script);
    this.#conversations.turns = script.turns === null ? null : (parse(script.turns) as Turn[]);
    HttpClient.prototype.send = socket(script, seen);
    let timer: NodeJS.Timeout | undefined;
    const hang = new Promise((_, reject) => {
      timer = setTimeout(reject, this.#hangSeconds * 1000, new Error("The run hangs."));
    });
    try {
      const work = this.#carryOut(script, sink, (event) => seen.events.push(event));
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

  async #carryOut(script: Script, sink: Memory, onEvent: (event: Json) => void) {
    const approve = async (request: Json) => {
      const question = canonical(request);
      await delay(script, question);
      return script.approvals[question];
    };
    let recording: Recording;
    try {
      recording = this.#recording(script, sink);
    } catch (error) {
      if (error instanceof UsageError) return { refused: error.message };
      throw error;
    }
    if (script.replay) {
      const journal = new Journal(recording, null, sink);
      return { result: await runToResult(this.#snapshot, journal, onEvent) };
    }
    const options = { on_event: onEvent, approve: script.answer ?? approve };
    return { result: await this.#pipeline.carryOut(recording, sink, options) };
  }

  #recording(script: Script, sink: Memory): Recording {
    const { lines, location } = sink;
    if (lines.length > 0) return readRecording(location, lines, this.#snapshot.digest);
    const identity = { session: script.session, caller: script.caller };
    const opening = { ...this.#pipeline.begin(parse(script.input), identity), run_id: script.id };
    lines.push(canonical(opening));
    return new Recording(opening);
  }
}

function socket(script: Script, seen: Seen): HttpClient["send"] {
  return async ({ method, url, headers, body }) => {
    const step = headers.get("twincast-step") as string;
    const { scheme, host, port } = url.origin;
    const sent = [Object.fromEntries(headers), body?.toString("latin1") ?? null];
    seen.requests[step] ??= [];
    seen.requests[step].push([method, scheme, host, port, url.target, ...sent]);
    const reply = script.replies[step]?.shift() ?? "unreachable";
    await delay(script, step);
    if (typeof reply === "string") throw new Failure(reply);
    const [status, named, bytes] = reply;
    return { status, headers: new Map(Object.entries(named)), body: Buffer.from(bytes, "latin1") };
  };
}

async function delay(script: Script, key: string): Promise<void> {
  const drawn = createHash("sha256").update(`${script.pace} ${key}`).digest().readUInt8();
  for (let round = 0; round < (drawn % 5) ** 2; round++) await setImmediate();
}

let engine: NodeEngine | undefined;
for await (const line of createInterface({ input: process.stdin })) {
  const job = JSON.parse(line);
  if ("spec" in job) {
    await engine?.close();
    engine = new NodeEngine(job);
  } else {
    process.stdout.write(`${JSON.stringify(await engine?.play(job))}\n`);
  }
}
await engine?.close();
