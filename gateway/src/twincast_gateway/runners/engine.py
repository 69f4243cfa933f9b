"""The jobs for which a runner needs the engine: opening a run, and carrying it out."""

from __future__ import annotations

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from twincast.emit.carried import folder_in_memory
from twincast_runtime.host import Pipeline, RunOptions, Snapshot, UsageError
from twincast_runtime.host.intake import screened_input
from twincast_runtime.host.mcp_messages import checked_request
from twincast_runtime.host.storage import Conversation, JournalRecord, Opening, Turn, read_recording
from twincast_runtime.host.world import Failure
from twincast_runtime.spec import languages_of
from twincast_runtime.values.json import Json, JsonError, canonical
from twincast_runtime.values.schema import SchemaError
from twincast_runtime.values.template import as_text

from ..background import Background
from ..outcome import Outcome, summarize, with_warning
from ..refusal import Refusal
from .events import EventLog
from .faults import input_faults
from .program import Job
from .question import written_question

_IDLE_SECONDS = 600
_LONG_JOURNAL = 2**20

_JOB: ContextVar[Job] = ContextVar("job")


class Setup(NamedTuple):
    """A snapshot's digest, the engine's environment and the caller's variables.

    The job's host has the snapshot itself, as `read_spec()`, and `read_interpreters()`.
    """

    digest: str
    environ: dict[str, str]
    env: dict[str, str]


class InputText(NamedTuple):
    """An input that has yet to be read, which may take long. `read` may raise `UsageError`."""

    text: str
    read: Callable[[str], Json]


class Checked(NamedTuple):
    """A console's message: its faults, or else its run's first line and what is kept of it."""

    faults: list[SchemaError]
    line: str = ""
    preview: str = ""
    question: str = ""


def first_line(
    pipeline: Pipeline[Any, Any], input: Json | InputText, files: str | None, options: RunOptions
) -> tuple[str, str]:
    """A new run's id, and the first line of its journal. `files` is the MCP argument, as JSON."""
    opening = _opening(pipeline, input, files, options)
    return opening["run_id"], canonical(opening)


async def begin(
    job: Job, setup: Setup, input: Json | InputText, files: str | None, options: RunOptions
) -> tuple[str, str]:
    async with _PIPELINES.using(job, setup) as pipeline:
        return await job.compute(first_line, pipeline, input, files, options)


async def begin_checked(
    job: Job, setup: Setup, run_id: str, input: InputText, files: str | None, options: RunOptions
) -> Checked:
    """Like `begin`, for a run with that id, which is not to start with an input that is wrong."""

    def check(pipeline: Pipeline[Any, Any]) -> Checked:
        opening, spec = _opening(pipeline, input, files, options), pipeline.spec
        value, most = opening["input"], spec["bounds"]["input_bytes"]
        if len(as_text(value).encode()) > most:
            raise Refusal("too_large", f"The input is larger than {most} bytes. Shorten it.")
        if faults := input_faults(spec["input_schema"], value):
            return Checked(faults)
        kept = screened_input(Snapshot(spec, pipeline.digest), opening)
        line = canonical({**opening, "run_id": run_id})
        return Checked([], line, *written_question(value, kept))

    async with _PIPELINES.using(job, setup) as pipeline:
        return await job.compute(check, pipeline)


async def carry_out(
    job: Job, setup: Setup, run_id: str, attempt: int, journal: list[str]
) -> tuple[dict[str, Any], Outcome]:
    """Goes on from the journal until the run pauses or ends. Returns its summary and outcome."""
    _JOB.set(job)
    async with _PIPELINES.using(job, setup) as pipeline:
        events = EventLog(job, attempt, Snapshot(pipeline.spec, pipeline.digest))
        read = partial(read_recording, f"of run {run_id}", journal, setup.digest)
        recording = await job.compute(read) if sum(map(len, journal)) > _LONG_JOURNAL else read()
        journal.clear()
        options: RunOptions = {"env": setup.env, "on_event": events.note, "cancel": job.cancel}
        result: dict[str, Any] = dict(
            await pipeline.carry_out(recording, _Sink(job, run_id), options)
        )
    if job.cancel_error is not None and result["stop_reason"] == "cancelled":
        message = with_warning(job.cancel_error["message"], result["tools_used"])
        result["error"] = {**job.cancel_error, "message": message}
    return summarize(result), Outcome.of(result, events.finish())


def _opening(
    pipeline: Pipeline[Any, Any], input: Json | InputText, files: str | None, options: RunOptions
) -> Opening:
    value = input.read(input.text) if isinstance(input, InputText) else input
    if files is not None:
        # `begin` would open a path on this machine, and this lets none through.
        request = checked_request(pipeline.spec, {"input": None, "files": json.loads(files)})
        options = {**options, "files": request.files}
    try:
        return pipeline.begin(value, options)
    except JsonError as error:
        raise UsageError(f"The input cannot be taken: {error}.") from None


class _Sink:
    def __init__(self, job: Job, run_id: str) -> None:
        self.location = run_id
        self._job = job

    async def append(self, record: JournalRecord, durable: bool) -> bool:
        # The run's record says how it ended.
        if record["type"] == "end":
            return True
        return bool(await self._job.ask("append", canonical(record), durable))


class _Conversations:
    """The engine's conversation store. The gateway answers None if its database does not."""

    async def recall(self, conversation: Conversation, count: int) -> list[Turn]:
        return list(await self._ask("recall", conversation, count))

    async def remember(self, conversation: Conversation, run_id: str, turn: Turn) -> None:
        await self._ask("remember", conversation, turn)

    async def _ask(self, method: str, *arguments: object) -> Any:
        answer = await _JOB.get().ask(method, *arguments)
        if answer is None:
            raise Failure("history_unavailable", path="in the database", cause="no connection")
        return answer


class _ExplainingPipeline(Pipeline[Any, Any]):
    """Its events say why a call failed, for the console."""

    _explains = True


@dataclass
class _Open:
    pipeline: Pipeline[Any, Any]
    environ: dict[str, str]
    users: int = 0
    closing: asyncio.Task[None] | None = None


class _Pipelines:
    """A pipeline for each snapshot. It is closed when it lies idle, or its environment changes."""

    def __init__(self) -> None:
        self._latest: dict[str, _Open] = {}
        self._loading = asyncio.Lock()
        self._closing = Background()

    @asynccontextmanager
    async def using(self, job: Job, setup: Setup) -> AsyncIterator[Pipeline[Any, Any]]:
        opened = await self._open(job, setup)
        opened.users += 1
        if opened.closing is not None:
            opened.closing.cancel()
        try:
            yield opened.pipeline
        finally:
            opened.users -= 1
            self._close_when_idle(opened)

    async def _open(self, job: Job, setup: Setup) -> _Open:
        async with self._loading:
            earlier = self._latest.get(setup.digest)
            if earlier is not None and earlier.environ == setup.environ:
                return earlier
            snapshot = Snapshot(json.loads(await job.ask("read_spec")), setup.digest)
            files = await job.ask("read_interpreters") if languages_of(snapshot.spec) else {}
            pipeline: Pipeline[Any, Any] = _ExplainingPipeline(
                snapshot,
                environ=setup.environ,
                conversations=_Conversations(),
                interpreters=folder_in_memory(files),
            )
            opened = self._latest[setup.digest] = _Open(pipeline, setup.environ)
            if earlier is not None:
                self._close_when_idle(earlier)
            return opened

    def _close_when_idle(self, opened: _Open) -> None:
        if opened.users:
            return
        if opened.closing is not None:
            opened.closing.cancel()
        opened.closing = self._closing.start(self._close(opened))

    async def _close(self, opened: _Open) -> None:
        digest = opened.pipeline.digest
        if self._latest.get(digest) is opened:
            await asyncio.sleep(_IDLE_SECONDS)
            del self._latest[digest]
        opened.closing = None
        await opened.pipeline.aclose()


_PIPELINES = _Pipelines()
