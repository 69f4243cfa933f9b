"""How the compiler reports a mistake in a user's file: where it is, why, and how to fix it."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

Severity = Literal["error", "warning"]

KEEP_COMMENT = "# twincast: keep"
KEEP = f"If it is meant, put `{KEEP_COMMENT}` on a line above the key."

# A pasted page may have an odd character on every line.
_MOST_WARNINGS_A_TEXT = 10


@dataclass(frozen=True)
class Diagnostic:
    """One mistake or warning, at its position in a file.

    `code` is stable across versions. Lines and columns count from 1.
    """

    code: str
    file: str
    line: int
    column: int
    cause: str
    fix: str
    severity: Severity = "error"

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}"
        return f"{place}: {self.severity} {self.code}: {self.cause}\n  fix: {self.fix}"

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


Warn: TypeAlias = Callable[[Sequence[Diagnostic]], object]
"""Is given the warnings about a file, as soon as that has been read."""


class Finding(NamedTuple):
    """A doubt about a text, at an offset in it. `cause` is a sentence without its subject."""

    offset: int
    code: str
    cause: str
    fix: str


class WorkflowError(Exception):
    """Carries every mistake that one pass found, in the order of the file."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = in_file_order(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(str(diagnostic) for diagnostic in self.diagnostics)


def in_file_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Sorts by position, and drops the repeats that a block frozen for several uses causes."""
    return sorted(dict.fromkeys(diagnostics), key=lambda each: (each.file, each.line, each.column))


def position(text: str, offset: int) -> tuple[int, int]:
    """The line and the column of an offset."""
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)


def distinct(findings: Iterable[Finding], text: str) -> list[Finding]:
    """The first few findings in a text, with one for each offset and no cause twice on a line."""
    kept: dict[tuple[int, str], Finding] = {}
    by_offset = {finding.offset: finding for finding in reversed(list(findings))}
    for offset in sorted(by_offset)[:1000]:
        kept.setdefault((text.rfind("\n", 0, offset), by_offset[offset].cause), by_offset[offset])
        if len(kept) == _MOST_WARNINGS_A_TEXT:
            break
    return list(kept.values())


def as_warnings(
    findings: Iterable[Finding], subject: str, text: str, file: str
) -> list[Diagnostic]:
    """Warnings for findings in `text`, which is the whole of `file`."""
    return [
        Diagnostic(code, file, *position(text, offset), f"{subject} {cause}", fix, "warning")
        for offset, code, cause, fix in distinct(findings, text)
    ]


def closest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` most likely misspells, in any letter case."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    matches = difflib.get_close_matches(word.lower(), by_lower_case, n=1, cutoff=0.7)
    return by_lower_case[matches[0]] if matches else None


def suggest(word: str, known: Iterable[str], otherwise: str = "Remove it.") -> str:
    """The fix for a name that is not among `known`."""
    candidates = list(known)
    if match := closest(word, candidates):
        return f"Did you mean `{match}`?"
    if not candidates:
        return otherwise
    return f"Use one of: {', '.join(candidates)}."
