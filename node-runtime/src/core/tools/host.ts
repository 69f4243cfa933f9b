/** The `host` kind of tool: a function of the application. */

import type { CodeReply, Fault, HostEffect } from "../../protocol/effects.ts";
import type { HostCall } from "../../spec/index.ts";
import type { Json } from "../../values/json.ts";
import type { Frame } from "../frame.ts";
import { failure, type Outcome } from "./outcome.ts";

export async function callHost(
  frame: Frame,
  step: string,
  call: HostCall,
  args: Json,
  writes: boolean,
): Promise<Outcome> {
  const { deadline } = frame;
  const request = { function: call.function, arguments: args };
  const effect: HostEffect = { kind: "host", step, deadline, request, call, writes };
  const reply = (await frame.run.world.perform(effect)) as CodeReply | Fault;
  return "fault" in reply ? failure(frame, reply) : { status: "ok", value: reply.value };
}
