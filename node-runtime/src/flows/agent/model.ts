/** The model stage: asks the agent's model for its next message. */

import { Stop } from "../../core/endings.ts";
import type { Frame } from "../../core/frame.ts";
import { askModel } from "../../core/model.ts";
import type { ToolCall } from "../../protocol/effects.ts";
import type { AssistantMessage } from "../../protocol/providers/messages.ts";
import { trim } from "../../values/text.ts";
import type { Dialogue } from "./dialogue.ts";

export async function callModel(
  frame: Frame,
  dialogue: Dialogue,
  tools: string[],
): Promise<AssistantMessage | Stop> {
  frame.enter("model");
  dialogue.iterations += 1;
  frame.ledger.iterations += 1;
  const agent = dialogue.agent;
  const use = dialogue.use("model", dialogue.repairs ? agent.repair.model : agent.model);
  const reply = await askModel(frame, use, dialogue.system, dialogue.transcript(), tools);
  if (reply instanceof Stop) return reply;
  const message = { ...reply, calls: normalizedCalls(reply.calls, dialogue.iterations) };
  dialogue.messages.push(message);
  return message;
}

/** Some servers send no id or one id twice, and no text for a tool without arguments. */
function normalizedCalls(calls: ToolCall[], iteration: number): ToolCall[] {
  const seen = new Set([""]);
  return calls.map((original, index) => {
    const call = { ...original };
    if (seen.has(call.id)) call.id = `call_${iteration}_${index + 1}`;
    if (!trim(call.arguments)) call.arguments = "{}";
    seen.add(call.id);
    return call;
  });
}
