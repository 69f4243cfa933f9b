/** The model stage: asks the agent's model for its next message. */

import { compute } from "../../core/compute.ts";
import { Stop } from "../../core/endings.ts";
import type { Frame } from "../../core/frame.ts";
import { askModel } from "../../core/model.ts";
import type { ToolCall } from "../../protocol/effects.ts";
import { holdsObject } from "../../protocol/providers/arguments.ts";
import type { AssistantMessage } from "../../protocol/providers/messages.ts";
import { equal } from "../../values/json.ts";
import { cut, trim } from "../../values/text.ts";
import { collecting, type Work } from "../../values/work.ts";
import type { Dialogue } from "./dialogue.ts";

/** No provider allows a tool a longer name. */
export const NAME_CHARACTERS = 64;
const NOT_IN_NAMES = /[^A-Za-z0-9_-]/gu;

export async function callModel(
  frame: Frame,
  dialogue: Dialogue,
  tools: string[],
): Promise<AssistantMessage | Stop> {
  frame.enter("model");
  dialogue.iterations += 1;
  frame.ledger.iterations += 1;
  const [agent, revision] = [dialogue.agent, frame.run.snapshot.revision];
  const declared = dialogue.repairs && !agent.repair.keeps_tools ? [] : tools;
  if (!equal(declared, dialogue.declared) && revision >= 2) dialogue.dropThinking();
  dialogue.declared = declared;
  const use = dialogue.use("model", dialogue.repairs ? agent.repair.model : agent.model);
  const reply = await askModel(frame, use, dialogue.system, dialogue.transcript(), tools);
  if (reply instanceof Stop) return reply;
  const calls = normalizedCalls(reply.calls, dialogue.iterations);
  let kept: ToolCall[] | Stop = calls;
  if (calls.length > 0 && revision >= 2) kept = await compute(frame, collecting(calls, sendable));
  if (kept instanceof Stop) return kept;
  dialogue.messages.push({ ...reply, calls: kept });
  return { ...reply, calls };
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

/** The call as later requests show it. Servers refuse a whole dialogue over one broken call. */
function* sendable(call: ToolCall): Work<ToolCall> {
  const name = cut(call.name, NAME_CHARACTERS).replace(NOT_IN_NAMES, "_") || "_";
  return { ...call, name, arguments: (yield* holdsObject(call.arguments)) ? call.arguments : "{}" };
}
