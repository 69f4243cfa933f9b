/** Calls code in its interpreter: off the event loop, a few calls at once, each within its time. */

import { join } from "node:path";
import { logCause } from "../../debug.ts";
import { type CodeEffect, type CodeReply, type Fault, fault } from "../../protocol/effects.ts";
import type { Language } from "../../spec/index.ts";
import { writing } from "../../values/large-json.ts";
import { Failure } from "../failure.ts";
import { shield, TimeoutError } from "../http/waiting.ts";
import { inTurns } from "../pacing.ts";
import { loadMachine, type Machine } from "./machine.ts";
import { type Call, type Outcome, readReply, resultLimits } from "./replies.ts";

const MOST_AT_ONCE = 8;

/** The interpreters in a folder, each in a folder named after its language. */
export class Interpreters {
  readonly #folder: string | null;
  // The first of these calls have a place, and each of the others has a function to wake it.
  readonly #queue: (() => void)[] = [];

  constructor(folder: string | null) {
    this.#folder = folder;
  }

  /** Loads an interpreter ahead of its first call, or rejects with `Failure`. */
  async prepare(language: Language): Promise<void> {
    await this.#load(language);
  }

  /** `seed` is 32 bytes in hexadecimal, and the result may have `limit` bytes. */
  async call(
    effect: CodeEffect,
    seed: string,
    limit: number,
    signal: AbortSignal,
  ): Promise<CodeReply | Fault> {
    const { code } = effect;
    const request = {
      task: "call",
      source: code.source,
      arguments: effect.request.arguments,
      seed,
      most: resultLimits(limit),
    };
    const call: Call = {
      request: await inTurns(writing(request), signal),
      now: Date.parse(effect.request.now) / 1000,
      seconds: code.timeout,
      mebibytes: code.memory,
      limit,
    };
    let outcome: Outcome;
    try {
      outcome = await this.#inPlace(signal, async () => {
        const machine = await shield(this.#load(code.language), signal);
        return machine.run(call, signal);
      });
    } catch (error) {
      if (error instanceof TimeoutError) return fault("code_timeout", { seconds: code.timeout });
      throw error;
    }
    return inTurns(readReply(outcome, call), signal);
  }

  async #load(language: Language): Promise<Machine> {
    try {
      if (this.#folder === null)
        throw new Error("the pipeline was given no folder of interpreters");
      return await loadMachine(join(this.#folder, language));
    } catch (error) {
      logCause("cannot load the interpreter", error);
      throw new Failure("code_unavailable", { language });
    }
  }

  async #inPlace<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    let wake = () => {};
    const turn = new Promise<void>((resolve) => {
      wake = resolve;
    });
    if (this.#queue.push(wake) <= MOST_AT_ONCE) wake();
    try {
      await shield(turn, signal);
      return await work();
    } finally {
      this.#queue.splice(this.#queue.indexOf(wake), 1);
      this.#queue[MOST_AT_ONCE - 1]?.();
    }
  }
}
