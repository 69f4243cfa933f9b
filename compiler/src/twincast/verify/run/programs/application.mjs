/**
 * Calls a package's API as an application would: `node application.mjs ENTRY FUNCTIONS`.
 *
 * Each line of its input asks for a run or a resumption, or cancels the one under way. Each line of
 * its output is a result, with the events that carry the answer's text.
 */

import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { readJson, writeJson } from "./json.mjs";

const [{ buildPipeline }, lent] = await Promise.all(
  process.argv.slice(2).map((path) => import(pathToFileURL(path).href)),
);
const pipeline = buildPipeline();

async function answer(asked, signal) {
  const events = [];
  const options = { ...asked.options, onEvent: (event) => void events.push(event), signal };
  if (asked.tools.length) {
    options.tools = Object.fromEntries(asked.tools.map((name) => [name, lent[name]]));
  }
  for (const file of options.files ?? []) file.data = Buffer.from(file.data, "base64");
  const result = await ("journal" in asked
    ? pipeline.resume(asked.journal, options)
    : pipeline.run(asked.input, options));
  const texts = events.filter((event) => event.type.startsWith("text"));
  process.stdout.write(`${writeJson({ result, events: texts })}\n`);
}

let controller = new AbortController();
for await (const line of createInterface({ input: process.stdin })) {
  const asked = readJson(line);
  if (asked === "cancel") {
    controller.abort();
  } else {
    controller = new AbortController();
    // It is not awaited, so that a line which cancels it is read. A rejection ends the process.
    void answer(asked, controller.signal);
  }
}
await pipeline.close();
