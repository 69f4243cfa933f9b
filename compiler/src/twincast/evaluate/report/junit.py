"""An evaluation as JUnit XML, which CI servers show as tests."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TextIO

from ...verify.report.describe import as_text
from ...verify.report.suite import Ending, SuiteEntry, side_paragraphs, write_suite
from ..records import CaseResult, Evaluation, GradedRun
from . import cases, totals

_LONGEST_TEXT = 2000


def write_junit(evaluation: Evaluation, file: TextIO) -> None:
    summary = evaluation.summary
    facts = {
        "spec_digest": summary["spec_digest"],
        "dataset": summary["dataset"],
        "repeats": summary["repeats"],
        "pass_rate": summary["pass_rate"],
        "against": summary["old"]["spec_digest"] if "old" in summary else None,
        "verdict": summary["comparison"]["verdict"] if "comparison" in summary else None,
    }
    write_suite(
        file,
        lambda: _entries(evaluation),
        command="twincast eval",
        name=f"{summary['name']} {summary['version']}",
        facts={name: value for name, value in facts.items() if value is not None},
    )


def _entries(evaluation: Evaluation) -> Iterator[SuiteEntry]:
    """One test for each case, and one more if a failing evaluation would otherwise look green."""
    summary, is_green = evaluation.summary, True
    for case in evaluation.results():
        ending = _ending(case["runs"])
        is_green = is_green and ending in (None, "skipped")
        paragraphs = list(_paragraphs(case, evaluation.workflow)) if ending else []
        times = [run["seconds"] for run in case["runs"] if run["seconds"] is not None]
        seconds = sum(times) if times else None
        yield SuiteEntry(f"{summary['name']}.cases", case["id"], ending, paragraphs, seconds)
    if is_green and not summary["ok"]:
        reasons = summary["reasons"] or [totals.conclusion(summary)]
        yield SuiteEntry(summary["name"], "evaluation", "failure", reasons)


def _ending(runs: list[GradedRun]) -> Ending | None:
    outcomes = {run["grade"]["outcome"] for run in runs}
    if "failed" in outcomes or any(run["difference"] for run in runs):
        return "failure"
    if not runs:
        return "skipped"
    return None if outcomes == {"passed"} else "error"


def _paragraphs(case: CaseResult, workflow: str) -> Iterator[str]:
    runs = case["runs"]
    run = cases.telling_run(runs)
    if run is None:
        yield "The evaluation stopped before this case was run."
        return
    if difference := next(filter(None, map(cases.twin_difference, runs)), None):
        yield f"The twins differ: {difference.message}"
        yield from side_paragraphs(difference.headings, difference.sides)
    yield from _explanation(run)
    if len(runs) > 1:
        yield f"{cases.passes(runs)} graded runs passed."
    if case.get("change") == "regressed":
        yield f"It regressed: {cases.passes(case['old_runs'])} passed in the old version."
    yield f"Input: {cases.clipped(as_text(case['input']), _LONGEST_TEXT)}"
    if (answer := run["result"].get("final_output")) is not None:
        yield f"Answer: {cases.clipped(as_text(answer), _LONGEST_TEXT)}"
    if run["grade"]["outcome"] == "failed":
        yield f"To save it as a scenario: {cases.record_command(workflow, case['id'])}"


def _explanation(run: GradedRun) -> Iterator[str]:
    if obstacle := cases.obstacle(run):
        yield cases.clipped(obstacle, _LONGEST_TEXT)
    for check in cases.failed_checks(run):
        yield cases.clipped(cases.check_line(check), _LONGEST_TEXT)
        if sides := cases.check_sides(check):
            yield from side_paragraphs(("expected", "actual"), sides)
