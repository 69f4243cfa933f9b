"""The decide stage: accepts an answer, sends it back with the reasons, or gives up."""

from __future__ import annotations

from ...core.compute import compute
from ...core.endings import Answer, Ending, Stop
from ...core.frame import Frame
from ...core.output import read_answer
from ...protocol.providers.messages import from_user
from ...spec import Judge
from ...values.template import render
from .dialogue import Dialogue
from .judge import Verdict, judge_answer


async def decide(frame: Frame, dialogue: Dialogue, text: str) -> Ending | None:
    frame.enter("decide")
    answer = await compute(frame, read_answer(frame, text))
    if isinstance(answer, str):
        return _ask_for_repair(frame, dialogue, answer)
    dialogue.repairs = 0
    judge = dialogue.agent["judge"]
    if judge is None or isinstance(answer, Stop):
        return answer
    dialogue.attempts += 1
    verdict = await judge_answer(frame, dialogue, judge, answer.value)
    if isinstance(verdict, Stop):
        return verdict
    return answer if verdict.accepted else _ask_again(frame, dialogue, judge, answer, verdict)


def _ask_for_repair(frame: Frame, dialogue: Dialogue, errors: str) -> Stop | None:
    repair = dialogue.agent["repair"]
    if dialogue.repairs >= repair["attempts"]:
        return frame.stop("invalid_output", "output_schema", errors=errors)
    dialogue.repairs += 1
    dialogue.messages.append(from_user(render(repair["question"], {"errors": errors})))
    return None


def _ask_again(
    frame: Frame, dialogue: Dialogue, judge: Judge, answer: Answer, verdict: Verdict
) -> Stop | None:
    if dialogue.attempts > judge["retries"]:
        names = ", ".join(criterion["name"] for criterion in verdict.failed)
        stop = frame.stop("criteria_unmet", "criteria_unmet", names=names)
        return stop._replace(extras={"draft": answer.value})
    reasons = [
        frame.wording.say("judge.reason", name=criterion["name"], reason=criterion["reason"])
        for criterion in verdict.failed
    ]
    if verdict.feedback:
        reasons.append(frame.wording.say("judge.feedback", feedback=verdict.feedback))
    request = frame.wording.say("judge.retry", reasons="\n".join(reasons))
    dialogue.messages.append(from_user(request))
    return None
