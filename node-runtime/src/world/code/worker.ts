/**
 * The program of a thread that runs an interpreter.
 *
 * It is text, so that it needs no file and stays as it is when an application bundles the engine.
 */

import type { Outcome } from "./replies.ts";

/** A line for the debug log, or the end of a call. A thread gives memory back only by ending. */
export type Message = string | { outcome: Outcome; isSmall: boolean };

export const WORKER = `
const { parentPort, workerData: compiled } = require("node:worker_threads");
const SMALL_BYTES = 64 * 1024 * 1024;

let instance = instantiate();
const pristine = Buffer.from(bytes(0));
const globals = Object.entries(instance)
  .filter(([, exported]) => exported instanceof WebAssembly.Global)
  .map(([name, { value }]) => [name, value]);

parentPort.postMessage("ready");
parentPort.on("message", (call) => {
  const outcome = exchange(call);
  const isSmall = bytes(0).length <= SMALL_BYTES;
  parentPort.postMessage({ outcome, isSmall });
  if (isSmall) reset();
});

function exchange({ request, now, mebibytes, longest }) {
  try {
    const length = Buffer.byteLength(request);
    instance.begin(now, mebibytes);
    const address = instance.allocate(length);
    bytes(address, length).write(request);
    const span = bytes(instance.call(address, length), 8);
    const size = span.readUInt32LE(4);
    return size > longest ? null : bytes(span.readUInt32LE(0), size).toString();
  } catch (error) {
    parentPort.postMessage("the interpreter stopped: " + error.message);
    return instance.trap_cause();
  }
}

// Putting all of the state back takes far less time than a new instance, but a memory cannot shrink.
function reset() {
  if (bytes(0).length > pristine.length) {
    instance = instantiate();
    return;
  }
  pristine.copy(bytes(0));
  for (const [name, value] of globals) instance[name].value = value;
}

function instantiate() {
  const print = (address, size) => parentPort.postMessage("printed: " + bytes(address, size));
  return new WebAssembly.Instance(compiled, { host: { print } }).exports;
}

function bytes(address, size) {
  return Buffer.from(instance.memory.buffer, address >>> 0, size);
}
`;
