"""Decides whether packages meet wire shapes, and which of them bear on a difference."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from twincast_runtime.spec import Spec

from ..scenario.steps import parse_step
from .observation import Verdict, WireEvidence


def wire_seed_for(spec: Spec, seed: int) -> int | None:
    """None for a snapshot of revision 1, whose packages carry engines that misread some shapes."""
    return seed if spec.get("revision", 1) >= 2 else None


def wire_evidence(seed: int | None, turns: Sequence[Verdict]) -> WireEvidence | None:
    """The shapes of the replies that came before a scenario's first problem with a package."""
    if seed is None:
        return None
    for number, turn in enumerate(turns, start=1):
        prefix = f"Earlier turn {number}, " if number < len(turns) else ""
        if shapes := [prefix + line for line in _shapes_before_problem(turn)]:
            return WireEvidence(seed, shapes)
    return None


def _shapes_before_problem(turn: Verdict) -> Iterator[str]:
    runs = {run.route: run for run in turn.others}
    problem = next((each for each in turn.problems if each.route in runs), None)
    if problem is None:
        return
    shapes = runs[problem.route].shapes
    for step, attempt in sorted(shapes, key=lambda key: (parse_step(key[0]), key[1])):
        if problem.step is None or parse_step(step) <= parse_step(problem.step):
            place = step if attempt == 1 else f"{step}, attempt {attempt}"
            yield f"{place}: {shapes[step, attempt]}"
