/** The act stage: runs the calls of a reply and tells the model how each went. */

import { compute } from "../../core/compute.ts";
import { type Ending, Stop } from "../../core/endings.ts";
import type { Call, DialogueSoFar, Frame } from "../../core/frame.ts";
import { acceptValue, screenedText } from "../../core/output.ts";
import type { Refusal } from "../../core/tools/admission.ts";
import { asMeant } from "../../core/tools/arguments.ts";
import { runBatch } from "../../core/tools/batch.ts";
import type { Outcome } from "../../core/tools/outcome.ts";
import type { ToolCall } from "../../protocol/effects.ts";
import { filesIn } from "../../protocol/files.ts";
import type { ToolMessage } from "../../protocol/providers/messages.ts";
import { jsonIn } from "../../values/fields.ts";
import { writingText } from "../../values/template.ts";
import { cut } from "../../values/text.ts";
import { collecting, type Work } from "../../values/work.ts";
import type { Dialogue } from "./dialogue.ts";
import { shownTools } from "./disclose.ts";
import { dialogueSoFar, isHandoff } from "./handoff.ts";
import { NAME_CHARACTERS } from "./model.ts";
import { attach } from "./prompt.ts";

/** Handoffs come last and one at a time: each passes on all results, and only one answers. */
export async function act(
  frame: Frame,
  dialogue: Dialogue,
  calls: ToolCall[],
): Promise<Ending | null> {
  frame.enter("act");
  const others = calls.filter((call) => !isHandoff(frame, call));
  let ending = others.length > 0 ? await runCalls(frame, dialogue, others) : null;
  for (const call of calls.filter((each) => isHandoff(frame, each))) {
    ending ??= await runCalls(frame, dialogue, [call], dialogueSoFar(frame, dialogue));
  }
  return ending;
}

async function runCalls(
  frame: Frame,
  dialogue: Dialogue,
  calls: ToolCall[],
  soFar?: DialogueSoFar,
): Promise<Ending | null> {
  const batch = await compute(
    frame,
    collecting(calls, (call) => readCall(frame, call, soFar)),
  );
  const outcomes = batch instanceof Stop ? batch : await runBatch(frame, batch);
  if (outcomes instanceof Stop) return outcomes;
  return compute(frame, tell(frame, dialogue, calls, outcomes));
}

function* tell(
  frame: Frame,
  dialogue: Dialogue,
  calls: ToolCall[],
  outcomes: Outcome[],
): Work<Ending | null> {
  const limit = frame.run.snapshot.spec.bounds.shown_result_characters;
  for (const [index, call] of calls.entries()) {
    const outcome = outcomes[index] as Outcome;
    const failed = outcome.status !== "ok";
    if (!failed && frame.tools.get(call.name)?.ends_run)
      return yield* acceptValue(frame, outcome.value);
    const whole = yield* writingText(failed ? outcome.message : (outcome.shown ?? outcome.value));
    const text = frame.wording.shortened(whole, limit);
    const message: ToolMessage = { role: "tool", id: call.id, text, failed };
    if (!failed && frame.tools.get(call.name)?.shows_files) {
      message.attachments = attach(frame, yield* filesIn(outcome.value, frame.run.contents));
    }
    dialogue.messages.push(message);
  }
  return null;
}

function* readCall(frame: Frame, call: ToolCall, soFar?: DialogueSoFar): Work<Call | Refusal> {
  const name = call.name;
  const tool = frame.tools.get(name);
  if (!tool?.declaration) {
    const names = shownTools(frame)
      .map((shown) => shown.name)
      .join(", ");
    const message = frame.wording.say("tool.unknown", { name, names });
    return {
      name: yield* reportedName(frame, name),
      outcome: { status: "invalid", value: null, message },
    };
  }
  const args = yield* jsonIn(call.arguments);
  if (args === undefined) {
    const message = frame.wording.say("tool.arguments_not_json");
    return { name, outcome: { status: "invalid", value: null, message } };
  }
  if (frame.run.snapshot.revision >= 2) yield* asMeant(tool, args);
  return { tool, args, soFar, streams: frame.streamsFrom(name) };
}

/** Guards and cuts a made-up tool name, since it is model text that reaches the caller. */
function* reportedName(frame: Frame, madeUp: string): Work<string> {
  const name = yield* screenedText(frame, madeUp);
  return name === null ? frame.wording.say("guard.withheld_name") : cut(name, NAME_CHARACTERS);
}
