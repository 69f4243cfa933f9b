"""A graph's state: the values that it keeps from one turn of a conversation to the next."""

from __future__ import annotations

from ...core.compute import compute
from ...core.endings import Stop
from ...core.frame import Frame
from ...protocol.effects import Turn
from ...spec import SetNode, StateMember
from ...values.json import Json
from ...values.large_json import writing
from ...values.schema import validating
from ...values.template import ABSENT, evaluating
from ...values.work import Work
from .progress import Progress


def opening_state(
    members: list[StateMember], turns: list[Turn], given: dict[str, Json] | None
) -> Work[dict[str, Json]]:
    """The state that is given or was stored last, perhaps by another version of the workflow."""
    stored = given or next((turn["state"] for turn in reversed(turns) if "state" in turn), {})
    state = {}
    for member in members:
        name = member["name"]
        if name in stored and not (yield from validating(member["schema"], stored[name])):
            state[name] = stored[name]
        elif member["default"] is not None:
            state[name] = member["default"]["value"]
    return state


async def run_set(frame: Frame, node: SetNode, progress: Progress) -> Json | Stop:
    changes = await compute(frame, _changes(frame, node, progress))
    if not isinstance(changes, Stop):
        progress.change_state(changes)
    return changes


def _changes(frame: Frame, node: SetNode, progress: Progress) -> Work[dict[str, Json] | Stop]:
    """The new values. One that is absent changes nothing."""
    changes = {}
    where, limit = progress.name_of(node), frame.run.snapshot.spec["bounds"]["input_bytes"]
    for assignment in node["assignments"]:
        name = assignment["name"]
        value = yield from evaluating(assignment["value"], progress.scope)
        if value is ABSENT:
            continue
        if errors := (yield from validating(assignment["schema"], value)):
            text = frame.wording.schema_errors(errors)
            return frame.stop("tool_error", "state_schema", node=where, name=name, errors=text)
        if len((yield from writing(value)).encode()) > limit:
            facts: dict[str, Json] = {"node": where, "name": name, "bytes": limit}
            return frame.stop("budget_exceeded", "state_too_large", **facts)
        changes[name] = value
    return changes
