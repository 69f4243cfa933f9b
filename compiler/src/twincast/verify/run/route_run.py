"""Runs every case on one route, reusing processes, and turns a crash or a hang into a problem."""

from __future__ import annotations

import asyncio
import random
from collections.abc import Hashable, Sequence
from functools import partial
from typing import BinaryIO, NamedTuple, TextIO

from twincast_runtime.host import UsageError
from twincast_runtime.spec import Spec

from ...folders import temporary_folder
from ..mock.server import MockServer
from ..scenario import Scenario
from ..scenario.steps import parse_step
from ..scenario.variables import leaked_secrets
from .case_queue import CaseQueue
from .deltas import deltas_in
from .environments.processes import first_error
from .observation import Observation, Problem
from .routes.route import Ask, Case, Route, RouteError

# A route that breaks this often in a row is broken for good, and each hang costs a long wait.
_BREAKDOWNS_ALLOWED = 3

_SHOWN_STDERR_CHARACTERS = 4000
_LONGEST_UNLIMITED_RUN = 300

# A request that was on its way when a run was cut short must not be taken for the next run's.
_SETTLE_SECONDS = 0.05


class Jitter(NamedTuple):
    """Delays each reply by up to `seconds`. The seed, route, scenario and step decide how long."""

    seconds: float
    seed: int

    def lag(self, route: str, case: str, step: str) -> float:
        return random.Random(f"{self.seed} {route} {case} {step}").uniform(0, self.seconds)


async def run_route(
    spec: Spec,
    route: Route,
    cases: Sequence[Case],
    hang_seconds: float,
    jitter: Jitter | None = None,
    wire_seed: int | None = None,
) -> dict[str, Observation]:
    """The observation of each case, by name. A run that outlasts `hang_seconds` counts as hung."""
    with temporary_folder() as folder, MockServer(spec) as mock:
        log = folder / "stderr"
        with log.open("a", encoding="utf-8") as stderr, log.open("rb") as written:
            run = _RouteRun(spec, route, mock, hang_seconds, jitter, wire_seed, stderr, written)
            return await run.run(cases)


class _RouteRun:
    """The state of running all the cases on one route."""

    def __init__(
        self,
        spec: Spec,
        route: Route,
        mock: MockServer,
        hang_seconds: float,
        jitter: Jitter | None,
        wire_seed: int | None,
        stderr: TextIO,
        written: BinaryIO,
    ) -> None:
        self._spec = spec
        self._route = route
        self._mock = mock
        self._hang_seconds = hang_seconds
        self._jitter = jitter
        self._wire_seed = wire_seed
        self._stderr = stderr
        self._written = written
        self._observations: dict[str, Observation] = {}
        self._breakdowns = 0

    async def run(self, cases: Sequence[Case]) -> dict[str, Observation]:
        self._observations = {case.name: Observation(self._route.name) for case in cases}
        queue = CaseQueue(cases, self._process_for)
        while case := queue.next_anywhere():
            if self._breakdowns < _BREAKDOWNS_ALLOWED:
                await self._use_one_process(case, queue)
            else:
                self._fail(case, f"Not run: the route broke {_BREAKDOWNS_ALLOWED} times in a row.")
        return self._observations

    def _variables(self, case: Case) -> dict[str, str]:
        return self._mock.variables(case.scenario, scripted=case.scripted)

    def _process_for(self, case: Case) -> Hashable:
        return frozenset(self._variables(case).items()), self._route.sharing(case)

    async def _use_one_process(self, case: Case, queue: CaseQueue) -> None:
        """Runs `case`, then others until none can share the process or it breaks."""
        now = asyncio.get_running_loop().time
        try:
            async with (
                asyncio.timeout(self._hang_seconds) as watchdog,
                self._route.start(case, self._variables(case), self._stderr) as ask,
            ):
                while True:
                    watchdog.reschedule(now() + self._hang_seconds + self._waits(case.scenario))
                    await self._play(case, ask)
                    following = queue.next_here()
                    if following is None:
                        break
                    self._look_for_leaks(case, self._new_stderr())
                    self._breakdowns = 0
                    case = following
        except Exception as error:
            self._breakdowns += 1
            self._fail(case, _describe(first_error(error)))
        else:
            self._breakdowns = 0
            self._look_for_leaks(case, self._new_stderr())

    async def _play(self, case: Case, ask: Ask) -> None:
        observation = self._observations[case.name]
        cancel = asyncio.Event()
        on_cancel = partial(asyncio.get_running_loop().call_soon_threadsafe, cancel.set)
        lag = partial(self._jitter.lag, self._route.name, case.name) if self._jitter else None
        with self._mock.play(
            case.scenario, on_cancel, responder=case.responder, lag=lag, wire_seed=self._wire_seed
        ) as playback:
            observation.requests, observation.shapes = playback.requests, playback.shapes
            observation.result, output, events = await ask(case, playback, cancel)
            observation.deltas = None if events is None else deltas_in(events)
            if observation.interrupted:
                await asyncio.sleep(_SETTLE_SECONDS)
        # A secret that is cut across deltas shows only when they are joined.
        self._look_for_leaks(case, output + "".join(filter(None, observation.deltas or [])))
        # Each paused run is saved under a name of its own.
        if observation.result and isinstance(pending := observation.result.get("pending"), dict):
            pending.pop("journal", None)
        steps = sorted(playback.requests, key=parse_step)
        observation.requests = {step: playback.requests[step] for step in steps}
        observation.approvals = playback.approvals
        observation.events = playback.events
        observation.faults = playback.faults
        observation.captured = playback.captured
        observation.missing_replies = playback.missing_replies()
        observation.unused_replies = playback.unused_replies()

    def _waits(self, scenario: Scenario) -> float:
        """The seconds that the replies themselves may keep a healthy run waiting."""
        if self._jitter or scenario.may_wait():
            return self._spec["limits"]["seconds"] or _LONGEST_UNLIMITED_RUN
        return 0

    def _new_stderr(self) -> str:
        return self._written.read().decode(errors="replace").replace("\r\n", "\n")

    def _look_for_leaks(self, case: Case, output: str) -> None:
        for name in leaked_secrets(self._spec, case.scenario, output):
            problem = Problem("leak", self._route.name, f"The output shows the secret {name}.")
            self._observations[case.name].problems.append(problem)

    def _fail(self, case: Case, message: str) -> None:
        stderr = self._new_stderr().strip()[-_SHOWN_STDERR_CHARACTERS:]
        problem = Problem("route", self._route.name, message, stderr=stderr)
        self._observations[case.name].problems.append(problem)


def _describe(error: BaseException) -> str:
    if isinstance(error, TimeoutError):
        return "The route hung, and was stopped."
    if isinstance(error, RouteError | UsageError):
        return str(error)
    return f"The route crashed with {type(error).__name__}: {error}"
