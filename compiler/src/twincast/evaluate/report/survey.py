"""One pass over the cases, which keeps only counts and the first few of each kind."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable

from ...phrases import counted
from ..records import CaseResult, GradedRun
from . import cases
from .cases import Kind, TwinDifference

_FIRST_CASES = 5
# One bug in a package can show in every run, and the first few are enough to find it.
_FIRST_DIFFERENCES = 2
# A cause may hold a request's id, so that no two are alike.
_CAUSES_OF_A_SERVICE = 3
_SHOWN_CHECKS = 6


class Survey:
    """`listed` counts each case once, under its first kind, and `found` under each of them."""

    def __init__(self, results: Iterable[CaseResult]) -> None:
        self.listed: Counter[Kind] = Counter()
        self.found: Counter[Kind] = Counter()
        self.first: defaultdict[Kind, list[CaseResult]] = defaultdict(list)
        self.differences: list[tuple[str, TwinDifference]] = []
        self._outages: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._blocked: Counter[str] = Counter()
        self._new_failures: Counter[str] = Counter()
        self._old_failures: Counter[str] = Counter()
        for case in results:
            self._add_case(case)

    def heading(self, kind: Kind) -> str:
        """The heading of a list. Some cases that failed or passed may be in another."""
        is_rest = kind in ("failed", "passed") and self.listed[kind] < self.found[kind]
        return f"Other {kind} cases" if is_rest else cases.HEADINGS[kind]

    def obstacles(self) -> list[str]:
        """A line for each cause that kept runs from being graded, in either version."""
        tallies = [*self._outages.values(), self._blocked]
        return [
            f"{counted(runs, 'run')}: {cause}"
            for tally in tallies
            for cause, runs in tally.most_common()
        ]

    def failing_checks(self) -> list[tuple[str, int, int]]:
        """The checks that fail most, each with its number of old and of new runs that fail it."""
        old, new = self._old_failures, self._new_failures
        return [(name, old[name], new[name]) for name, _ in (new + old).most_common(_SHOWN_CHECKS)]

    def _add_case(self, case: CaseResult) -> None:
        kinds = cases.kinds(case)
        self.listed[kinds[0]] += 1
        self.found.update(kinds)
        if len(self.first[kinds[0]]) < _FIRST_CASES:
            self.first[kinds[0]].append(case)
        if "differs" in kinds and len(self.differences) < _FIRST_DIFFERENCES:
            self.differences.append((case["id"], next(cases.twin_differences(case))))
        for run in case["runs"]:
            self._add_run(run, self._new_failures)
        for run in case.get("old_runs", ()):
            self._add_run(run, self._old_failures)

    def _add_run(self, run: GradedRun, failures: Counter[str]) -> None:
        failures.update(check["name"] for check in cases.failed_checks(run))
        if run["grade"]["outcome"] == "blocked":
            self._blocked[cases.blocked_line(run["blocked"])] += 1
        elif outage := cases.outage_of(run):
            tally = self._outages[outage["service"]]
            cause = cases.one_line(cases.outage_line(outage), 400)
            if cause not in tally and len(tally) >= _CAUSES_OF_A_SERVICE:
                cause = cases.outage_line({**outage, "message": "other causes."})
            tally[cause] += 1
