"""The policy stage: may the run spend more?"""

from __future__ import annotations

from .endings import Stop
from .frame import Frame


def check_policy(frame: Frame) -> Stop | None:
    frame.enter("policy")
    below = 0
    for holder in frame.lineage:
        below += holder.ledger.iterations
        # An agent counts the calls of its own model. A graph has none, and counts its agents'.
        spent = below if holder.workflow["graph"] else holder.iterations
        limit = holder.workflow["limits"]["iterations"]
        if (holder is frame or holder.workflow["graph"]) and limit is not None and spent >= limit:
            return holder.stop("max_iterations", "iterations", limit=limit)
    return None


def spend_tool_calls(frame: Frame, count: int) -> Stop | None:
    """A batch that does not fit is not started at all."""
    spent = count
    # A sub-workflow's spending reaches its parent's ledger only when all its siblings have ended.
    for holder in frame.lineage:
        spent += holder.ledger.tool_calls
        limit = holder.workflow["limits"]["tool_calls"]
        if limit is not None and spent > limit:
            return holder.stop("budget_exceeded", "tool_calls", limit=limit)
    frame.ledger.tool_calls += count
    return None
