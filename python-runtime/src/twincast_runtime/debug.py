"""The log on standard error that `TWINCAST_DEBUG=1` turns on.

A fault is a fixed code, so that both engines give the same result. What really went wrong is
written here instead, at the place where it is dropped. Every line passes through the `scrub` of the
work that it belongs to, and outside such work nothing is written.

Only an exception that nobody foresaw is reported whether the log is on or not.
"""

from __future__ import annotations

import logging
import os
import re
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import NamedTuple

from .values.text import cut, length, lower, printable, trim

_ON = ("1", "true", "yes", "on")
_MOST_CHARACTERS = 2000
_MOST_CAUSES = 5
_BYTE_ESCAPE = re.compile(r"\\x([0-9a-f]{2})")


class _Log(NamedTuple):
    label: str
    scrub: Callable[[str], str]


_current: ContextVar[_Log | None] = ContextVar("twincast_debug", default=None)


@contextmanager
def debugging(
    environ: Mapping[str, str], label: str, scrub: Callable[[str], str]
) -> Iterator[None]:
    """Logs the work inside under `label`, if the environment asks for that."""
    is_on = lower(trim(environ.get("TWINCAST_DEBUG", ""))) in _ON
    token = _current.set(_Log(label, scrub) if is_on else None)
    try:
        yield
    finally:
        _current.reset(token)


@contextmanager
def at_step(step: str) -> Iterator[None]:
    """Adds a step to the label of the work inside."""
    current = _current.get()
    token = _current.set(current and current._replace(label=f"{current.label} {step}"))
    try:
        yield
    finally:
        _current.reset(token)


def is_debugging() -> bool:
    return _current.get() is not None


def log(text: str) -> None:
    """Writes one line."""
    current = _current.get()
    if current is None:
        return
    line = _line(current, text) + "\n"
    # Not through `sys.stderr`, which would keep what it could not write and fail the exit over it.
    with suppress(OSError):
        os.write(2, line.encode(errors="backslashreplace"))


def log_cause(what: str, error: BaseException | None) -> None:
    """Writes what failed, with the error and those that led to it."""
    if is_debugging():
        log(f"{what}: {_causes(error)}")


def report_unexpected(label: str, error: Exception, scrub: Callable[[str], str]) -> None:
    """Tells the operator of a bug. Only text is passed on, as the exception may hold a secret."""
    text = f"unexpected error {_place_of(error)}: {_causes(error)}"
    logging.getLogger("twincast").error("%s", _line(_Log(label, scrub), text))


def _line(target: _Log, text: str) -> str:
    """The text is scrubbed before it is cut, or half of a secret could stay."""
    shown = target.scrub(text)
    if length(shown) > _MOST_CHARACTERS:
        shown = cut(shown, _MOST_CHARACTERS) + "..."
    return printable(f"twincast {target.label}: {shown}")


def _place_of(error: Exception) -> str:
    python_frame, line = list(traceback.walk_tb(error.__traceback__))[-1]
    return f"at {python_frame.f_code.co_name} ({python_frame.f_code.co_filename}:{line})"


def _causes(error: BaseException | None) -> str:
    causes: list[str] = []
    while error is not None and len(causes) < _MOST_CAUSES:
        causes.append(_describe(error))
        error = error.__cause__ or error.__context__
    return ", from ".join(dict.fromkeys(causes))


def _describe(error: BaseException) -> str:
    # Libraries quote bytes as Python spells them, in which a secret would not be recognised.
    message = _BYTE_ESCAPE.sub(r"%\1", str(error)).replace("\\'", "'")
    return f"{type(error).__name__}: {message}" if message else type(error).__name__
