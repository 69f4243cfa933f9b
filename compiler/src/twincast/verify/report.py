"""Shows verdicts: as a table with each failure below it, or as JSON."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ..snapshot import Frozen
from .outcome import Problem, Sides, Verdict

_FORMAT = 1

# How much is shown before and after the first differing character.
_CONTEXT_BEFORE = 240
_CONTEXT_AFTER = 240


def report_json(frozen: Frozen, verdicts: Sequence[Verdict]) -> dict[str, Any]:
    return {
        "format": _FORMAT,
        "ok": all(verdict.passed for verdict in verdicts),
        "name": frozen.spec["name"],
        "version": frozen.spec["version"],
        "spec_digest": frozen.digest,
        "scenarios": [
            {
                "name": verdict.name,
                "ok": verdict.passed,
                "requests_equal": verdict.requests_equal,
                "result": verdict.reference.result,
                "problems": [_problem_json(problem) for problem in verdict.problems],
            }
            for verdict in verdicts
        ],
    }


def print_report(console: Console, verdicts: Sequence[Verdict]) -> None:
    console.print(_table(verdicts))
    failed = [verdict for verdict in verdicts if not verdict.passed]
    for verdict in failed:
        console.print(Text(f"\n{verdict.name}", "bold red"))
        for problem in _merged(verdict.problems):
            _print_problem(console, problem)
        if any(problem.kind in ("script", "expectation") for problem in verdict.problems):
            _print_error(console, verdict)

    total = f"{len(verdicts)} scenario{'' if len(verdicts) == 1 else 's'}"
    if failed:
        summary = Text(f"\n{len(failed)} of {total} failed.", "bold red")
    else:
        where = "from source, by both commands and on both MCP servers"
        summary = Text(f"\n{total} passed, with equal runs {where}.", "green")
    console.print(summary)


def _problem_json(problem: Problem) -> dict[str, Any]:
    return {
        "kind": problem.kind,
        "route": problem.route,
        "message": problem.message,
        "step": problem.step,
        "expected": problem.sides and problem.sides.expected,
        "actual": problem.sides and problem.sides.actual,
        "stderr": problem.stderr,
    }


def _table(verdicts: Sequence[Verdict]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(no_wrap=True, min_width=4)
    for heading in ("Scenario", "Tools used", "Criteria applied", "Stop reason", "Requests"):
        table.add_column(heading, overflow="fold")
    for verdict in verdicts:
        result = verdict.reference.result or {}
        table.add_row(
            Text("ok", "green") if verdict.passed else Text("FAIL", "bold red"),
            _plain(verdict.name),
            _plain(_tools(result.get("tools_used", []))),
            _plain(_criteria(result.get("criteria_applied", []))),
            _plain(result.get("stop_reason", "-")),
            _requests(verdict),
        )
    return table


def _tools(used: list[dict[str, str]]) -> str:
    names = [
        tool["name"] if tool["status"] == "ok" else f"{tool['name']} ({tool['status']})"
        for tool in used
    ]
    return ", ".join(names) or "-"


def _criteria(applied: list[dict[str, Any]]) -> str:
    latest = {entry["name"]: entry["passed"] for entry in applied}
    names = [name if passed else f"{name} (failed)" for name, passed in latest.items()]
    return ", ".join(names) or "-"


def _requests(verdict: Verdict) -> Text:
    if verdict.requests_equal is None:
        return Text("not compared")
    if not verdict.requests_equal:
        return Text("differ", "bold red")
    return Text(f"{sum(map(len, verdict.reference.requests.values()))} equal")


def _merged(problems: list[Problem]) -> list[Problem]:
    """A fault in one package shows on both of its routes, and is told once."""
    routes: dict[Problem, list[str]] = {}
    for problem in problems:
        routes.setdefault(replace(problem, route=""), []).append(problem.route)
    return [replace(problem, route=", ".join(names)) for problem, names in routes.items()]


def _print_problem(console: Console, problem: Problem) -> None:
    console.print(_plain(f"  {problem.route}: {problem.message}"), soft_wrap=True)
    if problem.stderr:
        console.print(_plain(textwrap.indent(problem.stderr, "    "), "dim"), soft_wrap=True)
    if problem.sides is None:
        return
    table = Table(box=box.SQUARE, expand=True)
    expected = "expected" if problem.kind == "expectation" else "source"
    for heading in (expected, problem.route):
        table.add_column(heading, overflow="fold", ratio=1)
    table.add_row(*_excerpts(problem.sides))
    console.print(Padding(table, (0, 0, 0, 2)))


def _print_error(console: Console, verdict: Verdict) -> None:
    error = (verdict.reference.result or {}).get("error")
    if error:
        line = f"  The run ended with {error['code']}: {error['message']}"
        console.print(_plain(line), soft_wrap=True)


def _excerpts(sides: Sides) -> list[Text]:
    """Both texts around the place where they part, with what differs marked."""
    start = _shared_length(*sides)
    shared_end = _shared_length(*(side[start:][::-1] for side in sides))
    first = max(0, start - _CONTEXT_BEFORE)
    last = start + _CONTEXT_AFTER
    excerpts = []
    for side in sides:
        end = min(len(side) - shared_end, last)
        excerpt = Text("... " if first else "")
        excerpt.append(_plain(side[first:start]))
        excerpt.append(_plain(side[start:end], "bold reverse"))
        excerpt.append(_plain(side[end:last]))
        excerpt.append(" ..." if len(side) > last else "")
        excerpts.append(excerpt)
    return excerpts


def _shared_length(left: str, right: str) -> int:
    shorter = min(len(left), len(right))
    return next((index for index in range(shorter) if left[index] != right[index]), shorter)


def _plain(text: str, style: str = "") -> Text:
    """Text as it is: no markup is read, and what a terminal would act on or hide is escaped."""
    visible = (each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in text)
    return Text("".join(visible), style)
