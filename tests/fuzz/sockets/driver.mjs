/**
 * Runs installed tarballs through their public API: a job a line in, what was seen a line out.
 * It is copied beside their `node_modules`, and mirrors `driver.py`.
 */

import { createInterface } from "node:readline";

async function main() {
  let pipeline = null;
  for await (const line of createInterface({ input: process.stdin })) {
    const job = JSON.parse(line);
    if (job.package) {
      await pipeline?.close();
      Object.assign(process.env, job.variables);
      pipeline = (await import(job.package)).buildPipeline();
      continue;
    }
    const seen = { events: [] };
    try {
      await play(pipeline, job, seen);
    } catch (error) {
      seen.crash = error.stack;
    }
    process.stdout.write(`${JSON.stringify(seen, markBigInteger)}\n`);
  }
  await pipeline?.close();
}

async function play(pipeline, job, seen) {
  const approve = (request) => job.approvals[request.tool.length % job.approvals.length];
  const identity = { session: job.session, caller: job.caller };
  const options = { on_event: (event) => seen.events.push(event), approve };
  const input = JSON.parse(job.input, readBigInteger);
  seen.result = await pipeline.run(input, { ...identity, ...options });
  if (seen.result.pending) {
    const resuming = { ...options, approve: job.resume };
    seen.resumed = await pipeline.resume(seen.result.pending.journal, resuming);
  }
}

// `JSON` has no big integers, so one crosses the pipe as an object with this one key.
const BIG_INTEGER = "$integer";

function markBigInteger(_, value) {
  return typeof value === "bigint" ? { [BIG_INTEGER]: String(value) } : value;
}

function readBigInteger(_, value) {
  return value?.[BIG_INTEGER] ? BigInt(value[BIG_INTEGER]) : value;
}

await main();
