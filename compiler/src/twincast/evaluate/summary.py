"""Adds up an evaluation's runs, and decides whether it has passed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import IntEnum
from statistics import fmean
from typing import NamedTuple, cast, get_args

from twincast_runtime.host import VERSION
from twincast_runtime.spec import host_functions

from ..emit.evaluation_file import FORMAT
from ..phrases import counted
from ..verify.record.credentials import Credentials
from .grading import standard_of
from .plan import Plan
from .records import (
    CaseResult,
    GradedRun,
    Grading,
    Identity,
    Service,
    Summary,
    Totals,
    added,
    no_spending,
)
from .report.totals import percent
from .results import paired_shares, verdicts
from .statistics import compare, latency, rate_interval
from .store import Side
from .version import Version

# Up to this share of a version's runs may meet an outage. More could hide what they would show.
_TOLERATED_OUTAGES = 0.1
# A mean of thirds may fall just short of the rate that it equals.
_ROUNDING = 1e-9


class ExitCode(IntEnum):
    """The command's exit codes. Of several, the lowest but `PASSED` holds."""

    PASSED = 0
    FAILED = 1
    BLOCKED = 2
    UNDECIDED = 3


class Concluded(NamedTuple):
    """With `is_finished`, no run is missing that the verdict needs, so the next one starts anew."""

    summary: Summary
    code: ExitCode
    is_finished: bool


class _Tally:
    """One version's runs so far."""

    def __init__(self) -> None:
        self.shares: list[float] = []
        self.least_shares: list[float] = []
        self.seconds: list[float] = []
        self.runs = self.differences = 0
        self.outages: Counter[Service] = Counter(dict.fromkeys(get_args(Service), 0))
        self.blocked: Counter[str] = Counter()
        self.spent = self.spent_on_grading = no_spending()

    def add(self, runs: list[GradedRun]) -> None:
        if passed := verdicts(runs):
            self.shares.append(fmean(passed))
        if passed := verdicts(runs, outages_fail=True):
            self.least_shares.append(fmean(passed))
        for run in runs:
            self.runs += 1
            self.differences += run["difference"] is not None
            self.spent = added(self.spent, run["spent"])
            self.spent_on_grading = added(self.spent_on_grading, run["grade"]["spent"])
            if run["blocked"]:
                self.blocked[run["blocked"]] += 1
            elif outage := run["grade"]["outage"]:
                self.outages[outage["service"]] += 1
            elif run["seconds"] is not None:
                self.seconds.append(run["seconds"])

    def totals(self, identity: Identity) -> Totals:
        return {
            **identity,
            "graded": len(self.shares),
            "passed": self.shares.count(1),
            "pass_rate": fmean(self.shares) if self.shares else None,
            "interval": rate_interval(self.shares),
            "runs": self.runs,
            "outages": dict(self.outages),
            "blocked": self.blocked.total(),
            "spent": self.spent,
            "seconds": latency(self.seconds),
        }


def conclude(
    plan: Plan, results: Iterable[CaseResult], files: dict[str, str], stopped: str | None
) -> Concluded:
    tallies: dict[Side, _Tally] = {"new": _Tally(), "old": _Tally()}
    pairs, least_pairs = [], []
    changed = {"regressed": list[str](), "improved": list[str]()}
    for case in results:
        tallies["new"].add(case["runs"])
        tallies["old"].add(case.get("old_runs", []))
        if shares := paired_shares(case):
            pairs.append(shares)
        if shares := paired_shares(case, outages_fail=True):
            least_pairs.append(shares)
        if "change" in case:
            changed[case["change"]].append(case["id"])

    summary = _summary(plan, tallies, files)
    if plan.settings.against:
        old = plan.saved.identity if plan.saved else _identity(plan, plan.versions["old"])
        summary["old"], summary["comparison"] = tallies["old"].totals(old), compare(pairs)
        summary["regressed"], summary["improved"] = changed["regressed"], changed["improved"]
    live = {side: tallies[side] for side in plan.versions}
    failures = list(_failures(summary, is_whole=stopped is None))
    blocks, doubts = list(_blocks(plan, live)), list(_doubts(summary, live, stopped))
    if not (failures or blocks or doubts):
        doubts = list(_hanging_on_outages(summary, tallies["new"], least_pairs))
    reasons = [
        *((ExitCode.FAILED, each) for each in failures),
        *((ExitCode.BLOCKED, each) for each in blocks),
        *((ExitCode.UNDECIDED, each) for each in doubts),
    ]
    summary["ok"], summary["reasons"] = not reasons, [reason for _, reason in reasons]
    is_finished = not (blocks or doubts)
    summary["notes"] = list(_notes(plan, summary, is_finished))
    return Concluded(summary, reasons[0][0] if reasons else ExitCode.PASSED, is_finished)


def _summary(plan: Plan, tallies: dict[Side, _Tally], files: dict[str, str]) -> Summary:
    new, settings = plan.versions["new"], plan.settings
    differences = sum(tally.differences for tally in tallies.values())
    members = {
        "format": FORMAT,
        "ok": False,
        "reasons": [],
        "notes": [],
        "cases": plan.cases,
        **tallies["new"].totals(_identity(plan, new)),
        "twins_equal": not differences,
        "replayed": sum(tallies[side].runs for side in plan.versions),
        "differences": differences,
        "dataset": settings.dataset.name,
        "repeats": settings.repeats,
        "min_pass": settings.min_pass,
        "grading": Grading(
            judge=f"{plan.standard['name']} {plan.standard['version']}",
            workflow_criteria=plan.workflow_criteria,
            spent=added(*(tally.spent_on_grading for tally in tallies.values())),
        ),
        "evaluator_version": VERSION,
        "files": files,
        "judge": standard_of(new.frozen.spec),
    }
    return cast(Summary, members)


def _identity(plan: Plan, version: Version) -> Identity:
    spec, models = version.frozen.spec, Credentials(plan.secrets(), None).remove(version.models())
    digest = version.frozen.digest
    return Identity(name=spec["name"], version=spec["version"], spec_digest=digest, models=models)


def _failures(summary: Summary, *, is_whole: bool) -> Iterator[str]:
    """The first cases of a data set are no fair sample, so a stopped evaluation has no rate."""
    if summary["differences"]:
        yield f"The packages differ in {counted(summary['differences'], 'run')}."
    rate, least = summary["pass_rate"], summary["min_pass"]
    if is_whole and rate is not None and least is not None and rate + _ROUNDING < least:
        yield f"The pass rate is {percent(rate)}, which is below --min-pass {least:g}."
    if is_whole and "comparison" in summary and summary["comparison"]["verdict"] == "worse":
        yield "The new version is significantly worse than the old."


def _blocks(plan: Plan, live: dict[Side, _Tally]) -> Iterator[str]:
    for tool in sorted({tool for tally in live.values() for tool in tally.blocked}):
        runs = counted(sum(tally.blocked[tool] for tally in live.values()), "run")
        functions = [
            function
            for version in plan.versions.values()
            for name, function in host_functions(version.frozen.spec).items()
            if function["name"] == tool.rpartition("/")[2]
            and name not in plan.permissions.functions
        ]
        needs = ["--tools MODULE"] if functions else []
        if not plan.permissions.writes and not (functions and functions[0]["read_only"]):
            needs.append("--allow-writes")
        yield (
            f"The tool {tool} needs {' and '.join(needs)}, so {runs} stopped before calling it. "
            "Or script its reply under `tools` in those cases."
        )


def _doubts(summary: Summary, live: dict[Side, _Tally], stopped: str | None) -> Iterator[str]:
    if stopped:
        yield stopped
    for side, tally in live.items():
        if tally.outages.total() > tally.runs * _TOLERATED_OUTAGES:
            whose = f"the {side} version's" if "old" in summary else "the"
            yield (
                f"An outage hit {tally.outages.total()} of {whose} {counted(tally.runs, 'run')}, "
                "which is too many for a verdict."
            )
    if "comparison" in summary and (both := summary["comparison"]["cases"]) < summary["graded"] / 2:
        yield (
            f"The old version has a verdict for only {both} of the {summary['graded']} graded "
            "cases, which is too few to compare. If the cases have changed since it was "
            "evaluated, name its build with --against."
        )


def _hanging_on_outages(
    summary: Summary, new: _Tally, least_pairs: list[tuple[float, float]]
) -> Iterator[str]:
    """A version may cause what looks like an outage, such as a 401 by a misspelt header."""
    if not new.outages.total():
        return
    hit = f"The verdict hangs on {counted(new.outages.total(), 'run')} that met an outage."
    least = summary["min_pass"]
    if least is not None and fmean(new.least_shares) + _ROUNDING < least:
        yield f"{hit} Were those wrong, the pass rate would be below --min-pass {least:g}."
    elif compare(least_pairs)["verdict"] == "worse":
        yield f"{hit} Were those wrong, the new version would be significantly worse."


def _notes(plan: Plan, summary: Summary, is_finished: bool) -> Iterator[str]:
    if plan.unchecked:
        yield (
            f"There is no `expected`, `expect` or `criteria` in {counted(plan.unchecked, 'case')}, "
            "so any answer that the workflow's judge accepts passes there."
        )
    if "old" in summary:
        old = summary["old"]
        if (old["spec_digest"], old["models"]) == (summary["spec_digest"], summary["models"]):
            yield (
                "Both versions are the same snapshot, so a change in a case is chance. If you "
                "meant an earlier build, `build` or `verify` may have replaced it. Keep a copy."
            )
        if plan.inner_judges_differ:
            yield "The judges of the sub-workflows differ, and each version ran with its own."
        if plan.saved and (lacking := plan.cases - old["graded"]):
            yield (
                f"The saved evaluation has no verdict for {counted(lacking, 'case')} of this data "
                "set. Those are left out of the comparison."
            )
    elif summary["min_pass"] is None and summary["passed"] < summary["graded"]:
        yield "Without --min-pass or --against, a wrong answer does not fail the evaluation."
    if not is_finished:
        yield "The finished runs are kept. The same command makes only the rest, and --fresh all."
