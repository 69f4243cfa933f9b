"""Collects a data set's mistakes and warnings. One mistake may be in every row, so few are kept."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ...diagnostics import Diagnostic, Severity

_MOST = {"error": 30, "warning": 10}


class Findings:
    def __init__(self, path: Path) -> None:
        self.file = str(path)
        self._kept: dict[str, list[Diagnostic]] = {"error": [], "warning": []}
        self._left_out = {"error": 0, "warning": 0}

    def add(self, diagnostics: Iterable[Diagnostic]) -> None:
        for each in diagnostics:
            kept = self._kept[each.severity]
            if each in kept:
                continue
            if len(kept) < _MOST[each.severity]:
                kept.append(each)
            else:
                self._left_out[each.severity] += 1

    def report(
        self, line: int, code: str, cause: str, fix: str, severity: Severity = "error"
    ) -> None:
        self.add([Diagnostic(code, self.file, line, 1, cause, fix, severity)])

    def shown(self, severity: Severity) -> list[Diagnostic]:
        """Those that were kept, and then one that counts the rest."""
        kept, count = self._kept[severity], self._left_out[severity]
        if not count:
            return kept
        last = max(kept, key=lambda each: (each.file, each.line, each.column))
        cause = f"There are {len(kept) + count} {severity}s, and {count} of them are not shown."
        fix = "Correct those above, and run the command again."
        return [*kept, replace(last, code="not-shown", cause=cause, fix=fix)]
