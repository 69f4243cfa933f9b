/** The prompt stage: fills in the system prompt and opens the dialogue. */

import type { Stop } from "../../core/endings.ts";
import type { Frame } from "../../core/frame.ts";
import type { Message } from "../../protocol/providers/messages.ts";
import type { Agent } from "../../spec/index.ts";
import { type Json, JsonError } from "../../values/json.ts";
import { rendering, writingText } from "../../values/template.ts";
import type { Work } from "../../values/work.ts";
import { Dialogue } from "./dialogue.ts";

export function* openDialogue(
  frame: Frame,
  agent: Agent,
  earlier: Message[],
  value: Json,
): Work<Dialogue | Stop> {
  frame.enter("prompt");
  try {
    const system = yield* rendering(agent.prompt, { input: value, run: frame.run.facts });
    return new Dialogue(agent, system, earlier, yield* writingText(value), value);
  } catch (error) {
    if (error instanceof JsonError) return frame.stop("invalid_input", "input_not_json");
    throw error;
  }
}
