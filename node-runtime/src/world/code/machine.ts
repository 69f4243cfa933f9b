/** An interpreter that is loaded. Each call starts from its first state, on a thread of its own. */

import { AsyncResource } from "node:async_hooks";
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { log } from "../../debug.ts";
import { withinShare } from "./clock.ts";
import { readInterpreter } from "./files.ts";
import { type Call, longestReply, type Outcome } from "./replies.ts";
import { type Message, WORKER } from "./worker.ts";

declare const WebAssembly: { compile(bytes: Uint8Array): Promise<object> };

// Far more than the interpreter's stack of 1 MiB in its own memory can lead to.
const STACK_MEBIBYTES = 64;
const MOST_IDLE = 8;

const machines = new Map<string, Promise<Machine>>();

export class Machine {
  readonly #module: object;
  readonly #idle: Worker[] = [];

  constructor(module: object) {
    this.#module = module;
  }

  /** Aborting `signal` stops the call. So does its time limit, with `TimeoutError`. */
  async run(call: Call, signal: AbortSignal, begin: () => void): Promise<Outcome> {
    const idle = this.#idle.pop();
    const worker = idle ?? this.#start();
    let isReusable = false;
    worker.ref();
    try {
      // The start of a thread does not count against the code's time.
      if (idle === undefined) await once(worker, "message", { signal });
      begin();
      const ending = await withinShare(call.seconds, signal, exchange(worker, call));
      isReusable = ending.isSmall && this.#idle.length < MOST_IDLE;
      return ending.outcome;
    } finally {
      worker.removeAllListeners("message").removeAllListeners("error").unref();
      if (isReusable) this.#idle.push(worker);
      else this.#stop(worker);
    }
  }

  #start(): Worker {
    // The application's options, such as `--input-type` and `--import`, are not for this thread.
    return new Worker(WORKER, {
      eval: true,
      execArgv: [],
      env: {},
      workerData: this.#module,
      resourceLimits: { stackSizeMb: STACK_MEBIBYTES },
    });
  }

  #stop(worker: Worker): void {
    worker.on("error", () => {}).terminate();
  }
}

/** Loads the interpreter in a folder, once for the process. After a failure it tries again. */
export function loadMachine(folder: string): Promise<Machine> {
  const load = async () => new Machine(await WebAssembly.compile(await readInterpreter(folder)));
  let machine = machines.get(folder);
  if (machine === undefined) {
    machine = load();
    machines.set(folder, machine);
    machine.catch(() => machines.delete(folder));
  }
  return machine;
}

function exchange(worker: Worker, call: Call): Promise<Exclude<Message, string>> {
  return new Promise((resolve, reject) => {
    const receive = (message: Message) =>
      typeof message === "string" ? log(message) : resolve(message);
    // Bound, so that a line goes to the log of this run, and not of the one that made the worker.
    worker.on("message", AsyncResource.bind(receive)).on("error", reject);
    worker.postMessage({ ...call, longest: longestReply(call) });
  });
}
