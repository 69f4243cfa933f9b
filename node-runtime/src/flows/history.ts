/** The history stage: the turns before a workflow's input, and the storing of an accepted one. */

import { compute } from "../core/compute.ts";
import { type Answer, type Ending, halt, type Stop } from "../core/endings.ts";
import type { Frame } from "../core/frame.ts";
import { denyingGuard, redacted } from "../core/guards.ts";
import type {
  Fault,
  HistoryReply,
  RecallEffect,
  RememberEffect,
  Turn,
} from "../protocol/effects.ts";
import { historyTurns } from "../spec/index.ts";
import type { Json } from "../values/json.ts";
import { asText } from "../values/template.ts";
import type { Work } from "../values/work.ts";

/** The turns that the workflow's caller gave it, or else those of the session. */
export async function recall(frame: Frame): Promise<Turn[] | Stop> {
  if (frame.briefing.turns?.length) return compute(frame, screened(frame, frame.briefing.turns));
  const turns = historyTurns(frame.workflow);
  if (turns === null || !frame.run.hasSession) return [];
  frame.enter("history");
  const step = frame.nextStep("recall");
  const effect: RecallEffect = { kind: "recall", step, request: { turns } };
  const reply = (await frame.run.world.perform(effect)) as HistoryReply | Fault;
  return "fault" in reply ? (halt(reply, frame.wording) as Stop) : reply.turns;
}

/** Stores the turn. If that fails, the run stops with the answer as its draft. */
export async function remember(frame: Frame, question: Json, answer: Answer): Promise<Ending> {
  if (historyTurns(frame.workflow) === null || !frame.run.hasSession) return answer;
  const request: Turn = { input: asText(question), output: asText(answer.value) };
  if (answer.state !== null) request.state = answer.state;
  const effect: RememberEffect = { kind: "remember", step: frame.nextStep("remember"), request };
  const reply = (await frame.run.world.perform(effect)) as HistoryReply | Fault;
  if ("fault" in reply)
    return (halt(reply, frame.wording) as Stop).with({ extras: { draft: answer.value } });
  return answer;
}

/** A caller's turns are input too. One that a guard denies is left out, and ends nothing. */
function* screened(frame: Frame, turns: Turn[]): Work<Turn[]> {
  const kept: Turn[] = [];
  for (const turn of turns) {
    const texts = [turn.input, turn.output];
    if (!(yield* denyingGuard(frame, "input", texts))) {
      const [input, output] = (yield* redacted(frame, "input", texts)) as [string, string];
      kept.push({ input, output });
    }
  }
  return kept;
}
