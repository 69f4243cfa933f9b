"""The guards that read text, at the input, a tool's arguments, its result and the output."""

from __future__ import annotations

from typing import NamedTuple

from ..spec import DenyGuard, Guard, Point, RedactGuard
from ..values.condition import holds
from ..values.json import Json
from ..values.redaction import texts_in
from ..values.regex import matching
from ..values.work import Work
from .files import FileRedaction, with_files_read
from .frame import Call, Frame


class _GuardInFrame(NamedTuple):
    """A guard, and the frame of the workflow that declares it."""

    holder: Frame
    guard: DenyGuard | RedactGuard


def denying_guard(
    frame: Frame, point: Point, value: Json, call: Call | None = None
) -> Work[str | None]:
    """The name of the first guard that denies the value. Ask before anything is redacted."""
    for holder, guard in (yield from _guards_at(frame, point, call)):
        if guard["kind"] != "deny":
            continue
        if (yield from _matches(guard, (yield from with_files_read(value, frame.run.contents)))):
            announce(frame, holder, guard)
            return holder.qualified(guard["name"])
    return None


def redacted(frame: Frame, point: Point, value: Json, call: Call | None = None) -> Work[Json]:
    """The value after each `redact` guard that applies at `point`."""
    for holder, guard in (yield from _guards_at(frame, point, call)):
        if guard["kind"] == "redact":
            redaction = FileRedaction(guard["redactors"], frame.run.contents)
            value = yield from redaction.redacting(value)
            if redaction.has_changed:
                announce(frame, holder, guard)
    return value


def covers(frame: Frame, guard: Guard, call: Call | None) -> Work[bool]:
    """Whether the guard applies to the call, by its `tool` and `when`."""
    if guard["tool"] is None:
        return True
    if call is None or call.tool["name"] != guard["tool"]:
        return False
    return (yield from holds(guard["when"], {"$": call.arguments, "run": frame.run.facts}))


def announce(frame: Frame, holder: Frame, guard: Guard) -> None:
    name, kind = guard["name"], guard["kind"]
    frame.emit({"type": "guard", "workflow": holder.path, "guard": name, "kind": kind})


def _guards_at(frame: Frame, point: Point, call: Call | None) -> Work[list[_GuardInFrame]]:
    """The text guards that apply. One that names no tool also covers the tools of sub-workflows."""
    found = []
    for holder in frame.lineage if call else [frame]:
        for guard in holder.workflow["guards"]:
            if (
                (guard["kind"] == "deny" or guard["kind"] == "redact")
                and point in guard["check"]
                and not (call and call.named_guards_only and guard["tool"] is None)
                and (yield from covers(frame, guard, call if holder is frame.guarded_by else None))
            ):
                found.append(_GuardInFrame(holder, guard))
    return found


def _matches(guard: DenyGuard, value: Json) -> Work[bool]:
    for text in texts_in(value):
        if (yield from matching(guard["pattern"], guard["flags"], text)):
            return True
    return False
