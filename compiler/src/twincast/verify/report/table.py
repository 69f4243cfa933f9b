"""The tables in a terminal: the verdicts with each failure below them, and the coverage."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ...phrases import counted
from ..generate.coverage import HEADINGS, Coverage, listed_targets
from ..run.observation import Problem, Verdict
from . import describe
from .console import bare_table, plain, print_sides

# One bug in a package can fail every generated scenario, and the first few are enough to show it.
_GENERATED_ROWS = 10
_GENERATED_DETAILS = 2


def print_report(
    console: Console, written: Sequence[Verdict], generated: Sequence[Verdict] = ()
) -> None:
    """Prints the table and the failures.

    Each written scenario has a row. Generated ones have one only when they fail.
    """
    failed = [verdict for verdict in generated if not verdict.passed]
    if written or failed:
        console.print(_table([*written, *failed[:_GENERATED_ROWS]]))
    if generated:
        console.print(_generated_line(generated, len(failed)))
    for verdict in [*written, *failed[:_GENERATED_DETAILS]]:
        if not verdict.passed:
            _print_failure(console, verdict)


def _table(verdicts: Sequence[Verdict]) -> Table:
    table = bare_table()
    table.add_column(no_wrap=True, min_width=4)
    for heading in ("Scenario", "Tools used", "Criteria applied", "Stop reason", "Requests"):
        table.add_column(heading, overflow="fold")
    for verdict in verdicts:
        differ = verdict.requests_equal is False
        table.add_row(
            _mark(verdict.passed),
            plain(verdict.name),
            plain(", ".join(describe.tools_used(verdict)) or "-"),
            plain(", ".join(describe.criteria_applied(verdict)) or "-"),
            plain(verdict.reference.stop_reason or "-"),
            plain(describe.requests_compared(verdict), "bold red" if differ else ""),
        )
    return table


def _mark(passed: bool) -> Text:
    return Text("ok  ", "green") if passed else Text("FAIL", "bold red")


def _generated_line(generated: Sequence[Verdict], failures: int) -> Text:
    total = counted(len(generated), "generated scenario")
    if not failures:
        return Text.assemble(_mark(True), f"  {total}")
    rest = " --html shows them all." if failures > _GENERATED_DETAILS else ""
    return Text.assemble(_mark(False), f"  {failures} of {total}.{rest}")


def _print_failure(console: Console, verdict: Verdict) -> None:
    console.print(plain(f"\n{verdict.name}", "bold red"))
    for cause in describe.causes(verdict):
        console.print(plain(f"  {cause}"), soft_wrap=True)
    for problem in describe.merged_problems(verdict):
        _print_problem(console, problem)
    if shapes := describe.wire_shapes(verdict):
        console.print(plain(textwrap.indent(shapes, "  ")), soft_wrap=True)


def _print_problem(console: Console, problem: Problem) -> None:
    console.print(plain(f"  {problem.route}: {problem.message}"), soft_wrap=True)
    if problem.stderr:
        console.print(plain(textwrap.indent(problem.stderr, "    "), "dim"), soft_wrap=True)
    if problem.sides:
        print_sides(console, describe.side_headings(problem), problem.sides)


def print_coverage(console: Console, covered: Coverage) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("Coverage", no_wrap=True)
    table.add_column("Reached", justify="right", no_wrap=True)
    table.add_column("Not reached", overflow="fold")
    for kind, heading in HEADINGS.items():
        reached, unreached = covered.reached(kind), covered.unreached(kind)
        if reached or unreached:
            share = f"{len(reached)} of {len(reached) + len(unreached)}"
            missed = Text(listed_targets(unreached), "yellow") if unreached else Text("-")
            table.add_row(heading, share, missed)
    console.print(table)
    if advice := covered.advice():
        console.print(Text(f"\n{advice}", "yellow"))
