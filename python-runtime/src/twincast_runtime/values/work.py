"""Work: a computation that can be paused, because its input may be large.

It is a generator that yields after each short stretch. Whoever drives it may then let other runs go
on, or drop it. `parsing` is such work, and `parse` does the same at once.
"""

from __future__ import annotations

from collections.abc import Generator, Iterable
from typing import TypeAlias, TypeVar

Value = TypeVar("Value")

Work: TypeAlias = Generator[None, None, Value]


class TooCostly(Exception):
    """Work has used up its bound. The message names the cause and the fix.

    The bounds and their messages are the engine's, since they must also hold for a snapshot that
    has no words for them. They end the whole run, so no model reads them.
    """

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def finish(work: Work[Value]) -> Value:
    """Does all of the work without a pause."""
    try:
        while True:
            next(work)
    except StopIteration as finished:
        value: Value = finished.value
        return value


def collecting(works: Iterable[Work[Value]]) -> Work[list[Value]]:
    """Does one work after another, and lists their values."""
    values = []
    for work in works:
        values.append((yield from work))
        yield
    return values
