"""The passes of a node that calls a tool."""

from __future__ import annotations

from ...core.compute import compute
from ...core.endings import Stop
from ...core.frame import Call, Frame
from ...core.tools.admission import Refusal
from ...core.tools.batch import run_together
from ...core.tools.outcome import Outcome
from ...spec import CallingNode, Tool, tool_traits
from ...values.template import ABSENT, Scope, evaluating
from ...values.work import collecting
from .loops import PassResult
from .progress import Progress


async def run_calls(
    frame: Frame, node: CallingNode, progress: Progress, scopes: list[Scope]
) -> list[PassResult] | Stop:
    works = (evaluating(node["arguments"], scope) for scope in scopes)
    arguments = await compute(frame, collecting(works))
    if isinstance(arguments, Stop):
        return arguments
    tool = frame.tools[node["tool"]]
    call = Call(
        tool, {}, so_far=progress.so_far, streams=frame.streams_from(progress.name_of(node))
    )
    calls: list[Call | Refusal] = [
        call if each is ABSENT else call._replace(arguments=each) for each in arguments
    ]
    outcomes = await run_together(frame, calls)
    if isinstance(outcomes, Stop):
        return outcomes
    return [_result(frame, progress.name_of(node), tool, outcome) for outcome in outcomes]


def _result(frame: Frame, node: str, tool: Tool, outcome: Outcome) -> PassResult:
    if outcome.status == "ok":
        return outcome.value
    if outcome.status == "invalid" and tool_traits(tool).inline:
        return frame.stop("tool_error", "no_input", node=node)
    stop = frame.stop("tool_error", "node_failed", node=node, cause=outcome.message)
    return stop._replace(uncut=outcome.uncut)
