/**
 * Calls an installed tarball's API from worker threads, and reports as `threads.py` does.
 *
 * The arguments are the package's folder and name, and a list of rounds. A call with the option
 * `terminate` has its thread ended while it is asked for an approval.
 */

import { once } from "node:events";
import fs from "node:fs";
import { createRequire, syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { isMainThread, parentPort, Worker } from "node:worker_threads";

const [folder, name, rounds] = process.argv.slice(2);

function meet(counters, index, count) {
  Atomics.add(counters, index, 1);
  while (Atomics.load(counters, index) < count) Atomics.wait(counters, index, count - 1, 0.01);
}

function serve() {
  const synced = [];
  const { fsyncSync } = fs;
  fs.fsyncSync = (descriptor) => {
    fsyncSync(descriptor);
    synced.push(String(fs.fstatSync(descriptor, { bigint: true }).ino));
  };
  syncBuiltinESMExports();
  const installed = createRequire(join(folder, "threads.js"))(name);
  parentPort.on(
    "message",
    async ([[call, argument, { terminate, ...options }], counters, count]) => {
      if (call === "resume") {
        options.approve = () => {
          if (terminate) process.exit();
          meet(counters, 1, count);
          return true;
        };
      }
      meet(counters, 0, count);
      let outcome;
      try {
        outcome = (await installed[call](argument, options)).stop_reason;
      } catch (error) {
        if (!(error instanceof installed.UsageError)) throw error;
        meet(counters, 1, count);
        outcome = error.message;
      }
      parentPort.postMessage([outcome, synced.splice(0)]);
    },
  );
}

async function direct() {
  const report = { rounds: [], synced: [] };
  const workers = [];

  async function perform(call, index, counters, count) {
    workers[index] ??= new Worker(new URL(import.meta.url), { argv: [folder, name] });
    workers[index].postMessage([call, counters, count]);
    if (call[2].terminate) {
      await once(workers[index], "exit");
      workers[index] = undefined;
      return "terminated";
    }
    const [[outcome, synced]] = await once(workers[index], "message");
    report.synced.push(...synced);
    return outcome;
  }

  for (const calls of JSON.parse(rounds)) {
    const counters = new Int32Array(new SharedArrayBuffer(8));
    const outcomes = calls.map((call, index) => perform(call, index, counters, calls.length));
    report.rounds.push(await Promise.all(outcomes));
  }
  await Promise.all(workers.map((worker) => worker?.terminate()));
  console.log(JSON.stringify(report));
}

await (isMainThread ? direct() : serve());
