"""Checks the pieces in which an answer is shown while it is written.

They pass no frame, so their order among other events may depend on timing. They are therefore a
sequence of their own.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from twincast_runtime.host import Event
from twincast_runtime.spec import Spec

from .compare import show_json
from .observation import Observation, Problem, Sides

# For a reader that is this far behind, an engine joins deltas.
_MOST_UNJOINED = 16_384


def deltas_in(events: Iterable[Event]) -> list[str | None]:
    """The text of each delta, and None for each reset."""
    return [
        event["text"] if event["type"] == "text_delta" else None
        for event in events
        if event["type"] == "text_delta" or event["type"] == "text_reset"
    ]


def delta_problems(spec: Spec, reference: Observation, run: Observation) -> Iterator[Problem]:
    """What is wrong with the deltas of `run`, which may be the run from source itself."""
    if run.deltas is None or run.result is None:
        return
    # Over MCP no `text` event comes, and a resumed run's deltas follow those before its pause.
    own = run if run.events else reference
    text = next((each["text"] for each in reversed(own.events) if each["type"] == "text"), "")
    is_shown = "streams" in spec and run.stop_reason == "completed"
    sides = Sides(text if is_shown else "", _sum_of(run.deltas))
    if sides.expected != sides.actual:
        message = "The deltas since the last reset do not add up to the answer."
        if not is_shown:
            message = "Deltas are left standing, though the run has no answer to show."
        yield Problem("result", run.route, message, sides=sides)
        return
    if reference.deltas is None or reference.interrupted or len(reference.deltas) > _MOST_UNJOINED:
        return
    is_resumed_otherwise = own is not run and bool(reference.approvals) and "streams" in spec
    if run.deltas != reference.deltas and not is_resumed_otherwise:
        sides = Sides(show_json(reference.deltas), show_json(run.deltas))
        yield Problem("result", run.route, "The deltas differ (null is a reset).", sides=sides)


def _sum_of(deltas: Sequence[str | None]) -> str:
    shown: list[str] = []
    for delta in deltas:
        if delta is None:
            shown.clear()
        else:
            shown.append(delta)
    return "".join(shown)
