"""The policy stage: may the run spend more?"""

from __future__ import annotations

from .endings import Stop
from .frame import Frame


def check_policy(frame: Frame) -> Stop | None:
    frame.enter("policy")
    limit = frame.workflow["limits"]["iterations"]
    if limit is not None and frame.iterations >= limit:
        return frame.stop("max_iterations", "iterations", limit=limit)
    return None


def spend_tool_calls(frame: Frame, count: int) -> Stop | None:
    """A batch that does not fit is not started at all."""
    limit = frame.workflow["limits"]["tool_calls"]
    if limit is not None and frame.ledger.tool_calls + count > limit:
        return frame.stop("budget_exceeded", "tool_calls", limit=limit)
    frame.ledger.tool_calls += count
    return None
