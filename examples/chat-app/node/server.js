// The chat's server on node:http and the workflow's tarball.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const MAX_BODY_BYTES = 10_000_000;

const CONVERSATION = /^\/conversations\/([0-9a-f-]{36})$/;
const PAGE = new Map([
  ["/", { file: "../page/index.html", type: "text/html" }],
  ["/chat.js", { file: "../page/chat.js", type: "text/javascript" }],
]);

export function createApp(pipeline, store) {
  return createServer((request, response) => {
    route(pipeline, store, request, response).catch((error) => {
      console.error(error);
      if (!response.headersSent) response.writeHead(500);
      response.end();
    });
  });
}

async function route(pipeline, store, request, response) {
  const [path] = request.url.split("?");
  const conversation = CONVERSATION.exec(path)?.[1];

  if (request.method === "GET" && PAGE.has(path)) {
    const { file, type } = PAGE.get(path);
    const content = await readFile(new URL(file, import.meta.url));
    return response.writeHead(200, { "Content-Type": type }).end(content);
  }
  if (request.method === "GET" && conversation) {
    const history = JSON.stringify(store.history(conversation));
    return response.writeHead(200, { "Content-Type": "application/json" }).end(history);
  }
  if (request.method !== "POST" || !conversation) return response.writeHead(404).end();

  // Node reads no more of a body than this header says.
  const length = request.headers["content-length"];
  if (length === undefined) return response.writeHead(411).end();
  if (Number(length) > MAX_BODY_BYTES) return response.writeHead(413).end();
  const question = await readQuestion(request);
  if (!question) return response.writeHead(422).end();

  const browserLeft = new AbortController();
  response.on("close", () => browserLeft.abort());
  response.writeHead(200, { "Content-Type": "application/x-ndjson" });
  for await (const event of answer(pipeline, store, conversation, question, browserLeft.signal)) {
    response.write(`${JSON.stringify(event)}\n`);
  }
  response.end();
}

/** Gives `{text, files}`, or null if the body is anything else. */
async function readQuestion(request) {
  // Another site's page can send plain text here without the browser asking first, but not JSON.
  if (request.headers["content-type"]?.split(";")[0] !== "application/json") return null;
  const { text, files = [] } = (await json(request).catch(() => null)) ?? {};
  const isText = (value) => typeof value === "string" && value !== "";
  const isUpload = (file) => isText(file?.name) && typeof file.data === "string";
  if (!isText(text) || !Array.isArray(files) || !files.every(isUpload)) return null;
  const decode = ({ name, data }) => ({ name, data: Buffer.from(data, "base64") });
  return { text, files: files.map(decode) };
}

/** Runs the workflow, and yields the events that the page reads. */
async function* answer(pipeline, store, conversation, question, signal) {
  const events = pipeline.stream(question.text, {
    history: store.history(conversation),
    files: question.files,
    tools: { check_stock: ({ name }) => store.findPlants(name) },
    // This cancels the run at once, even while the model is silent.
    signal,
  });
  let result;
  for await (const event of events) {
    // The other events stay here: they show the tools' arguments.
    if (event.type === "text_delta" || event.type === "text_reset") yield event;
    if (event.type === "result") result = event.result;
  }

  if (result.stop_reason === "completed") {
    store.addTurn(conversation, question.text, result.final_output);
    yield { type: "done" };
  } else if (result.stop_reason === "invalid_input") {
    // The message names the file that was refused, and says why.
    yield { type: "error", message: result.error.message };
  } else if (!signal.aborted) {
    console.error(`A run failed: ${result.error.message}`);
    yield { type: "error", message: "There is no answer. The server's log says why." };
  }
}
