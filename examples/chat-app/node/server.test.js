// The server on the package's test double. These tests need no model and no variable.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { test } from "node:test";
import { scripted } from "chat-app/testing";
import { createApp, MAX_BODY_BYTES } from "./server.js";
import { Store } from "./store.js";

/** Gives a conversation's URL, and the requests to a model that has these replies in each run. */
async function serve(t, ...replies) {
  const store = new Store(":memory:");
  const pipeline = scripted({ model: replies });
  const server = createApp(pipeline, store).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => {
    server.close();
    server.closeAllConnections();
    store.close();
  });
  const url = `http://127.0.0.1:${server.address().port}/conversations/${randomUUID()}`;
  return { url, requests: pipeline.model_requests };
}

function post(url, body, type = "application/json") {
  const headers = { "Content-Type": type };
  return fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
}

async function ask(url, text, files = []) {
  const lines = await (await post(url, { text, files })).text();
  return lines
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

async function history(url) {
  return (await fetch(url)).json();
}

test("the answer comes in deltas", async (t) => {
  const { url } = await serve(t, { say: "Ferns like the shade." });

  const events = await ask(url, "Where do ferns grow?");

  assert.deepEqual(events.pop(), { type: "done" });
  assert.equal(events.map((delta) => delta.text).join(""), "Ferns like the shade.");
});

test("a turn is stored in its own conversation", async (t) => {
  const { url } = await serve(t, { say: "Hello." });

  await ask(url, "It's me");

  assert.deepEqual(await history(url), [
    { role: "user", content: "It's me" },
    { role: "assistant", content: "Hello." },
  ]);
  assert.deepEqual(await history(new URL(randomUUID(), url)), []);
});

test("the model is shown the earlier turns", async (t) => {
  const { url, requests } = await serve(t, { say: "Hello." });

  await ask(url, "I am Kim.");
  await ask(url, "Who am I?");

  const [_prompt, ...shown] = requests.at(-1).messages.map((message) => message.content);
  assert.deepEqual(shown, ["I am Kim.", "Hello.", "Who am I?"]);
});

for (const [name, found] of [
  ["FERN", [{ name: "Boston fern", price: 14, in_stock: 7 }]],
  ["' OR 1 --", []],
]) {
  test(`the model is told what is in stock: ${name}`, async (t) => {
    const call = { check_stock: { name } };
    const { url, requests } = await serve(t, { call }, { say: "I have looked." });

    await ask(url, "Do you have it?");

    assert.deepEqual(JSON.parse(requests.at(-1).messages.at(-1).content), found);
  });
}

test("a picture reaches the model", async (t) => {
  const { url, requests } = await serve(t, { say: "A monstera." });
  const picture = { name: "leaf.png", data: btoa("\x89PNG\r\n\x1a\n") };

  await ask(url, "What is this?", [picture]);

  assert.ok(JSON.stringify(requests).includes(`data:image/png;base64,${picture.data}`));
});

test("another file is refused by name", async (t) => {
  const { url, requests } = await serve(t);
  const notes = { name: "notes.txt", data: btoa("Water on Mondays.") };

  const [event] = await ask(url, "What is this?", [notes]);

  assert.equal(event.type, "error");
  assert.match(event.message, /notes\.txt/);
  assert.deepEqual(requests, []);
});

test("a failed run is logged and not stored", async (t) => {
  const { url } = await serve(t, { status: 500 });
  const log = t.mock.method(console, "error", () => {});

  const [event] = await ask(url, "Hello");

  assert.equal(event.type, "error");
  assert.match(log.mock.calls[0].arguments[0], /500/);
  assert.deepEqual(await history(url), []);
});

test("a bad request is refused", async (t) => {
  const { url } = await serve(t);

  assert.equal((await post(url, { text: 7 })).status, 422);
  assert.equal((await post(url, { text: "a".repeat(MAX_BODY_BYTES) })).status, 413);
  assert.equal((await post(url, { text: "Hi" }, "text/plain")).status, 422);
});
