/** The policy stage: stops an agent that has used up its iterations. */

import { awaitTurn, checkIterations } from "../../core/budget.ts";
import type { Stop } from "../../core/endings.ts";
import type { Frame } from "../../core/frame.ts";
import type { Dialogue } from "./dialogue.ts";

export async function checkPolicy(frame: Frame, dialogue: Dialogue): Promise<Stop | null> {
  frame.enter("policy");
  const stop = await awaitTurn(frame, { iterations: 1 });
  return stop ?? checkIterations(frame, dialogue.iterations);
}
