"""All that a caller can do with workflows and runs. Each method checks that they may.

    run = await service.start(caller, await service.workflow(caller, "support-desk"), "Hi")
    run = await service.wait(run, 45, print)
    if run.state == "paused":
        run = await service.wait(await service.answer(run, run.leg, approved=True), 45, print)
    if run.is_settled:
        result = run.outcome.result()
        await service.collect(run)

A `Run` comes only from a method that takes its caller, so holding one is the proof of ownership.
"""

from __future__ import annotations

import asyncio
import re
import time
from contextlib import suppress
from typing import Any

from twincast_runtime.host import RunOptions, Snapshot
from twincast_runtime.values.json import Json, digest
from twincast_runtime.values.schema import SchemaError

from .. import logs
from ..access.caller import Caller
from ..refusal import Refusal
from ..runners import engine
from ..runners.engine import InputText
from ..runners.pool import SMALL_TEXT, Runners
from ..settings import SettingsFile
from ..store import content, records, releases, transitions
from ..store.database import BULKY_BYTES, Database
from ..store.exchanges import Question
from ..store.records import Run
from .catalog import Catalog, SpecSource
from .conversations import Conversations
from .dispatch import Dispatcher
from .executor import report
from .feeds import Feeds, Follower
from .message import Message

_RUN_ID = re.compile(r"[0-9a-f]{32}")


class RunService:
    """Starts, follows, answers and cancels runs, for the MCP tool and the console alike."""

    def __init__(
        self,
        database: Database,
        settings: SettingsFile,
        catalog: Catalog,
        feeds: Feeds,
        runners: Runners,
        dispatcher: Dispatcher,
    ) -> None:
        self.runners = runners
        self.conversations = Conversations(database)
        self._database = database
        self._settings = settings
        self._catalog = catalog
        self._feeds = feeds
        self._dispatcher = dispatcher
        self._closed: asyncio.Future[Any] = asyncio.get_running_loop().create_future()

    async def workflows(self, caller: Caller) -> list[Snapshot]:
        """The current version of each workflow that the caller may run."""
        return [
            await self._catalog.find(each.workflow, each.version)
            for each in await self._database.read(releases.list_deployments)
            if each.is_current and not each.retired_at and each.workflow in caller.workflows
        ]

    async def workflow(self, caller: Caller, name: str, version: str | None = None) -> Snapshot:
        caller.check_grant(name)
        return await self._catalog.find(name, version)

    async def start(
        self,
        caller: Caller,
        snapshot: Snapshot,
        input: Json | InputText,
        session: str | None = None,
        files: str | None = None,
    ) -> Run:
        """Accepts a run. It then goes on whatever becomes of the caller or this process.

        `files` is the JSON of a list of `{name, media_type, data}`, which has yet to be checked.
        """
        name, version = snapshot.spec["name"], snapshot.spec["version"]
        caller.check_grant(name)
        pipeline, setup = self._catalog.prepare(snapshot, caller.name)
        options: RunOptions = {"session": session, "caller": caller.name, "env": setup.env}
        unread = len(input.text) if isinstance(input, InputText) else 0
        if unread + len(files or "") > SMALL_TEXT:
            source = SpecSource(self._database, name, version)
            run_id, line = await self.runners.do(
                caller.name, engine.begin, setup, input, files, options, host=source
            )
        else:
            run_id, line = engine.first_line(pipeline, input, files, options)
        return await self._accept(caller, snapshot, run_id, line)

    async def ask(self, caller: Caller, message: Message) -> Run | list[SchemaError]:
        """Starts the run of a message from the console, once however often it is sent.

        An input that misses its schema starts none, and gives its faults.
        """
        run_id = digest(["console", caller.name, message.key])[-32:]
        if await self._database.read(records.exists, run_id):
            return await self.find(caller, run_id)
        snapshot = await self.workflow(caller, message.workflow)
        name, version = snapshot.spec["name"], snapshot.spec["version"]
        if message.version not in (None, version):
            raise Refusal("outdated", f"{name} is now at version {version}. Nothing was started.")
        _, setup = self._catalog.prepare(snapshot, caller.name)
        options: RunOptions = {"session": message.session, "caller": caller.name, "env": setup.env}
        input = message.input_for(snapshot.spec)
        checked: engine.Checked = await self.runners.do(
            caller.name,
            engine.begin_checked,
            *(setup, run_id, input, message.files, options),
            host=SpecSource(self._database, name, version),
        )
        if checked.faults:
            return checked.faults
        question = Question(message.session, message.key, checked.preview, checked.question)
        return await self._accept(caller, snapshot, run_id, checked.line, question)

    async def find(self, caller: Caller, run_id: str, workflow: str | None = None) -> Run:
        """One of the caller's runs. Another caller's looks just like one that does not exist."""
        ids = [run_id] if _RUN_ID.fullmatch(run_id) else []
        for run in await self._database.read(records.read_runs, ids):
            if run.caller == caller.name and workflow in (None, run.workflow):
                caller.check_grant(run.workflow)
                return run
        raise Refusal("not_found", "You have no run with that id here. Check the id.")

    async def recent(self, caller: Caller, limit: int, before: float | None = None) -> list[Run]:
        """The caller's runs without content, the newest first. `find` brings the content."""
        granted = list(caller.workflows)
        return await self._database.read(
            records.list_runs, limit, caller=caller.name, workflows=granted, before=before
        )

    async def wait(self, run: Run, seconds: float, follower: Follower) -> Run:
        """Returns when the run pauses or ends, the time is up, or the service closes.

        The follower is told every event from the run's start, and must not raise. Of the text that
        was written before, they get only what has not been withdrawn.
        """
        if run.is_settled:
            for event in run.outcome.events() if run.outcome else []:
                follower(event)
            return run
        now = asyncio.get_running_loop().time
        deadline = now() + seconds
        while not run.is_settled:
            with self._feeds.following(run, follower) as feed:
                await asyncio.wait(
                    [feed.settled, self._closed],
                    timeout=deadline - now(),
                    return_when=asyncio.FIRST_COMPLETED,
                )
            if not feed.settled.done():
                break
            run = feed.settled.result()
        return run

    async def collect(self, run: Run) -> None:
        """Erases the content of an ended run, whose answer the caller is about to get."""
        if run.state == "finished" and run.outcome is not None:
            # The caller gets the answer all the same, and it expires by itself.
            with suppress(Refusal):
                await self._database.call_together(
                    content.erase_collected, run, is_bulky=run.is_bulky
                )

    async def answer(self, run: Run, leg: int, approved: bool) -> Run:
        """Approves or denies the call at which that leg paused. It counts once.

        While the run could not go on for want of a variable, it stays paused.
        """
        if run.state == "paused" and run.leg == leg:
            self._catalog.prepare(await self._catalog.find(run.workflow, run.version), run.caller)
        most = self._settings.current.limits.of(run.caller).concurrent_runs
        queued = await self._database.call(transitions.answer, run, leg, approved, most)
        logs.note("call_answered", run_id=run.id, caller=run.caller, approved=approved)
        await self._dispatcher.dispatch(queued)
        return queued

    async def cancel(self, run: Run) -> Run:
        """Cancels a run. A running one takes a moment to stop: `wait` for it."""
        if ended := await self._database.call(transitions.cancel, run.id):
            report(ended)
        return ended or run

    def close(self) -> None:
        """Makes every `wait` return, so that its caller can come back later with the run's id."""
        self._closed.set_result(None)

    def is_closed(self) -> bool:
        return self._closed.done()

    async def _accept(
        self,
        caller: Caller,
        snapshot: Snapshot,
        run_id: str,
        line: str,
        question: Question | None = None,
    ) -> Run:
        name, version = snapshot.spec["name"], snapshot.spec["version"]
        settings, now = self._settings.current, time.time()
        run = Run(run_id, name, version, caller.name, settings.of(name).keep_content, now, now)
        run = run._replace(has_exchange=question is not None, is_bulky=len(line) > BULKY_BYTES)
        most = settings.limits.of(caller.name).concurrent_runs
        arrival = transitions.Arrival(run, line, most, question)
        if not await self._database.call_together(
            transitions.accept, arrival, is_bulky=run.is_bulky
        ):
            return await self.find(caller, run_id)
        logs.note("run_accepted", run_id=run.id, workflow=name, version=version, caller=run.caller)
        await self._dispatcher.dispatch(run)
        return run
