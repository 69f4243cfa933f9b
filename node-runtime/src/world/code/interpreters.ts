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
import { Places } from "./places.ts";
import { type Call, type Outcome, readReply, resultLimits } from "./replies.ts";

/** The interpreters in a folder, each in a folder named after its language. */
export class Interpreters {
  readonly #folder: string | null;
  readonly #places = new Places();

  constructor(folder: string | null) {
    this.#folder = folder;
  }

  /** Loads an interpreter ahead of its first call, or rejects with `Failure`. */
  async prepare(language: Language): Promise<void> {
    await this.#load(language);
  }

  /** `run` stands for the caller, `seed` is 32 bytes in hexadecimal, and `limit` is bytes. */
  async call(
    effect: CodeEffect,
    run: object,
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
    const machine = await shield(this.#load(code.language), signal);
    let outcome: Outcome;
    try {
      outcome = await this.#places.hold(run, signal, (begin) => machine.run(call, signal, begin));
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
}
