"""The two ways in which a workflow ends."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from ..protocol.effects import Fault
from ..protocol.result import Pending, StopReason
from ..protocol.wording import Wording
from ..values.json import Json


class Answer(NamedTuple):
    """A workflow's output, and a graph's `state` after it.

    `text` is set only for the output of the whole run.
    """

    value: Json
    text: str = ""
    state: dict[str, Json] | None = None


class Stop(NamedTuple):
    """Ends the workflow at `depth` and all below it. `extras` are further fields of the result.

    `uncut` is the whole of a service's text that is cut in the message.
    """

    reason: StopReason
    code: str
    message: str
    depth: int
    extras: dict[str, Json] | None = None
    uncut: str | None = None


Ending: TypeAlias = Answer | Stop

# Faults that concern the run, and not the one effect that met them.
_HALTS: dict[str, StopReason] = {
    "deadline": "timeout",
    "cancelled": "cancelled",
    "journal_unwritable": "cancelled",
    "journal_mismatch": "cancelled",
    "journal_ends": "cancelled",
    "journal_altered": "cancelled",
    "history_corrupt": "cancelled",
    "history_unavailable": "cancelled",
    "code_unavailable": "cancelled",
    "approval_required": "approval_required",
    "outcome_unknown": "outcome_unknown",
}


def halt(fault: Fault, wording: Wording) -> Stop | None:
    """The stop for a fault that concerns the whole workflow. None for any other fault."""
    reason = _HALTS.get(fault["fault"])
    if reason is None:
        return None
    depth = fault["detail"].get("depth")
    stop = Stop(
        reason, fault["fault"], wording.fault(fault), depth if isinstance(depth, int) else 0
    )
    if reason == "approval_required":
        return stop._replace(extras={"pending": Pending(fault["detail"])})
    return stop


def foremost(stops: list[Stop]) -> Stop:
    """Of stops that came side by side, the outermost. A halt has left work undone, so it leads."""
    return min(stops, key=lambda stop: (stop.depth, stop.code not in _HALTS))
