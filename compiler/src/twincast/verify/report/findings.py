"""What one verification found, also as the data of verification.json."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...emit.release import Release
from ...snapshot import Frozen
from ..generate.coverage import Coverage
from ..run.environments.install import Engine
from ..run.observation import Problem, Verdict
from ..run.refused import RefusedRequest, distinct
from ..scenario import Scenario


@dataclass(frozen=True)
class VerifySettings:
    """The options of `twincast verify`.

    `scenarios` is None for the default folder. `jitter` is in milliseconds. With `strict`, a
    request that a real API would refuse fails the verification.
    """

    scenarios: Path | None = None
    explore: int | None = None
    seed: int = 0
    jitter: int = 0
    python: str | None = None
    node: str | None = None
    strict: bool = False


@dataclass(frozen=True)
class Findings:
    """All that a verification found, from which each form of the report is made.

    `files` are the bytes that were tested. With an `error`, no scenario could be run. `unchecked`
    says what could not be compared with a build from the snapshot.

    `saved` is the file to which a difference in a generated scenario was shrunk. `wire_seed` is
    None if every reply was plain.
    """

    release: Release
    files: Mapping[str, bytes]
    settings: VerifySettings
    error: str | None = None
    unchecked: str | None = None
    frozen: Frozen | None = None
    interpreters: Mapping[Engine, str] = field(default_factory=dict)
    dependencies: Mapping[str, str] = field(default_factory=dict)
    scenarios: Mapping[str, Scenario] = field(default_factory=dict)
    written: Sequence[Verdict] = ()
    generated: Sequence[Verdict] = ()
    coverage: Coverage | None = None
    saved: Path | None = None
    wire_seed: int | None = None

    @property
    def verdicts(self) -> list[Verdict]:
        return [*self.written, *self.generated]

    @property
    def failed(self) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if not verdict.passed]

    @property
    def refused(self) -> list[RefusedRequest]:
        return distinct(each for verdict in self.verdicts for each in verdict.refused)

    @property
    def ok(self) -> bool:
        is_refused = self.settings.strict and bool(self.refused)
        return bool(self.verdicts) and not self.failed and not is_refused

    def to_json(self) -> dict[str, Any]:
        return {
            "error": self.error,
            "unchecked": self.unchecked,
            "interpreters": dict(self.interpreters),
            "dependencies": dict(self.dependencies),
            "seed": self.settings.seed,
            "explore": self.settings.explore,
            "jitter": self.settings.jitter,
            "strict": self.settings.strict,
            "wire_seed": self.wire_seed,
            "saved": self.saved and self.saved.name,
            "coverage": self.coverage.to_json() if self.coverage else None,
            "refusals": [_refusal_json(each) for each in self.refused],
            "scenarios": [
                *(_verdict_json(verdict, generated=False) for verdict in self.written),
                *(_verdict_json(verdict, generated=True) for verdict in self.generated),
            ],
        }


def _verdict_json(verdict: Verdict, *, generated: bool) -> dict[str, Any]:
    return {
        "name": verdict.name,
        "generated": generated,
        "ok": verdict.passed,
        "requests_equal": verdict.requests_equal,
        "result": verdict.reference.result,
        "causes": verdict.causes,
        "problems": [_problem_json(problem) for problem in verdict.problems],
        "wire": verdict.wire and verdict.wire._asdict(),
    }


def _refusal_json(refused: RefusedRequest) -> dict[str, Any]:
    rule, path, tool = refused.refusal
    return {
        "rule": rule.name,
        "workflow": refused.workflow,
        "scenario": refused.scenario,
        "step": refused.step,
        "tool": tool,
        "path": path,
        "message": rule.says,
        "fix": rule.fix,
        "source": rule.source,
    }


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
