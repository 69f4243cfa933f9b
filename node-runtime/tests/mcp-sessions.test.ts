import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Server } from "@modelcontextprotocol/server";
import { Sessions } from "../src/serve/mcp/sessions.ts";

const IDENTITY = { name: "tests", version: "1" };
const HELLO = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: IDENTITY };

function roomFor(count: number, idleSeconds = 60) {
  const limits = { sessions: count, idleSeconds, bodyBytes: 1000 };
  const sessions = new Sessions(() => new Server(IDENTITY), limits);
  return (method: string | null, session?: Response) => {
    const headers = {
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
      ...(session && { "mcp-session-id": String(session.headers.get("mcp-session-id")) }),
    };
    const body = method && JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: HELLO });
    const options = { method: body ? "POST" : "GET", headers, body };
    return sessions.fetch(new Request("http://localhost/mcp", options));
  };
}

/** Waits until the server has seen the answer read. */
async function read(answer: Promise<Response>): Promise<Response> {
  const response = await answer;
  await response.text();
  await sleep(0);
  return response;
}

test("only a session with a call under way keeps its room", async () => {
  const send = roomFor(1);
  assert.equal((await send("ping")).status, 400);
  assert.equal((await send("initialize")).status, 200);
  const refused = await send("initialize");
  assert.equal(refused.status, 503);
  assert.match(await refused.text(), /has a call under way/);
});

test("the session unused for longest makes room, and one with a stream goes last", async () => {
  const send = roomFor(3);
  const open = () => read(send("initialize"));
  const [listening, used, unused] = [await open(), await open(), await open()];
  await send(null, listening);
  await read(send("ping", unused));
  await read(send("ping", used));
  await open();
  const statuses = [];
  for (const each of [listening, used, unused]) {
    statuses.push((await read(send("ping", each))).status);
  }
  assert.deepEqual(statuses, [200, 200, 404]);
});

test("a session that only listens is ended when no other can be", async () => {
  const send = roomFor(1);
  const stream = await send(null, await read(send("initialize")));
  assert.equal((await send("initialize")).status, 200);
  assert.equal(await stream.text(), "");
});

test("a session expires only once nothing of it is being read", async () => {
  const send = roomFor(1, 0.01);
  const session = await send("initialize");
  const stream = await send(null, session);
  await session.text();
  await sleep(30);
  assert.equal((await read(send("ping", session))).status, 200);
  await stream.body?.cancel();
  for (let tries = 0; (await read(send("ping", session))).status !== 404; tries += 1) {
    assert.ok(tries < 500);
    await sleep(30);
  }
});
