"""A console's message as its conversation keeps it."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from twincast_runtime.values.text import printable

_PREVIEW_CHARACTERS = 80
_PREVIEW_VALUES = 12


def written_question(given: Any, screened: Any) -> tuple[str, str]:
    """Its preview for a list, and its JSON. `screened` is `[input, files]`, or None if denied."""
    if screened is None:
        return "", json.dumps({"input": None, "files": [], "is_withheld": True})
    input, names = screened[0], [file["name"] for file in screened[1]]
    values = islice(_values_in([input, names]), _PREVIEW_VALUES)
    words = " · ".join(each[: 2 * _PREVIEW_CHARACTERS] for each in values if each).split()
    preview = printable(" ".join(words)[:_PREVIEW_CHARACTERS])
    return preview, json.dumps({"input": input, "files": names, "is_redacted": input != given})


def _values_in(value: Any) -> Iterator[str]:
    """The keys of a form are the same in every message, so its values tell them apart."""
    if isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _values_in(member)
    elif value is not None:
        yield value if isinstance(value, str) else json.dumps(value)
