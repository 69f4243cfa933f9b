/** The person at the terminal, if there is one: they see the events, and answer approvals. */

import { fstatSync } from "node:fs";
import type { ApprovalRequest } from "../../protocol/effects.ts";
import type { Event } from "../../protocol/events.ts";
import type { Spec } from "../../spec/index.ts";
import type { Approver } from "../../world/interactive.ts";
import { standardOutput, writeStderr, writeStdout } from "../base/console.ts";
import { describe, question } from "../base/narration.ts";
import { readLines, STDIN } from "../base/reading.ts";

const ANSWERS = new Map(Object.entries({ y: true, yes: true, n: false, no: false, "": false }));
const ANSWER_BYTES = 80;

/**
 * Shows events on a terminal, and the answer while it is written. A pipe gets only the result.
 *
 * `hasAnswer` tells afterwards that the whole answer has been printed.
 */
export class Watcher {
  hasAnswer = false;
  readonly #showsText: boolean;
  readonly #showsEvents = isTerminal(2);
  #isInLine = false;

  constructor(asJson: boolean) {
    this.#showsText = !asJson && isTerminal(1);
  }

  /** Of the stages only `model` is shown: the others take no time. */
  show(event: Event): void {
    if (event.type === "text_delta") {
      this.#showText(event.text);
      return;
    }
    let line = event.type !== "stage" || event.stage === "model" ? describe(event) : null;
    if (event.type === "text_reset") {
      if (!this.hasAnswer) line = null;
      this.hasAnswer = false;
      this.endLine();
    }
    if (line && this.#showsEvents) {
      this.endLine();
      writeStderr(`· ${line}\n`);
    }
  }

  async endLine(): Promise<void> {
    if (!this.#isInLine) return;
    this.#isInLine = false;
    // Once a write has failed, so does every later one.
    if (!(await writeStdout("\n"))) this.hasAnswer = false;
  }

  #showText(text: string): void {
    if (!this.#showsText) return;
    [this.hasAnswer, this.#isInLine] = [true, true];
    writeStdout(text);
  }
}

/** Asks at the terminal. The end of input is no answer, so the run pauses. */
export function approver(spec: Spec, stop: AbortSignal): Approver | null {
  // Leaving a loop over standard input would close it, so all questions share one reader.
  const lines = readLines(STDIN, ANSWER_BYTES, stop);

  async function ask(request: ApprovalRequest): Promise<boolean | null> {
    writeStderr(`${question(spec, request)} [y/N] `);
    process.stdin.ref();
    try {
      for (let line = await lines.next(); !line.done; line = await lines.next()) {
        const answer = ANSWERS.get(line.value.toString().trim().toLowerCase());
        if (answer !== undefined) return answer;
        writeStderr("Answer y or n: ");
      }
    } finally {
      process.stdin.unref();
    }
    writeStderr("\n");
    return null;
  }

  return isTerminal(2) && process.stdin.isTTY ? ask : null;
}

/** Creating a standard stream takes milliseconds, which a run into a pipe can save. */
function isTerminal(descriptor: 1 | 2): boolean {
  if (!fstatSync(descriptor).isCharacterDevice()) return false;
  return (descriptor === 1 ? standardOutput() : process.stderr).isTTY;
}
