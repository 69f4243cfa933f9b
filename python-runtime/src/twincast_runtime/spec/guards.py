"""Guards."""

from __future__ import annotations

from typing import Literal, TypeAlias, TypedDict

from .templates import Condition

Point: TypeAlias = Literal["input", "tool_args", "tool_result", "output"]


class GuardContract(TypedDict):
    """Without a `tool` it covers them all. `when` sees `$` (the arguments) and `run`."""

    name: str
    tool: str | None
    when: Condition


class DenyGuard(GuardContract):
    kind: Literal["deny"]
    check: list[Point]
    pattern: str
    flags: str


class Redactor(TypedDict):
    """With `luhn`, only the part of a match that is a valid card number is replaced."""

    pattern: str
    flags: str
    luhn: bool
    replacement: str


class RedactGuard(GuardContract):
    kind: Literal["redact"]
    check: list[Point]
    redactors: list[Redactor]


class OnlyAfterGuard(GuardContract):
    kind: Literal["only_after"]
    tools: list[str]


class CountGuard(GuardContract):
    """`max_calls` counts the calls of a tool, and `max_repeats` those with equal arguments."""

    kind: Literal["max_calls", "max_repeats"]
    limit: int


class ApproveGuard(GuardContract):
    kind: Literal["approve"]


Guard: TypeAlias = DenyGuard | RedactGuard | OnlyAfterGuard | CountGuard | ApproveGuard
