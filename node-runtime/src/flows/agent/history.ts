/** The history stage: the earlier turns of a session, and the storing of an accepted one. */

import { type Answer, type Ending, halt, type Stop } from "../../core/endings.ts";
import type { Frame } from "../../core/frame.ts";
import type {
  Fault,
  HistoryReply,
  RecallEffect,
  RememberEffect,
  Turn,
} from "../../protocol/effects.ts";
import { fromUser, type Message } from "../../protocol/providers/messages.ts";
import type { Agent } from "../../spec/index.ts";
import type { Json } from "../../values/json.ts";
import { asText } from "../../values/template.ts";

export async function recall(frame: Frame, agent: Agent): Promise<Message[] | Stop> {
  if (agent.history_turns === null || !frame.run.hasSession) return [];
  frame.enter("history");
  const request = { turns: agent.history_turns };
  const effect: RecallEffect = { kind: "recall", step: frame.nextStep("recall"), request };
  const reply = (await frame.run.world.perform(effect)) as HistoryReply | Fault;
  if ("fault" in reply) return halt(reply, frame.wording) as Stop;
  return reply.turns.flatMap(messages);
}

/** Stores the turn. If that fails, the run stops with the answer as its draft. */
export async function remember(
  frame: Frame,
  agent: Agent,
  question: Json,
  answer: Answer,
): Promise<Ending> {
  if (agent.history_turns === null || !frame.run.hasSession) return answer;
  const request = { input: asText(question), output: asText(answer.value) };
  const effect: RememberEffect = { kind: "remember", step: frame.nextStep("remember"), request };
  const reply = (await frame.run.world.perform(effect)) as HistoryReply | Fault;
  if ("fault" in reply)
    return (halt(reply, frame.wording) as Stop).with({ extras: { draft: answer.value } });
  return answer;
}

function messages(turn: Turn): Message[] {
  return [fromUser(turn.input), { role: "assistant", text: turn.output, calls: [], opaque: null }];
}
