"""Work: a computation that can be paused, because its input may be large.

It is a generator that yields after each short stretch. Whoever drives it may then let other runs go
on, or drop it. A function that gives work is named in -ing, and its twin without does it at once.
"""

from __future__ import annotations

from collections.abc import Generator
from typing import TypeAlias, TypeVar

Value = TypeVar("Value")

Work: TypeAlias = Generator[None, None, Value]


class TooCostly(Exception):
    """Work has used up its bound. The message names the cause and the fix."""


def finish(work: Work[Value]) -> Value:
    """Does all of the work without a pause."""
    try:
        while True:
            next(work)
    except StopIteration as finished:
        value: Value = finished.value
        return value
