/** Runs an agent: the order of its stages. */

import { compute } from "../../core/compute.ts";
import { Answer, type Ending, Stop } from "../../core/endings.ts";
import type { Frame } from "../../core/frame.ts";
import type { File } from "../../protocol/files.ts";
import type { Agent } from "../../spec/index.ts";
import type { Json } from "../../values/json.ts";
import { recall, remember } from "../history.ts";
import { act } from "./act.ts";
import { fitContext } from "./context.ts";
import { decide } from "./decide.ts";
import type { Dialogue } from "./dialogue.ts";
import { declarations } from "./disclose.ts";
import { callModel } from "./model.ts";
import { checkPolicy } from "./policy.ts";
import { openDialogue } from "./prompt.ts";
import { makeReport } from "./report/page.ts";
import { rewriteRequest } from "./report/rewrite.ts";

export async function runAgent(
  frame: Frame,
  agent: Agent,
  value: Json,
  files: File[],
): Promise<Ending> {
  const earlier = await recall(frame);
  if (earlier instanceof Stop) return earlier;
  const dialogue = await compute(frame, openDialogue(frame, agent, earlier, value, files));
  if (dialogue instanceof Stop) return dialogue;
  const request = dialogue.question;
  const flow = await rewriteRequest(frame, dialogue);
  if (flow instanceof Stop) return flow;
  frame.enter("disclose");
  let ending = await converse(frame, dialogue);
  if (flow && ending instanceof Answer) {
    ending = await makeReport(frame, flow, dialogue, request, ending);
  }
  return ending instanceof Answer ? remember(frame, value, ending) : ending;
}

async function converse(frame: Frame, dialogue: Dialogue): Promise<Ending> {
  let ending: Ending | null = null;
  while (ending === null) {
    const tools = declarations(frame);
    const stop = (await checkPolicy(frame, dialogue)) ?? (await fitContext(frame, dialogue, tools));
    if (stop) return stop;
    const reply = await callModel(frame, dialogue, tools);
    if (reply instanceof Stop) return reply;
    if (reply.calls.length > 0) ending = await act(frame, dialogue, reply.calls);
    else ending = await decide(frame, dialogue, reply.text);
    if (!(ending instanceof Answer)) frame.deltas?.reset();
  }
  return ending;
}
