/**
 * The program of a thread that runs an interpreter.
 *
 * It is text, so that it needs no file and stays as it is when an application bundles the engine.
 */

import type { Outcome } from "./replies.ts";

/** A line for the debug log, or the end of a call. A thread gives memory back only by ending. */
export type Message = string | { outcome: Outcome; isSmall: boolean };

export const WORKER = `
const { parentPort, workerData: module } = require("node:worker_threads");
const SMALL_BYTES = 64 * 1024 * 1024;

parentPort.on("message", ({ request, now, mebibytes, longest }) => {
  const bytes = (address, size) => Buffer.from(exports.memory.buffer, address >>> 0, size);
  const print = (address, size) => parentPort.postMessage("printed: " + bytes(address, size));
  const { exports } = new WebAssembly.Instance(module, { host: { print } });
  let outcome;
  try {
    const length = Buffer.byteLength(request);
    exports.begin(now, mebibytes);
    const address = exports.allocate(length);
    bytes(address, length).write(request);
    const span = bytes(exports.call(address, length), 8);
    const size = span.readUInt32LE(4);
    outcome = size > longest ? null : bytes(span.readUInt32LE(0), size).toString();
  } catch (error) {
    parentPort.postMessage("the interpreter stopped: " + error.message);
    outcome = exports.trap_cause();
  }
  parentPort.postMessage({ outcome, isSmall: exports.memory.buffer.byteLength <= SMALL_BYTES });
});
`;
