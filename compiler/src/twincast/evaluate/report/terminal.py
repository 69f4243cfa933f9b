"""An evaluation for a person at a terminal, or for a log."""

from __future__ import annotations

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ...phrases import counted
from ...verify.report.console import bare_table, open_console, plain, print_sides
from ..records import CaseResult, Evaluation, Summary
from . import cases, totals
from .cases import Kind, one_line
from .survey import Survey

_LISTED: dict[Kind, str] = {"regressed": "bold red", "failed": "bold red", "improved": "bold green"}
_VERDICT_STYLES = {"worse": "bold red", "better": "green", "same": "", "too_few": "yellow"}
_LONGEST_ID = 80


def print_evaluation(evaluation: Evaluation) -> None:
    summary, survey, console = evaluation.summary, Survey(evaluation.results()), open_console()
    _say(console, f"{summary['name']} on {totals.scope(summary)}\n")
    console.print(_table(summary))
    _say(console, f"\n{totals.grading(summary)}")
    _print_cases(console, survey, evaluation)
    _print_obstacles(console, survey)
    _print_differences(console, survey)
    _print_conclusion(console, summary)


def _table(summary: Summary) -> Table:
    table = bare_table()
    table.add_column(no_wrap=True)
    for heading in totals.versions(summary):
        table.add_column(plain(heading), overflow="fold")
    for name, cells in totals.figures(summary).items():
        table.add_row(name, *map(plain, cells))
    return table


def _print_cases(console: Console, survey: Survey, evaluation: Evaluation) -> None:
    for kind, style in _LISTED.items():
        listed, first = survey.listed[kind], survey.first[kind]
        if not listed:
            continue
        _say(console, f"\n{survey.heading(kind)} ({listed:,})", style)
        for case in first:
            console.print(_case_line(case), soft_wrap=True)
        if listed > len(first):
            _say(console, f"  and {listed - len(first):,} more. --html shows them all.", "dim")
    if wrong := survey.first["regressed"] or survey.first["failed"]:
        command = cases.record_command(evaluation.workflow, wrong[0]["id"])
        _say(console, f"\nTo save a case as a scenario: {command}")


def _case_line(case: CaseResult) -> Text:
    runs, old_runs = case["runs"], case.get("old_runs", [])
    share = ""
    if max(len(runs), len(old_runs)) > 1:
        before = f", {cases.passes(old_runs)} before" if old_runs else ""
        share = f" ({cases.passes(runs)} passed{before})"
    name = plain(one_line(case["id"], _LONGEST_ID), "bold")
    return Text.assemble("  ", name, plain(f"{share}  {cases.gist(case)}"))


def _print_obstacles(console: Console, survey: Survey) -> None:
    lines = survey.obstacles()
    if not_run := survey.found["not_run"]:
        lines.append(f"{counted(not_run, 'case')}: Not run.")
    if lines:
        _say(console, "\nNot graded", "bold yellow")
        _say(console, "\n".join(f"  {line}" for line in lines))


def _print_differences(console: Console, survey: Survey) -> None:
    if not survey.differences:
        return
    _say(console, f"\nThe twins differ in {counted(survey.found['differs'], 'case')}", "bold red")
    for case_id, difference in survey.differences:
        _say(console, f"  {one_line(case_id, _LONGEST_ID)}: {difference.message}")
        print_sides(console, difference.headings, difference.sides)


def _print_conclusion(console: Console, summary: Summary) -> None:
    _say(console, f"\n{totals.replays(summary)}", "" if summary["twins_equal"] else "bold red")
    if comparison := summary.get("comparison"):
        _say(console, totals.verdict(comparison), _VERDICT_STYLES[comparison["verdict"]])
        if evidence := totals.evidence(summary):
            _say(console, evidence)
    for note in summary["notes"]:
        _say(console, note)
    ending = " ".join([totals.conclusion(summary), *summary["reasons"]])
    _say(console, f"\n{ending}", "green" if summary["ok"] else "bold red")


def _say(console: Console, text: str, style: str = "") -> None:
    console.print(plain(text, style), soft_wrap=True)
