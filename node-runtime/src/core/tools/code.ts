/** The `code` kind of tool, and the effect that it shares with criteria. */

import type { CodeEffect, CodeReply, CodeRequest, Fault } from "../../protocol/effects.ts";
import type { Code } from "../../spec/index.ts";
import type { Json } from "../../values/json.ts";
import type { Frame } from "../frame.ts";
import { failure, type Outcome } from "./outcome.ts";

export async function callCode(
  frame: Frame,
  step: string,
  code: Code,
  args: Json,
): Promise<Outcome> {
  const reply = await runCode(frame, step, code, args);
  return "fault" in reply ? failure(frame, reply) : { status: "ok", value: reply.value };
}

/** Calls `main` with the members of an object by name, or the items of a list by position. */
export async function runCode(
  frame: Frame,
  step: string,
  code: Code,
  args: Json,
): Promise<CodeReply | Fault> {
  const request = { arguments: args, now: frame.run.facts.now } as CodeRequest;
  const effect: CodeEffect = { kind: "code", step, deadline: frame.deadline, request, code };
  return (await frame.run.world.perform(effect)) as CodeReply | Fault;
}
