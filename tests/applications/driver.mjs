// An application of the concierge's tarball: the twin of driver.py.

import { getMaxListeners } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import * as lent from "./lent.mjs";

const { resolve } = createRequire(join(process.argv[2], "application.js"));
const { buildPipeline, UsageError } = await import(pathToFileURL(resolve("concierge")));
const { scripted } = await import(pathToFileURL(resolve("concierge/testing")));
const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
console.log = console.error;

function tell(value) {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

function build(job) {
  if (job.script) return scripted(job.script);
  const lentFetch = async (url, init) => {
    // undici's own fetch asks this of a signal.
    getMaxListeners(init.signal);
    const headers = new Headers(init.headers);
    headers.set("x-client", "lent");
    const response = await fetch(url, { ...init, headers });
    if (job.client === "faulty") throw new Error("not allowed");
    return response;
  };
  return buildPipeline({ env: job.env, fetch: job.client ? lentFetch : null });
}

function optionsOf(job) {
  const tools = Object.fromEntries(
    Object.entries(lent).filter(([name]) => job.tools.includes(name)),
  );
  for (const file of job.options.files ?? []) {
    if (file.base64 === undefined) continue;
    file.data = Buffer.from(file.base64, "base64");
    delete file.base64;
  }
  return { tools, ...job.options };
}

async function note(job, event) {
  if (event.type === job.wait_at) {
    job.wait_at = null;
    tell({ type: "waiting" });
    await lines.next();
  }
  tell(event);
}

async function perform(pipeline, job) {
  const options = optionsOf(job);
  if (job.by === "stream" || job.by === "astream") {
    for await (const event of pipeline.stream(job.input, options)) {
      await note(job, event);
      if (event.type === job.leave_at) break;
    }
    return;
  }
  if (job.by === "stuck on_event") {
    const cancel = new AbortController();
    const on_event = () => new Promise(() => cancel.abort());
    const result = await pipeline.run(job.input, { on_event, signal: cancel.signal, ...options });
    return tell({ type: "result", result });
  }
  const on_event = job.by === "on_event" ? tell : (event) => note(job, event);
  const journal = job.as_bytes ? Buffer.from(job.journal) : job.journal;
  const result = journal
    ? await pipeline.resume(journal, { on_event, ...options })
    : await pipeline.run(job.input, { on_event, ...options });
  tell({ type: "result", result });
}

for await (const line of lines) {
  const job = JSON.parse(line);
  try {
    const pipeline = build(job);
    await perform(pipeline, job);
    if (job.tell_requests) tell({ type: "requests", requests: pipeline.model_requests });
    await pipeline.close();
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    tell({ type: "refusal", message: error.message });
  }
  tell(null);
}
