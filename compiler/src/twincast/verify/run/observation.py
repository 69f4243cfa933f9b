"""What running a scenario gave on one route, and the verdict on all routes together."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from twincast_runtime.host import Event

from ..mock.playback import Approval, Received
from ..mock.shapes import Shape
from ..scenario import Reply
from .refused import RefusedRequest

# Where these runs get to depends on the clock, so only their stop reason is compared.
INTERRUPTED = ("timeout", "cancelled")


class Sides(NamedTuple):
    """The two texts that a report shows next to each other."""

    expected: str
    actual: str


class PhraseSides(Sides):
    """A phrase, and the body that should or should not have it somewhere."""


@dataclass(frozen=True)
class Problem:
    """One reason why a scenario fails.

    Of the kinds, `route` is a crash, a hang or a broken contract; `script` is an unused or missing
    reply; `request` and `result` are differences from the run from source.
    """

    kind: Literal["route", "script", "expectation", "request", "result", "leak"]
    route: str
    message: str
    step: str | None = None
    sides: Sides | None = None
    stderr: str = ""


class WireEvidence(NamedTuple):
    """The wire shapes that a failing route met, each as a line, and the seed that repeats them.

    `is_cause` says whether the scenario passes with plain replies, and is None until that is tried.
    """

    seed: int
    shapes: list[str]
    is_cause: bool | None = None


@dataclass
class Observation:
    """What happened when one route ran one case.

    `result` is None where the route broke or gives none. The run from source has all `events`, the
    `faults` of its steps, and `captured` if a responder gave the replies. A package's API has the
    events that carry text.

    `requests` and `approvals` are ordered by step. Only a package's run has `shapes`, by step and
    attempt. In `deltas`, None is a reset, and a command shows none at all.
    """

    route: str
    result: dict[str, Any] | None = None
    requests: dict[str, list[Received]] = field(default_factory=dict)
    approvals: list[Approval] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    faults: dict[str, str] = field(default_factory=dict)
    deltas: list[str | None] | None = None
    captured: dict[str, Reply] = field(default_factory=dict)
    shapes: dict[tuple[str, int], Shape] = field(default_factory=dict)
    missing_replies: dict[str, str] = field(default_factory=dict)
    unused_replies: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def stop_reason(self) -> str | None:
        return None if self.result is None else self.result.get("stop_reason")

    @property
    def interrupted(self) -> bool:
        return self.stop_reason in INTERRUPTED


@dataclass(frozen=True)
class Verdict:
    """Whether one scenario passed on all routes, and if not, why.

    `reference` is the run from source, of the last turn if there are several. `others` are the
    packages' runs of that turn, one for each route that takes the scenario. `refused` has what a
    real API would have refused in any turn, which does not fail the scenario. `causes` may
    explain why the run from source did not follow the scenario.
    """

    name: str
    reference: Observation
    problems: list[Problem]
    others: list[Observation] = field(default_factory=list)
    wire: WireEvidence | None = None
    refused: list[RefusedRequest] = field(default_factory=list)
    causes: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return not self.problems

    @property
    def packages_agree(self) -> bool:
        """Whether all problems, if there are any, lie with the run from source."""
        return all(problem.route == self.reference.route for problem in self.problems)

    @property
    def requests_equal(self) -> bool | None:
        """None when they were not compared on every route."""
        kinds = {problem.kind for problem in self.problems}
        if "request" in kinds:
            return False
        return None if "route" in kinds or self.reference.interrupted else True
