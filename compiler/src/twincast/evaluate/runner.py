"""Makes and grades the runs that the store lacks, several at once."""

from __future__ import annotations

import asyncio
import hashlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, Final, NamedTuple

from twincast_runtime.host.storage import Recording

from ..verify.record.credentials import Credentials
from ..verify.run.environments.install import ENGINES, Engine
from .case import Case
from .plan import Plan
from .progress import Meter
from .records import GradedRun, Spending, added, has_verdict
from .running.journals import rewind
from .running.pair import Attempt, Pair
from .secrets import contents_without, credentials_of, without
from .store import Side, Store

# With so many outages and no verdict, a service is down, and each further run would only wait.
_OUTAGES_TO_GIVE_UP = 20
_CHECKED: Final = ("result", "requests", "approvals")


class _Job(NamedTuple):
    """One run of one version. `kept` is what the store has of it."""

    case: Case
    slot: str
    side: Side
    repeat: int
    engine: Engine
    kept: GradedRun | None


class Runner:
    """`stopped` says why some runs were not begun, if any were not."""

    def __init__(self, plan: Plan, store: Store) -> None:
        self.stopped: str | None = None
        self._plan = plan
        self._store = store
        self._identities = plan.identities()
        self._secrets = plan.secrets()
        self._outages_in_a_row = 0
        self.meter = Meter(plan.cases * plan.settings.repeats * len(plan.versions))
        for job in self._jobs():
            if job.kept:
                self.meter.pay(self._paid(job, job.kept))
            if job.kept and job.side in plan.versions and self._is_settled(job):
                self.meter.count(job.kept)

    async def run(self, pairs: Mapping[Side, Pair], on_progress: Callable[[], object]) -> None:
        jobs = (job for job in self._jobs() if not self._is_settled(job))

        async def work() -> None:
            for job in jobs:
                if stopped := self.stopped or self._reason_to_stop():
                    self.stopped = stopped
                    return
                await self._settle(job, pairs.get(job.side))
                on_progress()

        async with asyncio.TaskGroup() as workers:
            for _ in range(self._plan.settings.jobs):
                workers.create_task(work())

    def _jobs(self) -> Iterator[_Job]:
        """The versions take turns, so that both meet the same weather and a stop leaves pairs."""
        plan = self._plan
        for position, (case, slot) in enumerate(self._store.cases()):
            kept = {
                side: self._store.runs(slot, side, each) for side, each in self._identities.items()
            }
            for repeat in range(plan.settings.repeats):
                engine = ENGINES[(position + repeat) % len(ENGINES)]
                for side in plan.versions:
                    yield _Job(case, slot, side, repeat, engine, kept[side].get(repeat))
            for repeat, run in kept["old"].items() if plan.saved else ():
                # One that is scrubbed keeps its old grade, and is left out if that is outdated.
                if "scrubbed" not in run:
                    yield _Job(case, slot, "old", repeat, run["engine"], run)

    def _is_settled(self, job: _Job) -> bool:
        if job.kept is None or job.kept["grade"]["basis"] != self._plan.grader.basis(job.case):
            return False
        is_final = job.side not in self._plan.versions and job.kept["outage"] is not None
        return has_verdict(job.kept) or is_final

    def _reason_to_stop(self) -> str | None:
        limit, cost = self._plan.settings.max_cost, self.meter.spent["cost"]
        if limit is not None and cost is not None and cost >= limit:
            return f"It stopped at --max-cost {limit:g}, with {cost:g} spent. Raise that to go on."
        if self._outages_in_a_row >= _OUTAGES_TO_GIVE_UP:
            return (
                f"It stopped after {_OUTAGES_TO_GIVE_UP} outages in a row. Run it again to go on."
            )
        return None

    async def _settle(self, job: _Job, pair: Pair | None) -> None:
        if pair is None or (job.kept and _needs_only_a_grade(job.kept)):
            run = await self._grade_again(job)
        else:
            run = await self._run(job, pair)
        if has_verdict(run):
            self._journal(job).unlink(missing_ok=True)
        if pair:
            self.meter.count(run)
        self.meter.pay(self._paid(job, run))
        if job.kept:
            self.meter.refund(self._paid(job, job.kept))
        # An outage that comes again must not keep the evaluation from getting past it.
        if run["grade"]["outcome"] != "outage":
            self._outages_in_a_row = 0
        elif job.kept is None:
            self._outages_in_a_row += 1

    async def _grade_again(self, job: _Job) -> GradedRun:
        """For a case whose checks have changed, and for the answers in a saved evaluation."""
        assert job.kept
        grade = await self._plan.grader.grade(job.case, job.kept)
        grade["spent"] = added(grade["spent"], job.kept["grade"]["spent"])
        credentials = credentials_of(self._secrets, job.case, None)
        run: GradedRun = {**job.kept, "grade": without(credentials, grade)}
        self._store.keep_grade(job.slot, job.side, job.repeat, run)
        return run

    async def _run(self, job: _Job, pair: Pair) -> GradedRun:
        identity, journal = self._identities[job.side], self._journal(job)
        # Both versions get the same randomness in their code.
        seed = _name(self._store.id, job.slot, job.repeat)
        made = await pair.run(Attempt(job.case, job.engine, journal, seed, job.side == "new"))
        grade = await self._plan.grader.grade(job.case, made.run)
        if job.kept:
            grade["spent"] = added(grade["spent"], job.kept["grade"]["spent"])
        credentials = credentials_of(self._secrets, job.case, made.recording)
        run: GradedRun = without(credentials, {**made.run, "grade": grade})
        if any(run[key] != made.run[key] for key in _CHECKED):
            run["scrubbed"] = True
        replies = None
        if job.side == "new" and made.recording:
            variables = list(self._plan.versions["new"].values)
            replies = {**_replies(made.recording, credentials), "seed": seed, "set": variables}
        self._store.keep(job.slot, job.side, job.repeat, identity, run, replies)
        if made.recording and made.outage_step and run["grade"]["outcome"] == "outage":
            rewind(journal, made.recording, made.outage_step)
        return run

    def _journal(self, job: _Job) -> Path:
        name = _name(job.slot, job.side, job.repeat, self._identities[job.side])
        return self._store.journals / f"{name}.jsonl"

    def _paid(self, job: _Job, run: GradedRun) -> Spending:
        """What this evaluation has spent on a run. A saved one was paid for by another."""
        own = [run["spent"]] if job.side in self._plan.versions else []
        return added(run["grade"]["spent"], *own)


def _needs_only_a_grade(run: GradedRun) -> bool:
    """Whether the run itself is whole, and is kept as it was."""
    return "scrubbed" not in run and (has_verdict(run) or not (run["outage"] or run["blocked"]))


def _name(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def _replies(recording: Recording, credentials: Credentials) -> dict[str, Any]:
    """What it takes to make a scenario of the run: its journal, less the requests."""
    entries = [{**entry, "request": None} for entry in recording.entries.values()]
    opening = {**recording.opening, "contents": contents_without(credentials, recording.contents)}
    return {"records": without(credentials, [opening, *entries])}
