/** Answers code steps from a record. It mirrors `code.py`. */

import type { CodeReply } from "../../../node-runtime/src/protocol/effects.ts";
import { parse } from "../../../node-runtime/src/values/json.ts";
import { Interpreters } from "../../../node-runtime/src/world/code/interpreters.ts";
import { Failure } from "../../../node-runtime/src/world/failure.ts";

export function replayCode(replies: Record<string, string>): void {
  Interpreters.prototype.call = async ({ step, code }) => {
    if (!(step in replies)) throw new Failure("code_unavailable", { language: code.language });
    return parse(replies[step], 100) as CodeReply;
  };
}
