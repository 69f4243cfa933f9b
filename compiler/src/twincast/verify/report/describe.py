"""Puts verdicts into words, for every form of the report."""

from __future__ import annotations

import json
from dataclasses import replace
from itertools import groupby
from typing import Any

from ..run.observation import Problem, Verdict
from ..run.refused import RefusedRequest

_SHOWN_CAUSES = 5
_SHOWN_SHAPES = 8
_PLAIN_OUTCOMES = {
    True: "With plain replies the runs are equal, so a wire shape is the cause.",
    False: "With plain replies the runs differ too.",
}


def tools_used(verdict: Verdict) -> list[str]:
    """The run's calls in order. Calls in a row that ended alike are given once, with a count."""
    uses = [
        tool["name"] if tool["status"] == "ok" else f"{tool['name']} ({tool['status']})"
        for tool in (verdict.reference.result or {}).get("tools_used", [])
    ]
    runs = [(use, len(list(repeats))) for use, repeats in groupby(uses)]
    return [use if times == 1 else f"{use} ×{times}" for use, times in runs]


def criteria_applied(verdict: Verdict) -> list[str]:
    applied = (verdict.reference.result or {}).get("criteria_applied", [])
    latest = {entry["name"]: entry["passed"] for entry in applied}
    return [name if passed else f"{name} (failed)" for name, passed in latest.items()]


def requests_compared(verdict: Verdict) -> str:
    if verdict.requests_equal is None:
        return "not compared"
    if not verdict.requests_equal:
        return "differ"
    return f"{sum(map(len, verdict.reference.requests.values()))} equal"


def merged_problems(verdict: Verdict) -> list[Problem]:
    """The problems, each once: a bug in one package shows on both of its routes."""
    routes: dict[Problem, list[str]] = {}
    for problem in verdict.problems:
        routes.setdefault(replace(problem, route=""), []).append(problem.route)
    return [replace(problem, route=", ".join(names)) for problem, names in routes.items()]


def causes(verdict: Verdict) -> list[str]:
    """The earliest causes. Every report gives them before the problems that follow from them."""
    return verdict.causes[:_SHOWN_CAUSES]


def wire_shapes(verdict: Verdict) -> str | None:
    """The wire shapes that came last before a package's problem, and how to meet them again."""
    if verdict.wire is None:
        return None
    seed, shapes, is_cause = verdict.wire
    lines = [f"Wire shapes in play, which `--seed {seed}` repeats:"]
    if len(shapes) > _SHOWN_SHAPES:
        lines.append(f"  ({len(shapes) - _SHOWN_SHAPES:,} earlier ones are in verification.json)")
    lines += [f"  {shape}" for shape in shapes[-_SHOWN_SHAPES:]]
    if is_cause is not None:
        lines.append(_PLAIN_OUTCOMES[is_cause])
    return "\n".join(lines)


def refusal_place(refused: RefusedRequest) -> str:
    _, path, tool = refused.refusal
    within = "" if tool is None else f"tool {tool}, "
    step = f"step {refused.step} of `{refused.scenario}`"
    return f"In {refused.workflow}, at {step}: {within}{path}"


def refusal_lines(refused: RefusedRequest) -> list[str]:
    rule = refused.refusal.rule
    return [rule.says, refusal_place(refused), f"Fix: {rule.fix}", f"Source: {rule.source}"]


def side_headings(problem: Problem) -> tuple[str, str]:
    return "expected" if problem.kind == "expectation" else "source", problem.route


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
