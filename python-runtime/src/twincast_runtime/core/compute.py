"""Has the World do a frame's work, within the frame's deadline."""

from __future__ import annotations

from typing import cast

from ..protocol.events import Event
from ..values.work import TooCostly, Value, Work
from .endings import Stop, halt
from .frame import Frame


async def compute(frame: Frame, work: Work[Value]) -> Value | Stop:
    """The work's value, or the stop that cut it short.

    A replay skips the work that a deadline has stopped. So work must add nothing to a ledger, and
    its events wait until it is done.
    """
    values: list[Value] = []
    events: list[Event] = []
    emit, frame.emit = frame.emit, events.append
    kept = _keeping(work, values)
    try:
        interruption = await frame.run.world.compute(frame.next_place(), frame.deadline, kept)
    except TooCostly as error:
        return Stop("budget_exceeded", error.code, str(error), 0)
    finally:
        frame.emit = emit
    if interruption:
        return cast("Stop", halt(interruption, frame.wording))
    for event in events:
        emit(event)
    return values[0]


def _keeping(work: Work[Value], values: list[Value]) -> Work[None]:
    values.append((yield from work))
