/** Makes one call of an installed tarball's API for each line. `driver.py` is its twin. */

import { createRequire } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";

const BLOCK_SECONDS = 0.3;

const installed = createRequire(join(process.argv[2], "driver.js"))(process.argv[3]);
const pipeline = installed.buildPipeline();

function die() {
  process.kill(process.pid, "SIGKILL");
}

async function perform(
  cancel,
  { call, argument, answers, die_at: dieAt, cancel_at: cancelAt, ...options },
) {
  const [events, asked] = [[], []];

  function watch(event) {
    events.push(event);
    if (dieAt && event.stage === dieAt) die();
    if (event.type === "tool_call" && event.name === cancelAt) cancel.abort();
  }

  async function approve(request) {
    asked.push(request);
    const answer = answers[asked.length - 1];
    if (answer === "die") die();
    if (answer === "raise") throw new Error("Nobody is there.");
    if (answer === "cancel") {
      cancel.abort();
      await new Promise(() => {});
    }
    if (answer === "block") {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, BLOCK_SECONDS * 1000);
      return true;
    }
    return typeof answer === "number" ? setTimeout(answer * 1000, true) : answer;
  }

  if (answers) options.approve = approve;
  try {
    const result = await (call === "replay"
      ? pipeline.replay(argument, watch)
      : installed[call](argument, { on_event: watch, signal: cancel.signal, ...options }));
    return { ...result, events, asked };
  } catch (error) {
    if (error instanceof installed.UsageError) return { refusal: error.message };
    throw error;
  }
}

let cancel = new AbortController();
for await (const line of createInterface({ input: process.stdin })) {
  const order = JSON.parse(line);
  if (order.call === "cancel") {
    cancel.abort();
  } else {
    if (cancel.signal.aborted) cancel = new AbortController();
    perform(cancel, order).then((result) => console.log(JSON.stringify(result)));
  }
}
