"""Puts each case beside its runs, and says whether it got better or worse."""

from __future__ import annotations

from collections.abc import Iterator

from .plan import Plan
from .records import CaseResult, GradedRun, has_verdict
from .secrets import credentials_of
from .store import Side, Store


def case_results(plan: Plan, store: Store) -> Iterator[CaseResult]:
    identities, secrets = plan.identities(), plan.secrets()

    def runs_of(slot: str, side: Side) -> list[GradedRun]:
        kept = store.runs(slot, side, identities[side])
        return [
            kept[each] for each in kept if each < plan.settings.repeats or side not in plan.versions
        ]

    for case, slot in store.cases():
        credentials = credentials_of(secrets, case, None)
        # After a stop, the store may have runs whose checks have changed since they were graded.
        basis = plan.grader.basis(case)
        runs = {
            side: [run for run in runs_of(slot, side) if run["grade"]["basis"] == basis]
            for side in identities
        }
        result: CaseResult = {
            "id": case.id,
            "line": case.line,
            "question": case.question(),
            "input": credentials.remove(case.input),
            "runs": runs["new"],
        }
        if case.has_expected:
            result["expected"] = credentials.remove(case.expected)
        if "old" in runs:
            result["old_runs"] = runs["old"]
        if (shares := paired_shares(result)) and shares[0] != shares[1]:
            result["change"] = "improved" if shares[1] > shares[0] else "regressed"
        yield result


def verdicts(runs: list[GradedRun], *, outages_fail: bool = False) -> list[bool]:
    """For each run that has a verdict, whether it passed."""
    counted = (run for run in runs if outages_fail or has_verdict(run))
    return [run["grade"]["outcome"] == "passed" for run in counted]


def paired_shares(case: CaseResult, *, outages_fail: bool = False) -> tuple[float, float] | None:
    """The old and the new share of passed runs, over as many runs on each side.

    One run that passes would otherwise beat five of which one fails, though the versions are equal.
    """
    sides = (case.get("old_runs", []), case["runs"])
    pairs = list(zip(*(verdicts(runs, outages_fail=outages_fail) for runs in sides), strict=False))
    if not pairs:
        return None
    return sum(old for old, _ in pairs) / len(pairs), sum(new for _, new in pairs) / len(pairs)
