"""Decides whether two runs of a scenario are equivalent, and finds their first difference."""

from __future__ import annotations

import json
import re
from itertools import zip_longest
from typing import Any

from twincast_runtime.values.json import equal, stringify_big_integers
from twincast_runtime.values.media import is_utf8

from ..mock.playback import Received
from ..scenario.steps import parse_step
from .observation import Observation, Problem, Sides

# Controls, the backslash, and what `surrogateescape` makes of a byte that is not UTF-8.
_UNREADABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\\\x7f\udc80-\udcff]")


def first_difference(
    reference: Observation, other: Observation, *, big_integers_as_text: bool = False
) -> Problem | None:
    """How `other` first differs from the run from source, or None.

    Requests are compared before the result, since a differing result usually follows from one.
    """
    if reference.result is None or other.result is None:
        return None
    if reference.interrupted:
        reasons = [{"stop_reason": run.stop_reason} for run in (reference, other)]
        return result_difference(reasons[0], reasons[1], other.route)
    if difference := _request_difference(reference, other):
        return difference
    if difference := _approval_difference(reference, other):
        return difference
    expected: Any = reference.result
    if big_integers_as_text:
        expected = stringify_big_integers(expected)
    return result_difference(expected, other.result, other.route)


def show_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2, sort_keys=True)


def show_body(body: bytes) -> str:
    """Text stays as it is. In any other body, each byte that is not readable becomes `\\xNN`."""
    if is_utf8(body):
        return body.decode()
    text = body.decode(errors="surrogateescape")
    return _UNREADABLE.sub(lambda found: f"\\x{ord(found[0]) % 256:02x}", text)


def _request_difference(reference: Observation, other: Observation) -> Problem | None:
    for step in sorted({*reference.requests, *other.requests}, key=parse_step):
        pairs = zip_longest(reference.requests.get(step, []), other.requests.get(step, []))
        for attempt, (expected, actual) in enumerate(pairs, start=1):
            part = differing_part(expected, actual)
            if part is None:
                continue
            where = f"Step {step}" if attempt == 1 else f"Attempt {attempt} at step {step}"
            sides = Sides(show_request(expected), show_request(actual))
            return Problem("request", other.route, f"{where} {part}.", step, sides)
    return None


def differing_part(expected: Received | None, actual: Received | None) -> str | None:
    if expected is None:
        return "is not sent from source"
    if actual is None:
        return "was not sent"
    agreement = {
        "method": expected.method == actual.method,
        "target": expected.target == actual.target,
        "headers": expected.declared == actual.declared,
        "body": expected.body == actual.body,
    }
    parts = [part for part, same in agreement.items() if not same]
    if not parts:
        return None
    is_binary = "body" in parts and not (is_utf8(expected.body) and is_utf8(actual.body))
    place = f" ({_place_of_difference(expected.body, actual.body)})" if is_binary else ""
    return f"differs in its {' and '.join(parts)}{place}"


def _place_of_difference(expected: bytes, actual: bytes) -> str:
    pairs = enumerate(zip_longest(expected, actual), start=1)
    number = next(number for number, (left, right) in pairs if left != right)
    return f"{len(actual):,} bytes for {len(expected):,}, and first at byte {number:,}"


def show_request(request: Received | None) -> str:
    if request is None:
        return "(no request)"
    headers = [f"{name}: {value}" for name, value in request.declared.items()]
    return "\n".join([f"{request.method} {request.target}", *headers, "", show_body(request.body)])


def _approval_difference(reference: Observation, other: Observation) -> Problem | None:
    expected, actual = ([each.call for each in run.approvals] for run in (reference, other))
    if equal([*expected], [*actual]):
        return None
    sides = Sides(show_json(expected), show_json(actual))
    return Problem("result", other.route, "Other approvals were asked for.", sides=sides)


def result_difference(
    expected: dict[str, Any], actual: dict[str, Any], route: str
) -> Problem | None:
    shared = expected.keys() & actual.keys()
    fields = [
        field
        for field in sorted({*expected, *actual})
        if field not in shared or not equal(expected[field], actual[field])
    ]
    if not fields:
        return None
    sides = [
        show_json({field: result[field] for field in fields if field in result})
        for result in (expected, actual)
    ]
    message = f"The result differs in {', '.join(fields)}."
    return Problem("result", route, message, sides=Sides(*sides))
