"""Which tools, guards, criteria, ports, fallbacks and stop reasons a set of runs exercised."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from twincast_runtime.spec import Spec

from ..run.observation import Verdict
from .targets import Kind, Target, reached_by, targets

HEADINGS: dict[Kind, str] = {
    "tools": "Tools",
    "guards": "Guards",
    "criteria": "Criteria",
    "ports": "Ports",
    "fallbacks": "Fallbacks",
    "stop_reasons": "Stop reasons",
}


@dataclass(frozen=True)
class Coverage:
    """How many scenarios exercised each target, in the workflow's order.

    `behind_code` has the targets that no scenario reached, and that depend on what code does.
    """

    runs: dict[Target, int]
    behind_code: Sequence[Target] = ()

    def reached(self, kind: Kind) -> list[Target]:
        return [target for target, count in self.runs.items() if target.kind == kind and count]

    def unreached(self, kind: Kind) -> list[Target]:
        return [target for target, count in self.runs.items() if target.kind == kind and not count]

    def advice(self) -> str | None:
        if not self.behind_code:
            return None
        return (
            f"Behind code, which no scenario got through: {listed_targets(self.behind_code)}. "
            "Write a scenario that gets there, and the generated ones will start from its values."
        )

    def to_json(self) -> dict[str, Any]:
        return {
            kind: {
                "reached": [self._entry(target) for target in self.reached(kind)],
                "unreached": [self._entry(target) for target in self.unreached(kind)],
            }
            for kind in HEADINGS
        }

    def _entry(self, target: Target) -> dict[str, Any]:
        entry = {"name": target.name, "state": target.state or None, "runs": self.runs[target]}
        return entry | ({"behind_code": True} if target in self.behind_code else {})


def coverage(spec: Spec, verdicts: Iterable[Verdict]) -> Coverage:
    is_behind_code = targets(spec)
    runs = dict.fromkeys(is_behind_code, 0)
    tools = {target.name for target in runs if target.kind == "tools"}
    for verdict in verdicts:
        for target in sorted(reached_by(verdict.reference)):
            # A model may call a tool that does not exist.
            if target.kind != "tools" or target.name in tools:
                runs[target] = runs.get(target, 0) + 1
    return Coverage(
        runs, [each for each, count in runs.items() if not count and is_behind_code[each]]
    )


def listed_targets(unreached: Sequence[Target]) -> str:
    """The targets on one line, such as `get_order (error, blocked), clock (error)`."""
    return ", ".join(
        str(Target(kind, name, ", ".join(target.state for target in group)))
        for (kind, name), group in groupby(unreached, key=lambda target: target[:2])
    )
