"""Carries a run on from its journal, in a replica or in a worker, until it pauses or ends.

When a process dies, every run in it has crashed once, and nothing tells which was the cause. So a
run that has crashed twice goes on alone, and only further crashes end it.
"""

from __future__ import annotations

import asyncio
from collections import Counter
from contextlib import suppress

from twincast_runtime.host import UsageError

from .. import logs, metrics
from ..access.holdings import Holdings
from ..outcome import lasting_part
from ..refusal import Refusal, unavailable
from ..runners.pool import Runners
from ..runners.process import Runner
from ..settings import SettingsFile
from ..store import content, records, transitions
from ..store.database import Database
from ..store.records import Run
from .attempt import Attempt
from .catalog import Catalog
from .feeds import Feeds

_CRASHES_IN_COMPANY = 2
_MOST_CRASHES = 4
_MOST_INTERRUPTIONS = 10
_NO_DATABASE = ("journal_unwritable", "history_unavailable")
_GAVE_UP = (
    "The process that carried out this run died {count} times, also when the run had a process to "
    "itself, so it is not started again. It may need too much memory: send a smaller input, or ask "
    "the operator to look for `runner_died` in the log."
)
_BROKE_OFF = (
    "The run broke off {count} times, and is not started again. Ask the operator to look for "
    "`database_unavailable` or `runner_unavailable` in the log."
)


class Executor:
    """Claims queued runs, has runners carry them out, and stores their outcomes.

    A replica marks its runs with its name, `replica`, to find them after a crash. A worker has no
    need to.
    """

    def __init__(
        self,
        database: Database,
        settings: SettingsFile,
        catalog: Catalog,
        feeds: Feeds,
        runners: Runners,
        holdings: Holdings,
        replica: str | None,
    ) -> None:
        self._database = database
        self._settings = settings
        self._catalog = catalog
        self._feeds = feeds
        self._runners = runners
        self._holdings = holdings
        self._replica = replica
        self._attempts: set[Attempt] = set()
        self._one_suspect = asyncio.Lock()

    async def execute(self, run_id: str, leg: int, again: bool) -> None:
        """Carries out one leg of a run. If it raises, the run is unfinished: call it `again`."""
        claiming = asyncio.create_task(self._claim(run_id, leg, again))
        try:
            claimed = await asyncio.shield(claiming)
        except asyncio.CancelledError:
            # The claim may be committed all the same, and the run would seem to have crashed.
            with suppress(Refusal):
                if (claimed := await claiming) and claimed[0].state == "running":
                    await self._database.call(transitions.release, claimed[0])
            raise
        if claimed is None:
            return
        run, journal = claimed
        if run.state == "running":
            with self._runners.of(run.caller) as runner:
                await self._attempt(runner, run, journal)
        elif run.crashes >= _MOST_CRASHES:
            await self._give_up(run)
        else:
            await self._execute_alone(run)

    async def apply_cancellations(self) -> None:
        """Stops the runs of this process that the database marks as cancelled."""
        if self._attempts:
            asked = set(await self._database.read(records.being_cancelled))
            for attempt in self._attempts:
                if attempt.run.id in asked:
                    attempt.cancel()

    async def publish_events(self) -> None:
        """Stores new events and text in the database, for followers in other processes."""
        batches = [(each, news) for each in self._attempts if (news := each.unpublished())]
        if rows := [row for _, news in batches for row in news.rows]:
            renewed = [attempt.run for attempt, news in batches if news.is_whole]
            await self._database.call(content.publish, rows, renewed)
        # Only now, so that an outage leaves no gap.
        for attempt, news in batches:
            attempt.published = news.published

    async def _claim(self, run_id: str, leg: int, again: bool) -> tuple[Run, list[str]] | None:
        claimed = None
        if leg == 1 and not again:
            claim = run_id, self._replica
            claimed = await self._database.call_together(transitions.claim_new, claim)
        return claimed or await self._database.call(
            transitions.claim, run_id, leg, again, self._replica, _CRASHES_IN_COMPANY
        )

    async def _execute_alone(self, run: Run) -> None:
        """The others wait as queued, so a crash of this whole process counts against one only."""
        async with self._one_suspect, self._runners.lone() as runner:
            claimed = await self._database.call(
                transitions.claim, run.id, run.leg, False, self._replica, _MOST_CRASHES
            )
            if claimed is not None and claimed[0].state == "running":
                logs.warn("run_isolated", run_id=run.id, crashes=run.crashes)
                await self._attempt(runner, *claimed)

    async def _give_up(self, run: Run) -> None:
        if ended := await self._abort(run, "gave_up", _GAVE_UP.format(count=run.crashes)):
            report(ended)

    async def _attempt(self, runner: Runner, run: Run, journal: list[str]) -> None:
        with (
            self._feeds.producing(run) as feed,
            self._holdings.for_run(run.caller) as hold,
            metrics.ACTIVE_RUNS.track_inprogress(),
        ):
            attempt = Attempt(self._database, run, feed, hold)
            self._attempts.add(attempt)
            self._database.active_runs += 1
            try:
                settled = await self._settle(attempt, runner, journal)
            except asyncio.CancelledError:
                await attempt.finish_appending()
                with suppress(Refusal):
                    await self._database.call(transitions.release, run)
                raise
            except Refusal:
                # A database may answer, and yet never take this run's next line.
                count = run.attempt - run.leg + 1
                if count < _MOST_INTERRUPTIONS:
                    await self._release_after_outage(run)
                    raise
                settled = await self._abort(run, "gave_up", _BROKE_OFF.format(count=count))
            finally:
                self._attempts.remove(attempt)
                self._database.active_runs -= 1
            if settled is not None:
                report(settled)
                feed.settle(settled)

    async def _settle(self, attempt: Attempt, runner: Runner, journal: list[str]) -> Run | None:
        run = attempt.run
        try:
            snapshot = await self._catalog.find(run.workflow, run.version)
            _, setup = self._catalog.prepare(snapshot, run.caller)
            summary, outcome = await attempt.carry_out(runner, setup, journal)
        except UsageError as error:
            if isinstance(error, Refusal) and error.code == "unavailable":
                raise
            paused = await self._database.call(transitions.take_back_answer, run, str(error))
            return paused or await self._abort(run, "not_configured", str(error))
        if attempt.is_superseded:
            return None
        if summary["error_code"] in _NO_DATABASE:
            raise unavailable("database")
        seconds = self._settings.current.retention.answer_minutes * 60
        lasting = None
        if run.has_exchange and summary["stop_reason"] != "approval_required":
            lasting = await self._runners.compute(run.caller, outcome.size, lasting_part, outcome)
        ending = transitions.Ending(attempt.run, summary, outcome, seconds, lasting)
        return await self._database.call_together(
            transitions.settle, ending, is_bulky=ending.is_bulky
        )

    async def _release_after_outage(self, run: Run) -> None:
        """Waits for the database. A run that was left as running would be taken to have crashed."""
        while True:
            with suppress(Refusal):
                return await self._database.call(transitions.release, run)
            await asyncio.sleep(1)

    async def _abort(self, run: Run, code: str, message: str) -> Run | None:
        return await self._database.call(transitions.abort_attempt, run, code, message)


def report(run: Run) -> None:
    """Logs and counts a run that has just paused or ended."""
    record = run.record()
    logs.note(f"run_{run.state}", **record)
    if run.state != "finished":
        return
    metrics.RUNS.labels(run.workflow, run.version, record["stop_reason"]).inc()
    metrics.RUN_SECONDS.labels(run.workflow).observe(run.changed_at - run.started_at)
    for direction in ("input", "output"):
        tokens = record["usage"][f"{direction}_tokens"]
        metrics.MODEL_TOKENS.labels(run.workflow, direction).inc(tokens)
    for status, count in Counter(tool["status"] for tool in record["tools_used"]).items():
        metrics.TOOL_CALLS.labels(run.workflow, status).inc(count)
