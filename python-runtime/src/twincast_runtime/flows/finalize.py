"""The finalize stage: from an ending to the result."""

from __future__ import annotations

from typing import Any, cast

from ..core.endings import Answer, Ending, Stop
from ..core.frame import Frame
from ..core.guards import denying_guard, redacted
from ..core.ledger import Ledger
from ..protocol.files import files_in
from ..protocol.result import Artifact, Result, RunError, Usage
from ..values.json import Json
from ..values.large_json import copying
from ..values.template import writing_text
from ..values.work import Work


def hand_over(frame: Frame, answer: Answer) -> Work[Ending]:
    """Writes the answer and copies it, as it may be part of the snapshot that later runs share."""
    if stop := (yield from _open_files(frame)):
        return stop
    text = yield from writing_text(answer.value)
    state = cast("dict[str, Json] | None", (yield from copying(answer.state)))
    return Answer((yield from copying(answer.value)), text, state)


def finalize(frame: Frame, ending: Ending, trace_digest: str) -> Result[Any]:
    if frame.deltas:
        frame.deltas.settle(ending.text if isinstance(ending, Answer) else "")
    frame.enter("finalize")
    if isinstance(ending, Answer):
        frame.emit({"type": "text", "text": ending.text})
    else:
        ending = _with_unknown_writes(frame, ending)
    result = write_result(ending, frame.ledger, frame.run.snapshot.digest, trace_digest)
    if isinstance(ending, Answer) and frame.artifacts:
        result.update(artifacts=frame.artifacts)
    if isinstance(ending, Answer) and ending.state is not None and frame.briefing.state is not None:
        result.update(state=ending.state)
    return result


def _open_files(frame: Frame) -> Work[Stop | None]:
    """Makes an artifact of each file for the caller, after the reports and the output guards."""
    contents = frame.run.contents
    pages = [each for each in frame.artifacts if isinstance(each, Artifact)]
    files: Json = [each for each in frame.artifacts if not isinstance(each, Artifact)]
    if not files:
        return None
    if guard := (yield from denying_guard(frame, "output", files)):
        return frame.stop("policy_blocked", "output_denied", guard=guard)
    frame.artifacts = list(pages)
    for file in (yield from files_in((yield from redacted(frame, "output", files)), contents)):
        facts = {"media_type": file["media_type"], "title": file["name"], "encoding": "base64"}
        frame.artifacts.append(Artifact(facts, content=contents[file["id"]]))
    return None


def _with_unknown_writes(frame: Frame, stop: Stop) -> Stop:
    """A run that stops says which of its writes may have happened all the same."""
    names = dict.fromkeys(use.name for use in frame.ledger.tools_used if use.status == "unknown")
    if not names or stop.reason == "outcome_unknown" or frame.run.snapshot.revision < 2:
        return stop
    message = frame.wording.say("stop.unsettled", message=stop.message, names=", ".join(names))
    return stop._replace(message=message)


def write_result(
    ending: Ending, ledger: Ledger, spec_digest: str, trace_digest: str
) -> Result[Any]:
    result: Result[Any] = Result(
        final_output=None,
        stop_reason="completed",
        error=None,
        tools_used=ledger.tools_used,
        criteria_applied=ledger.criteria_applied,
        usage=Usage(
            model_calls=ledger.model_calls,
            input_tokens=ledger.input_tokens,
            output_tokens=ledger.output_tokens,
        ),
        spec_digest=spec_digest,
        trace_digest=trace_digest,
    )
    if isinstance(ending, Answer):
        result.update(final_output=ending.value)
        return result
    error = RunError(code=ending.code, message=ending.message)
    result.update(ending.extras or {}, stop_reason=ending.reason, error=error)
    return result
