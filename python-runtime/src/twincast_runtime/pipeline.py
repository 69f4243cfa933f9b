"""The API. The function, the command and the MCP tool of a package all come through here."""

from __future__ import annotations

import asyncio
import inspect
import os
from collections.abc import AsyncGenerator, Generator, Mapping
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar, Unpack

from .debug import debugging
from .errors import UsageError
from .flows.start import refuse_input, run_to_result
from .intake import open_run
from .journal.file import JournalFile, JournalOnPause
from .journal.journal import Journal, Sink
from .journal.portable import PortableJournal, portable_text
from .journal.recording import Opening, Recording
from .options import (
    ResumeOptions,
    RunOptions,
    by_name,
    check_approver,
    check_options,
    lent_functions,
)
from .protocol.events import Listener
from .protocol.result import Result
from .snapshot import Snapshot
from .streams import RunStream, StreamEvent
from .telemetry import run_span
from .values.json import JsonError
from .world.connections import Connections
from .world.event_loops import ConnectionsByLoop, close_blocking, iterate_blocking, run_blocking
from .world.functions import Functions
from .world.interactive import InteractiveWorld
from .world.live import LiveWorld, StandIn, Supplies
from .world.outlet import Backlog, Outlet
from .world.secrets import Secrets
from .world.settings import pipeline_settings, run_settings
from .world.state.conversations import Conversation, ConversationFiles, Conversations
from .world.state.folder import state_file
from .world.threads import in_own_thread
from .world.variables import resolve_variables

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

    import httpx

Input = TypeVar("Input")
Output = TypeVar("Output")


class Pipeline(Generic[Input, Output]):
    """Runs one workflow, and keeps its connections open from run to run.

    Any number of runs may share it at once. Its API is `run`, `stream`, `resume` and `close`, with
    their asynchronous forms, and `check_variables`. The other members may change.
    """

    _explains = False

    def __init__(
        self,
        snapshot: Snapshot,
        *,
        env: Mapping[str, str] | None = None,
        tools: Mapping[str, object] | None = None,
        http_client: httpx.AsyncClient | None = None,
        environ: Mapping[str, str] = os.environ,
        conversations: Conversations | None = None,
        interpreters: Traversable | None = None,
        stand_in: StandIn | None = None,
    ) -> None:
        _check_client(http_client)
        self.spec = snapshot.spec
        self.digest = snapshot.digest
        self.interpreters = interpreters or _packaged_interpreters(snapshot)
        self.tools = by_name("tools", tools)
        self._snapshot = snapshot
        self._env = dict(by_name("env", env))
        self._environ = pipeline_settings(environ, self._env)
        self._conversations = conversations
        self._stand_in = stand_in
        self._connections = ConnectionsByLoop(
            partial(
                Connections, self._environ, None, snapshot.revision, self.interpreters, http_client
            )
        )

    def run(self, input: Input, **options: Unpack[RunOptions]) -> Result[Output]:
        """Runs the workflow once, like `arun`, but blocks. Callbacks run on another thread."""
        return run_blocking(self.arun(input, **options))

    async def arun(self, input: Input, **options: Unpack[RunOptions]) -> Result[Output]:
        """Runs the workflow once.

        Raises `UsageError` if the run cannot start. Any other failure is a result's `stop_reason`.
        """
        return await self._run(input, options, None)

    def stream(
        self, input: Input, **options: Unpack[RunOptions]
    ) -> Generator[StreamEvent[Output], None, None]:
        """Yields a run's events, like `astream`, but blocks."""
        stream = self._open_stream(input, options)
        return iterate_blocking(stream.take, stream.close)

    async def astream(
        self, input: Input, **options: Unpack[RunOptions]
    ) -> AsyncGenerator[StreamEvent[Output], None]:
        """Yields a run's events, and last its result. Leaving early cancels the run."""
        stream = self._open_stream(input, options)
        try:
            while events := await stream.take():
                for event in events:
                    yield event
        finally:
            await stream.close()

    def resume(
        self, journal: str | os.PathLike[str], **options: Unpack[ResumeOptions]
    ) -> Result[Output]:
        """Goes on with a paused or interrupted run, like `aresume`, but blocks."""
        return run_blocking(self.aresume(journal, **options))

    async def aresume(
        self, journal: str | os.PathLike[str], **options: Unpack[ResumeOptions]
    ) -> Result[Output]:
        """Goes on with a paused or interrupted run, from its journal. No finished effect repeats.

        Raises `UsageError` if the journal is damaged, in use or from another snapshot.
        """
        check_options(options, ResumeOptions.__annotations__)
        if not isinstance(options.get("approve"), bool):
            check_approver(options.get("approve"))
        if (text := portable_text(journal)) is not None:
            sink = PortableJournal()
            return await self._carry_portably(sink.reopen(text, self.digest), sink, options, None)
        with closing(JournalFile(os.fspath(journal))) as file:
            return await self.carry_out(file.reopen(self.digest), file, options)

    async def replay(self, journal: str, on_event: Listener | None = None) -> Result[Output]:
        """Runs again from the journal alone, with no network or variables, and changes nothing."""
        file = JournalFile(journal)
        playback = Journal(file.read(self.digest), None, file)

        # The journal may hold a secret that was too short to be removed from a reply.
        scrub = Secrets(self._secret_values(self._environ)).scrub_strictly
        label = playback.opening["run_id"][:8]
        with debugging(self._environ, label, scrub), closing(Outlet(on_event)) as outlet:
            result = await run_to_result(self._snapshot, playback, outlet.emit)
            await outlet.finish()
        return result

    def begin(self, input: Input, options: RunOptions) -> Opening:
        """Makes a journal's first record, for `carry_out`. May raise `JsonError`."""
        secrets = Secrets(self._secret_values(self._variables(options.get("env"))))
        return open_run(self._snapshot, input, options, secrets)

    async def carry_out(
        self,
        recording: Recording,
        sink: Sink,
        options: RunOptions | ResumeOptions,
        backlog: Backlog | None = None,
    ) -> Result[Output]:
        """Runs on from `recording`, for a host that keeps journals itself."""
        values, settings = self._variables(options.get("env")), self._settings(options)
        supplies = Supplies(recording.contents, self._functions(options), settings, self._stand_in)
        connections = await self._connections.current()
        secrets = connections.secrets(self._secret_values(values))
        opening, limit = recording.opening, self.spec["bounds"]["response_bytes"]
        run_id, caller, cancel = opening["run_id"], opening["caller"], options.get("cancel")
        live = LiveWorld(connections, values, secrets, run_id, limit, cancel, caller, supplies)
        outlet = Outlet(options.get("on_event"), backlog)
        shown = self._public_values(values, secrets)
        world = self._world(live, opening, options, settings, outlet, shown)
        journal = Journal(recording, world, sink)
        with debugging(settings, run_id[:8], secrets.scrub_strictly), closing(outlet):
            if isinstance(approve := options.get("approve"), bool):
                await journal.answer(approve)
            running = run_to_result(self._snapshot, journal, outlet.emit, explains=self._explains)
            result = await run_span(self.spec, running)
            await journal.close(result.stop_reason, result.trace_digest)
            await outlet.finish(cancel)
        return result

    def check_variables(self, env: Mapping[str, str] | None = None) -> None:
        """Raises `UsageError` now if a run with this `env` would lack a variable."""
        self._variables(env)

    def refuse_input(self, code: str) -> Result[Output]:
        return refuse_input(self._snapshot, code)

    def close(self) -> None:
        """Closes the connections and MCP servers that `run` and `resume` opened."""
        close_blocking(self.aclose)

    async def aclose(self) -> None:
        """Like `close`, for what `arun` and `aresume` opened on this event loop."""
        await self._connections.close_current()

    async def _run(
        self, input: Input, options: RunOptions, backlog: Backlog | None
    ) -> Result[Output]:
        check_options(options, RunOptions.__annotations__)
        check_approver(options.get("approve"))
        path, settings = options.get("journal"), self._settings(options)
        if path is not None and options.get("portable"):
            raise UsageError("With portable, the journal is no file. Leave out the option journal.")
        self._functions(options)
        try:
            begin = partial(self.begin, input, options)
            opening = await in_own_thread(begin) if options.get("files") else begin()
        except JsonError:
            return self.refuse_input("input_not_json")
        if path is not None:
            with closing(JournalFile(os.fspath(path))) as file:
                file.create([opening])
                return await self.carry_out(Recording(opening), file, options, backlog)
        if options.get("portable") or "history" in opening or self._stand_in:
            portable = PortableJournal()
            portable.create(opening)
            return await self._carry_portably(Recording(opening), portable, options, backlog)
        locate = partial(state_file, settings, "runs", opening["run_id"])
        with closing(JournalOnPause(locate, opening)) as sink:
            return await self.carry_out(Recording(opening), sink, options, backlog)

    async def _carry_portably(
        self,
        recording: Recording,
        journal: PortableJournal,
        options: RunOptions | ResumeOptions,
        backlog: Backlog | None,
    ) -> Result[Output]:
        """Runs on, and gives a paused run its whole journal."""
        result = await self.carry_out(recording, journal, options, backlog)
        if result.pending:
            result.pending["journal"] = journal.text()
        return result

    def _open_stream(self, input: Input, options: RunOptions) -> RunStream[Output]:
        async def start(backlog: Backlog, cancel: asyncio.Event) -> Result[Output]:
            return await self._run(input, {**options, "cancel": cancel}, backlog)

        return RunStream(start, options.get("cancel"))

    def _variables(self, env: Mapping[str, str] | None) -> dict[str, str]:
        return resolve_variables(
            self.spec["variables"], self._environ, {**self._env, **(env or {})}
        )

    def _settings(self, options: RunOptions | ResumeOptions) -> Mapping[str, str]:
        names = [variable["name"] for variable in self.spec["variables"]]
        return run_settings(self._environ, by_name("env", options.get("env")), names)

    def _functions(self, options: RunOptions | ResumeOptions) -> Functions:
        return lent_functions(self.spec, {**self.tools, **by_name("tools", options.get("tools"))})

    def _secret_values(self, values: Mapping[str, str]) -> list[str]:
        names = [variable["name"] for variable in self.spec["variables"] if variable["secret"]]
        return [values[name] for name in names if name in values]

    def _public_values(self, values: Mapping[str, str], secrets: Secrets) -> dict[str, str]:
        """The values that a trace may show: not secret, and not set to a secret by mistake."""
        names = [variable["name"] for variable in self.spec["variables"] if not variable["secret"]]
        return {name: secrets.scrub(values[name]) for name in names if name in values}

    def _world(
        self,
        live: LiveWorld,
        opening: Opening,
        options: RunOptions | ResumeOptions,
        settings: Mapping[str, str],
        outlet: Outlet,
        public_values: Mapping[str, str],
    ) -> InteractiveWorld:
        approve, cancel = options.get("approve"), options.get("cancel")
        approver = None if isinstance(approve, bool) else approve
        store = self._conversations or ConversationFiles(settings)
        conversation = Conversation(self.spec["name"], opening["caller"], opening["session"])
        return InteractiveWorld(
            live, approver, store, conversation, opening["run_id"], cancel, outlet, public_values
        )


def _packaged_interpreters(snapshot: Snapshot) -> str | None:
    """A package has them beside its `spec.json`."""
    return snapshot.path and os.path.join(os.path.dirname(snapshot.path), "interpreters")


def _check_client(client: Any) -> None:
    if client is not None and not inspect.iscoroutinefunction(getattr(client, "send", None)):
        raise UsageError("http_client must be an httpx.AsyncClient, even for the blocking run.")
