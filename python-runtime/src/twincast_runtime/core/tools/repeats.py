"""Writes whose outcome is unknown, and the calls that repeat them.

A repeat takes the idempotency key of the first call, so that the service can carry it out once.
Two equal items of a list are two writes, so neither repeats the other.
"""

from __future__ import annotations

from ...protocol.result import ToolStatus
from ...values.json import canonical
from ..frame import Frame
from .admission import Admitted


def claim_unsettled(frame: Frame, admitted: Admitted) -> Admitted:
    """Marks the call as the repeat of an unsettled write, if there is one. Only one call can be."""
    holder: Frame | None = frame
    while holder is not None:
        unsettled = holder.ledger.unsettled
        if unsettled and (key := _key(frame, admitted)) in unsettled:
            if key in (holder.ledger.by_items or ()):
                return admitted
            step, frame.ledger.unsettled[key] = unsettled[key], None
            return admitted._replace(repeats=step)
        holder = holder.parent
    return admitted


def note_unsettled(frame: Frame, admitted: Admitted, status: ToolStatus) -> None:
    """A repeat that fails says nothing about the first call, which so stays unsettled."""
    if status == "unknown" or (admitted.repeats is not None and status != "ok"):
        frame.ledger.unsettled[_key(frame, admitted)] = admitted.repeats or admitted.step


def _key(frame: Frame, admitted: Admitted) -> str:
    return canonical([frame.qualified(admitted.call.tool["name"]), admitted.arguments])
