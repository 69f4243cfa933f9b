/** The prompt stage: fills in the system prompt and opens the dialogue. */

import type { Stop } from "../../core/endings.ts";
import type { Frame } from "../../core/frame.ts";
import type { Turn } from "../../protocol/effects.ts";
import type { File } from "../../protocol/files.ts";
import { type Attachment, formOf } from "../../protocol/providers/attachments.ts";
import { fromTurn } from "../../protocol/providers/messages.ts";
import type { Agent } from "../../spec/index.ts";
import { type Json, JsonError } from "../../values/json.ts";
import { rendering, writingText } from "../../values/template.ts";
import type { Work } from "../../values/work.ts";
import { Dialogue } from "./dialogue.ts";

export function* openDialogue(
  frame: Frame,
  agent: Agent,
  turns: Turn[],
  value: Json,
  files: File[],
): Work<Dialogue | Stop> {
  frame.enter("prompt");
  const scope = { input: value, run: frame.run.facts, values: frame.briefing.values ?? null };
  try {
    const system = yield* rendering(agent.prompt, scope);
    const earlier = turns.flatMap((turn) => fromTurn(turn.input, turn.output));
    const question = yield* writingText(value);
    return new Dialogue(agent, system, earlier, question, value, attach(frame, files));
  } catch (error) {
    if (error instanceof JsonError) return frame.stop("invalid_input", "input_not_json");
    throw error;
  }
}

/** A label has the whole `File`, so that the model can pass it to a tool. */
export function attach(frame: Frame, files: File[]): Attachment[] {
  return files.map((file) => {
    const key = formOf(file) === "unshown" ? "file.unshown" : "file.shown";
    return { label: frame.wording.say(key, { file }), file };
  });
}
