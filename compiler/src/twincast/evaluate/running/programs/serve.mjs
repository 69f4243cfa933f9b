/**
 * Serves an installed tarball to `twincast eval`: `node serve.mjs FOLDER`.
 *
 * `running/process.py` describes the messages.
 */

import { AsyncLocalStorage } from "node:async_hooks";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { readJson, writeJson } from "../../../verify/run/programs/json.mjs";

const [{ buildPipeline, UsageError }, { openSnapshot }] = await Promise.all(
  ["index.js", "snapshot.cjs"].map((name) => import(pathToFileURL(join(process.argv[2], name)))),
);
const current = new AsyncLocalStorage();
const questions = new Map();
let asked = 0;

function tell(message) {
  process.stdout.write(`${writeJson(message)}\n`);
}

async function standIn(effect, files, signal) {
  const order = current.getStore();
  if (!order.asks.includes(effect.kind)) return null;
  const number = asked++;
  const answered = new Promise((resolve, reject) => {
    questions.set(number, resolve);
    signal.addEventListener("abort", () => reject(signal.reason), { once: true });
  });
  const fields = { ...effect, deadline: null, deltas: undefined };
  const contents = effect.kind === "host" ? Object.fromEntries(files.contents) : {};
  tell({ order: order.order, question: number, effect: fields, contents });
  const answer = await answered.finally(() => questions.delete(number));
  for (const [id, data] of Object.entries(answer.contents)) files.contents.set(id, data);
  return answer.reply;
}

function resultOf(pipeline, order) {
  if (order.do === "replay") return pipeline.replay(order.journal);
  // The stand-in answers for the functions, but a run does not start without them.
  const tools = Object.fromEntries(order.functions.map((name) => [name, Object]));
  const options = { ...order.options, tools };
  if (order.do === "resume") return pipeline.resume(order.journal, options);
  for (const file of options.files ?? []) file.data = Buffer.from(file.data, "base64");
  return pipeline.run(order.input, { ...options, journal: order.journal });
}

async function carryOut(pipeline, order) {
  const started = performance.now();
  try {
    const result = await resultOf(pipeline, order);
    tell({ order: order.order, result, seconds: (performance.now() - started) / 1000 });
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    tell({ order: order.order, refusal: error.message });
  }
}

const { constructor: Pipeline, interpreters } = buildPipeline();
const pipeline = new Pipeline(openSnapshot(), { interpreters, standIn });
for await (const line of createInterface({ input: process.stdin })) {
  const message = readJson(line);
  if (message === "close") {
    await pipeline.close();
    process.exit(0);
  }
  // An order is not awaited, so that others run beside it. A rejection ends the process.
  if ("do" in message) void current.run(message, carryOut, pipeline, message);
  else questions.get(message.question)?.(message);
}
// The evaluation is gone. Its journals are left as a crash leaves them, fit to be resumed.
process.exit(1);
