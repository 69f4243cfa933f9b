/**
 * A program that uses what the Node API has for applications.
 *
 *     node program.js FOLDER
 *
 * FOLDER is a state folder, which may also hold the journals of paused runs. The program resumes
 * those, adds a turn to the conversation and leaves a paused run of its own. It prints rows of JSON.
 */

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  buildPipeline,
  type Event,
  type HostFile,
  type Output,
  type Result,
  type StreamEvent,
  stream,
  type Tools,
  UsageError,
} from "claims-desk";
import { scripted } from "claims-desk/testing";

const folder = process.argv[2];
const env = {
  LLM_URL: "https://llm.example.com/v1",
  TWINCAST_NOW: "2026-01-01T00:00:00Z",
  TWINCAST_SEED: "sample",
  TWINCAST_STATE_DIR: folder,
};
const CLAIM = "The lid is cracked.";
const files = [{ name: "note.txt", data: Buffer.from("Dropped at the door.") }];

function show(...row: unknown[]): void {
  console.log(JSON.stringify(row));
}

const tools: Tools = {
  weigh({ note }: { note: HostFile }, { signal }) {
    assert(!signal.aborted);
    show("weigh", note.name, note.media_type, note.size, note.text, note.data.length);
    return note.size;
  },
  async file_claim({ number }) {
    show("file_claim", number);
    return { name: "receipt.txt", media_type: "text/plain", data: Buffer.from(`Claim ${number}`) };
  },
};

/** The first model is down, and its fallback streams the answer. */
async function answer(url: string, init: RequestInit): Promise<Response> {
  const { model } = (await new Request(url, init).json()) as { model: string };
  if (model === "clerk") return new Response(null, { status: 503 });
  const choices = [{ delta: { content: "It is " } }, { delta: { content: "filed." } }];
  const chunks = [...choices, { delta: {}, finish_reason: "stop" }].map((each) =>
    JSON.stringify({ choices: [each] }),
  );
  const events = [...chunks, "[DONE]"].map((data) => `data: ${data}\n\n`).join("");
  return new Response(events, { headers: { "content-type": "text/event-stream" } });
}

function showResult(result: Result<Output>): void {
  const { stop_reason, final_output, state, trace_digest } = result;
  show("result", stop_reason, final_output, state ?? null, trace_digest);
  for (const file of result.artifacts ?? []) {
    show("artifact", file.title, file.media_type, file.encoding, file.content);
  }
}

function showEvent(event: Event | StreamEvent<Output>): void {
  if (event.type === "fallback") {
    show("fallback", event.role, event.number, event.model, event.error);
  } else if (event.type === "text_delta") {
    show("text_delta", event.text);
  } else if (event.type === "text_reset") {
    show("text_reset");
  } else if (event.type === "result") {
    showResult(event.result);
  }
}

async function useOwnClient(): Promise<void> {
  const pipeline = buildPipeline({ env, tools, fetch: answer, interpreters: null });
  pipeline.checkVariables();
  const journals = readdirSync(folder).filter((name) => name.endsWith(".jsonl"));
  for (const name of journals.sort()) {
    const text = readFileSync(join(folder, name), "utf8");
    showResult(await pipeline.resume(text, { approve: true, onEvent: showEvent }));
  }

  const options = { files, session: "ticket-7", approve: () => true };
  for await (const event of pipeline.stream(CLAIM, options)) showEvent(event);

  const history = [
    { role: "user", content: "Hello" },
    { role: "assistant", content: "Yes?" },
  ];
  const paused = await pipeline.run(CLAIM, {
    files,
    history,
    state: { claims: 7 },
    portable: true,
  });
  assert(paused.pending);
  show("pending", paused.pending.tool, paused.pending.args);
  writeFileSync(join(folder, "paused-by-node.jsonl"), paused.pending.journal);
  await pipeline.close();
}

async function useFunctions(): Promise<void> {
  for await (const event of stream("Hello", { env, tools })) showEvent(event);
}

async function useDouble(): Promise<void> {
  const double = scripted({ tools: { weigh: { json: 3 }, reply: { model: [{ say: "Done." }] } } });
  for await (const event of double.stream(CLAIM, { files, tools, approve: () => true })) {
    showEvent(event);
  }
  const models = double.model_requests.map((body) => body.model);
  show("model_requests", models);
  await double.close();
}

try {
  await stream("Hello", { env }).next();
} catch (error) {
  assert(error instanceof UsageError);
  show("refused", error.message.includes("file_claim"));
}
await useFunctions();
await useOwnClient();
await useDouble();
