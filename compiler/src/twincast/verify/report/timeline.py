"""The two packages' runs of one scenario, step by step and side by side."""

from __future__ import annotations

import hashlib
from itertools import zip_longest
from typing import NamedTuple

from ..mock.playback import Received
from ..run.compare import differing_part, show_request
from ..run.environments.install import ENGINES, Engine
from ..run.observation import Observation, Verdict
from ..scenario import Reply, Scenario
from ..scenario.steps import find_reply, parse_step
from .describe import as_text


class SentRequest(NamedTuple):
    """A request as the page shows it. `fingerprint` covers all that is compared, as `text` does."""

    line: str
    size: int
    fingerprint: str
    text: str


class TimelineRow(NamedTuple):
    """One attempt at a step. A side is None where that package sent nothing."""

    step: str
    attempt: int
    sides: list[SentRequest | None]
    same: bool
    reply: str

    @property
    def title(self) -> str:
        return self.step if self.attempt == 1 else f"{self.step}, attempt {self.attempt}"


class Timeline(NamedTuple):
    """The wheel's run and the tarball's, and a row for each attempt that either made."""

    runs: list[Observation]
    rows: list[TimelineRow]


def timeline(verdict: Verdict, scenario: Scenario) -> Timeline:
    runs = [_run_to_show(verdict, engine) for engine in ENGINES]
    rows = []
    for step in sorted({step for run in runs for step in run.requests}, key=_order):
        attempts = zip_longest(*(run.requests.get(step, []) for run in runs))
        for index, (left, right) in enumerate(attempts):
            sides = [_sent(left), _sent(right)]
            same = differing_part(left, right) is None
            rows.append(TimelineRow(step, index + 1, sides, same, _reply(scenario, step, index)))
    return Timeline(runs, rows)


def _run_to_show(verdict: Verdict, engine: Engine) -> Observation:
    """Of a package's routes, the first with a problem, or else its command."""
    failed = {problem.route for problem in verdict.problems}
    runs = [run for run in verdict.others if run.route.startswith(engine)]
    return min(runs, key=lambda run: run.route not in failed)


def _order(step: str) -> list[float]:
    """A step's sort key. An embedding is inside a search's step, but is sent before the search."""
    positions = parse_step(step)
    is_search = bool(positions) and positions[-1].section == "tools"
    return [*(position.sequence for position in positions), float("inf") if is_search else 0]


def _sent(request: Received | None) -> SentRequest | None:
    if request is None:
        return None
    text = show_request(request)
    fingerprint = hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()
    return SentRequest(f"{request.method} {request.target}", len(request.body), fingerprint, text)


def _reply(scenario: Scenario, step: str, attempt: int) -> str:
    """What both were answered, in the scenario's own words."""
    positions = parse_step(step)
    reply: Reply | None = find_reply(scenario, positions)[1] if positions else None
    if reply is None:
        return ""
    if attempt < len(reply.before):
        reply = reply.before[attempt]
    keys = reply.as_written(exclude={"before", "embed", "fallback", "usage"})
    return ", ".join(f"{key}: {as_text(value)}" for key, value in keys.items())
