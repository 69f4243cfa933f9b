/** The `mcp` kind of tool. */

import { type Fault, fault, type McpEffect, type McpReply } from "../../protocol/effects.ts";
import type { McpCall } from "../../spec/index.ts";
import { hasBigInteger, type Json } from "../../values/json.ts";
import type { Frame } from "../frame.ts";
import { failure, type Outcome } from "./outcome.ts";

export async function callMcp(
  frame: Frame,
  step: string,
  call: McpCall,
  args: Json,
  writes: boolean,
): Promise<Outcome> {
  if (hasBigInteger(args)) return failure(frame, fault("big_integer"));
  const request = { tool: call.tool, arguments: args };
  const effect: McpEffect = { kind: "mcp", step, deadline: frame.deadline, request, call, writes };
  const reply = (await frame.run.world.perform(effect)) as McpReply | Fault;
  if ("fault" in reply) return failure(frame, reply);
  if (reply.is_error) return failure(frame, fault("tool_reported", { message: reply.text }));
  const value = reply.structured ?? reply.text;
  return { status: "ok", value: reply.files ? { result: value, files: reply.files } : value };
}
