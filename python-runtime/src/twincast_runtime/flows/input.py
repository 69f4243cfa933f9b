"""The input stage: checks the input and its files against their limits, guards and schema."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from ..core.endings import Stop, halt
from ..core.frame import Frame
from ..core.guards import denying_guard, redacted
from ..protocol.effects import fault
from ..protocol.files import File, data_of
from ..spec import FileRule
from ..values.json import MAX_DEPTH, Json, adopt
from ..values.media import is_accepted, is_textual, is_utf8
from ..values.schema import validating
from ..values.template import writing_text
from ..values.work import Work


class Accepted(NamedTuple):
    """An input and its files, after the guards."""

    value: Json
    files: list[File]


def take_input(given: object, limit: int) -> Json:
    """The input as JSON. If it is plainly too large, a text that is just too long stands for it.

    Copying it, removing secrets and storing it would hold up other runs before the refusal.
    """
    level, size = [given], 0
    for _ in range(MAX_DEPTH):
        below: list[object] = []
        for value in level:
            if isinstance(value, str):
                size += len(value)
            elif isinstance(value, (dict, list, tuple)):
                size += 2 * len(value)
                below += [*value, *value.values()] if isinstance(value, dict) else value
            if size > limit:
                return " " * (limit + 1)
        level = below
    return adopt(given)


def accept_input(frame: Frame, value: Json) -> Work[Accepted | Stop]:
    frame.enter("input")
    limit = frame.run.snapshot.spec["bounds"]["input_bytes"]
    if len((yield from writing_text(value)).encode()) > limit:
        return frame.stop("invalid_input", "input_too_large", bytes=limit)
    rule = frame.run.snapshot.spec.get("files") if frame.depth == 0 else None
    if rule and (stop := _refuse_files(frame, rule, frame.briefing.files)):
        return stop
    given: Json = [value, list(frame.briefing.files)]
    if guard := (yield from denying_guard(frame, "input", given)):
        return frame.stop("policy_blocked", "input_denied", guard=guard)
    errors = yield from validating(frame.workflow["input_schema"], value)
    if errors:
        text = frame.wording.schema_errors(errors)
        return frame.stop("invalid_input", "input_schema", errors=text)
    accepted = Accepted(*cast("list[Any]", (yield from redacted(frame, "input", given))))
    if rule:
        frame.run.facts["files"] = accepted.files
    return accepted


def check_files(rule: FileRule, files: Sequence[File]) -> tuple[str, dict[str, Json]] | None:
    """The first rule that the files break, as a code with its facts. It needs no contents."""
    if len(files) > rule["max"]:
        return "too_many_files", {"count": len(files), "limit": rule["max"]}
    for file in files:
        facts: dict[str, Json] = {"name": file["name"], "media_type": file["media_type"]}
        if not is_accepted(file["media_type"], rule["accept"]):
            return "file_type", {**facts, "accept": ", ".join(rule["accept"])}
        if file["size"] > rule["bytes"]:
            return "file_too_large", {**facts, "bytes": rule["bytes"]}
        if file["size"] == 0:
            return "file_empty", facts
    if sum(file["size"] for file in files) > rule["total_bytes"]:
        return "files_too_large", {"bytes": rule["total_bytes"]}
    return None


def _refuse_files(frame: Frame, rule: FileRule, files: Sequence[File]) -> Stop | None:
    if broken := check_files(rule, files):
        return frame.stop("invalid_input", broken[0], **broken[1])
    for file in files:
        if file["id"] not in frame.run.contents:
            return halt(fault("journal_altered"), frame.wording)
        if is_textual(file["media_type"]) and not is_utf8(data_of(frame.run.contents, file["id"])):
            return frame.stop("invalid_input", "file_not_utf8", name=file["name"])
    return None
