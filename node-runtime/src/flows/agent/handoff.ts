/** What an agent passes on when it hands its dialogue to another workflow. */

import type { DialogueSoFar, Frame } from "../../core/frame.ts";
import type { ToolCall, Turn } from "../../protocol/effects.ts";
import { toolTraits } from "../../spec/index.ts";
import type { Json } from "../../values/json.ts";
import type { Dialogue } from "./dialogue.ts";

export function isHandoff(frame: Frame, call: ToolCall): boolean {
  const tool = frame.tools.get(call.name);
  return tool !== undefined && toolTraits(tool).handoff === true;
}

/**
 * The earlier turns, and one more that tells of this run's calls.
 *
 * That one is text, since the other model has other tools and may be another provider's.
 */
export function dialogueSoFar(frame: Frame, dialogue: Dialogue): DialogueSoFar {
  const texts = [...dialogue.summary, ...dialogue.earlier].map((message) => message.text);
  const turns: Turn[] = [];
  for (let at = 0; at < texts.length; at += 2) {
    turns.push({ input: texts[at] as string, output: texts[at + 1] as string });
  }
  const calls = finishedCalls(frame, dialogue);
  if (calls.length > 0) {
    const notes = frame.wording.say("handoff.notes", { calls });
    turns.push({ input: notes, output: frame.wording.say("context.noted") });
  }
  const files = dialogue.attachments.map(({ file }) => file);
  return { turns, question: dialogue.question, files };
}

function finishedCalls(frame: Frame, dialogue: Dialogue): Json[] {
  const finished: Json[] = [];
  let asked = new Map<string, ToolCall>();
  for (const message of dialogue.messages) {
    if (message.role === "assistant") asked = new Map(message.calls.map((call) => [call.id, call]));
    if (message.role !== "tool") continue;
    const call = asked.get(message.id) as ToolCall;
    if (!isHandoff(frame, call)) {
      finished.push({ tool: call.name, arguments: call.arguments, result: message.text });
    }
  }
  return finished;
}
