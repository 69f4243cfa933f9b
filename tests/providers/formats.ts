/** The Node half of `test_formats.py`, which bundles this file and defines REQUEST ahead of it. */

import type { Message } from "../../node-runtime/src/protocol/providers/messages.ts";
import { decodeReply, encodeDialogue } from "../../node-runtime/src/protocol/providers/registry.ts";
import type { Model } from "../../node-runtime/src/spec/index.ts";
import { finish } from "../../node-runtime/src/values/work.ts";
import { readBody } from "../../node-runtime/src/world/http/body.ts";
import { decode } from "../../node-runtime/src/world/http/charsets.ts";

type Provider = Model["provider"];

declare const REQUEST: {
  streams: [Provider, string][];
  dialogues: [Provider, string, Message[]][];
};

async function* arriving(chunks: Buffer[]) {
  yield* chunks;
}

async function readingsOf(provider: Provider, bodies: Buffer[][]) {
  const { signal } = new AbortController();
  const texts = new Set<string>();
  for (const chunks of bodies) {
    const body = await readBody(arriving(chunks), new Map(), 2 ** 20, undefined, signal);
    texts.add(await decode(body, "utf-8"));
  }
  const replies = [...texts].map((text) =>
    finish(decodeReply(provider, "text/event-stream", text)),
  );
  return [...new Map(replies.map((reply) => [JSON.stringify(reply), reply])).values()];
}

async function readings(provider: Provider, stream: Buffer) {
  const splits = [...stream.keys()].map((at) => [stream.subarray(0, at), stream.subarray(at)]);
  const starts = splits.map((chunks) => chunks.slice(0, 1));
  return { split: await readingsOf(provider, splits), cut: await readingsOf(provider, starts) };
}

async function main() {
  const streams = await Promise.all(
    REQUEST.streams.map(([provider, text]) => readings(provider, Buffer.from(text))),
  );
  const dialogues = REQUEST.dialogues.map((dialogue) => encodeDialogue(...dialogue));
  process.stdout.write(JSON.stringify({ streams, dialogues }));
}

main();
