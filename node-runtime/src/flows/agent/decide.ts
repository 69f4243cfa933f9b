/** The decide stage: accepts an answer, sends it back with the reasons, or gives up. */

import { compute } from "../../core/compute.ts";
import { type Answer, type Ending, Stop } from "../../core/endings.ts";
import type { Frame } from "../../core/frame.ts";
import { readAnswer } from "../../core/output.ts";
import { fromUser } from "../../protocol/providers/messages.ts";
import type { Judge } from "../../spec/index.ts";
import { render } from "../../values/template.ts";
import type { Dialogue } from "./dialogue.ts";
import { judgeAnswer, type Verdict } from "./judge.ts";

export async function decide(
  frame: Frame,
  dialogue: Dialogue,
  text: string,
): Promise<Ending | null> {
  frame.enter("decide");
  const answer = await compute(frame, readAnswer(frame, text));
  if (typeof answer === "string") return askForRepair(frame, dialogue, answer);
  dialogue.repairs = 0;
  const judge = dialogue.agent.judge;
  if (judge === null || answer instanceof Stop) return answer;
  dialogue.attempts += 1;
  const verdict = await judgeAnswer(frame, dialogue, judge, answer.value);
  if (verdict instanceof Stop) return verdict;
  return verdict.accepted ? answer : askAgain(frame, dialogue, judge, answer, verdict);
}

function askForRepair(frame: Frame, dialogue: Dialogue, errors: string): Stop | null {
  const repair = dialogue.agent.repair;
  if (dialogue.repairs >= repair.attempts) {
    return frame.stop("invalid_output", "output_schema", { errors });
  }
  dialogue.repairs += 1;
  dialogue.messages.push(fromUser(render(repair.question, { errors })));
  return null;
}

function askAgain(
  frame: Frame,
  dialogue: Dialogue,
  judge: Judge,
  answer: Answer,
  verdict: Verdict,
): Stop | null {
  if (dialogue.attempts > judge.retries) {
    const names = verdict.failed.map((criterion) => criterion.name).join(", ");
    return frame
      .stop("criteria_unmet", "criteria_unmet", { names })
      .with({ extras: { draft: answer.value } });
  }
  const reasons = verdict.failed.map(({ name, reason }) =>
    frame.wording.say("judge.reason", { name, reason }),
  );
  if (verdict.feedback) {
    reasons.push(frame.wording.say("judge.feedback", { feedback: verdict.feedback }));
  }
  const request = frame.wording.say("judge.retry", { reasons: reasons.join("\n") });
  dialogue.messages.push(fromUser(request));
  return null;
}
