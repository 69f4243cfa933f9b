"""Looks into what tools and models gave back."""

from __future__ import annotations

from ....core.frame import Frame
from ....core.guards import denying_guard, redacted
from ....spec import ValuePath
from ....values.fields import value_at
from ....values.json import Json, JsonError
from ....values.large_json import parsing
from ....values.regex import matching
from ....values.template import as_text
from ....values.work import Work


def has(pattern: str, text: str) -> Work[bool]:
    return matching(pattern, "i", text)


def found_at(value: Json, place: ValuePath) -> Work[Json]:
    """Follows `place` into a value. Text on the way is read as JSON."""
    for segment in place:
        value = value_at((yield from decoded(value)), segment)
    return value


def decoded(value: Json) -> Work[Json]:
    try:
        return (yield from parsing(value)) if isinstance(value, str) else value
    except JsonError:
        return None


def apply_output_guards(frame: Frame, text: str) -> Work[str]:
    """Applies the output guards of this workflow and all above. Empty if one denies the text."""
    for holder in frame.lineage:
        if (yield from denying_guard(holder, "output", text)):
            return ""
        text = as_text((yield from redacted(holder, "output", text)))
    return text
