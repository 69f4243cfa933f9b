/**
 * Runs installed tarballs through their public API: a job a line in, what was seen a line out.
 * It is copied beside their `node_modules` with `host.mjs`, and mirrors `driver.py`.
 */

import { createInterface } from "node:readline";
import { functions, listener, marking, unmarking } from "./host.mjs";

async function main() {
  let pipeline = null;
  for await (const line of createInterface({ input: process.stdin })) {
    const job = JSON.parse(line, unmarking);
    if (job.package) {
      await pipeline?.close();
      Object.assign(process.env, job.variables);
      pipeline = (await import(job.package)).buildPipeline();
      continue;
    }
    const seen = { events: [], deltas: [], calls: [] };
    try {
      await play(pipeline, job, seen);
    } catch (error) {
      const isUnderWay = job.journal || seen.events.length > 0;
      const isRefusal = error.name === "UsageError" && !isUnderWay;
      Object.assign(seen, isRefusal ? { refused: error.message } : { crash: error.stack });
    }
    process.stdout.write(`${JSON.stringify(seen, marking)}\n`);
  }
  await pipeline?.close();
}

async function play(pipeline, job, seen) {
  const approve = (request) => job.approvals[request.tool.length % job.approvals.length];
  const tools = functions(job.answers, (name, args) => seen.calls.push([name, args]));
  const shared = { on_event: listener(seen), tools };
  let { journal } = job;
  if (!journal) {
    seen.result = await start(pipeline, job, { ...job.options, ...shared, approve });
    const { pending } = seen.result;
    journal = pending && !pending.journal.startsWith("{") ? pending.journal : null;
  }
  if (journal) seen.resumed = await pipeline.resume(journal, { ...shared, approve: job.resume });
}

async function start(pipeline, job, options) {
  if (!job.iterates) return pipeline.run(job.input, options);
  const { on_event: onEvent, ...others } = options;
  for await (const event of pipeline.stream(job.input, others)) {
    if (event.type === "result") return event.result;
    onEvent(event);
  }
}

await main();
