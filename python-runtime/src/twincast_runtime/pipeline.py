"""The API. The function, the command and the MCP tool of a package all come through here."""

from __future__ import annotations

import asyncio
import copy
import logging
import os
from collections.abc import Collection, Mapping
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypedDict, TypeVar, Unpack

from .debug import debugging
from .errors import UsageError
from .flows.input import take_input
from .flows.start import refuse_input, run_to_result
from .journal.file import JournalFile, JournalOnPause
from .journal.journal import Journal, Sink
from .journal.recording import FORMAT, Opening, Recording
from .protocol.events import Event, Listener
from .protocol.result import Result
from .snapshot import Snapshot
from .telemetry import run_span
from .values.json import JsonError
from .values.text import well_formed
from .world.connections import Connections
from .world.event_loops import ConnectionsByLoop, close_blocking, run_blocking
from .world.interactive import Approver, InteractiveWorld
from .world.live import LiveWorld
from .world.secrets import Secrets
from .world.state.conversations import Conversation, ConversationFiles, Conversations
from .world.state.folder import state_file
from .world.variables import resolve_variables

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

Input = TypeVar("Input")
Output = TypeVar("Output")


class _Options(TypedDict, total=False):
    """The options that `run` and `resume` share."""

    env: Mapping[str, str] | None
    """Variables for this run alone. They win over those of the process."""
    on_event: Listener | None
    """Receives each `Event`. If it raises, that is reported and the run goes on."""
    cancel: asyncio.Event | None
    """Set it to stop the run with `cancelled`."""


class RunOptions(_Options, total=False):
    """The options of `run`."""

    session: str | None
    """The conversation that the run belongs to, if the workflow has `history`."""
    caller: str | None
    """Who asks. Templates see it as `run.caller`, and each caller has its own sessions."""
    approve: Approver | None
    """Decides on each call that needs approval. Without it, the run pauses there.

    It gets `{tool, args}` and may be asynchronous. True approves and false denies. Anything else,
    or an exception, pauses the run.
    """
    journal: str | os.PathLike[str] | None
    """A file to record the run in, for `resume`. Without it, only a pause writes a journal."""


class ResumeOptions(_Options, total=False):
    """The options of `resume`. The input, session and caller come from the journal."""

    approve: Approver | bool | None
    """A function as for `run`, or true or false to answer only the pending call."""


class Pipeline(Generic[Input, Output]):
    """Runs one workflow, and keeps its connections open from run to run.

    Any number of runs may share it at once. Its API is `run`, `resume` and `close`, with their
    asynchronous forms. The other members serve the command and the gateway, and may change.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        *,
        environ: Mapping[str, str] = os.environ,
        conversations: Conversations | None = None,
        interpreters: Traversable | None = None,
    ) -> None:
        self.spec = snapshot.spec
        self.digest = snapshot.digest
        self.interpreters = interpreters or _packaged_interpreters(snapshot)
        self._snapshot = snapshot
        self._environ = environ
        self._conversations = conversations or ConversationFiles(environ)
        self._connections = ConnectionsByLoop(
            lambda: Connections(environ, None, snapshot.revision, self.interpreters)
        )

    def run(self, input: Input, **options: Unpack[RunOptions]) -> Result[Output]:
        """Runs the workflow once, like `arun`, but blocks. Callbacks run on another thread."""
        return run_blocking(self.arun(input, **options))

    async def arun(self, input: Input, **options: Unpack[RunOptions]) -> Result[Output]:
        """Runs the workflow once.

        Raises `UsageError` if the run cannot start. Any other failure is a result's `stop_reason`.
        """
        _check_options(options, RunOptions.__annotations__)
        _check_approver(options.get("approve"))
        try:
            opening = self.begin(input, options)
        except JsonError:
            return self.refuse_input("input_not_json")
        path = options.get("journal")
        if path is None:
            locate = partial(state_file, self._environ, "runs", opening["run_id"])
            with closing(JournalOnPause(locate, opening)) as sink:
                return await self.carry_out(Recording(opening), sink, options)
        with closing(JournalFile(os.fspath(path))) as file:
            file.create([opening])
            return await self.carry_out(Recording(opening), file, options)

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
        _check_options(options, ResumeOptions.__annotations__)
        if not isinstance(options.get("approve"), bool):
            _check_approver(options.get("approve"))
        with closing(JournalFile(os.fspath(journal))) as file:
            return await self.carry_out(file.reopen(self.digest), file, options)

    async def replay(self, journal: str, on_event: Listener | None = None) -> Result[Output]:
        """Runs again from the journal alone, with no network or variables, and changes nothing."""
        file = JournalFile(journal)
        playback = Journal(file.read(self.digest), None, file)

        # The journal may hold a secret that was too short to be removed from a reply.
        scrub = Secrets(self._secret_values(self._environ)).scrub_strictly
        with debugging(self._environ, playback.opening["run_id"][:8], scrub):
            return await run_to_result(self._snapshot, playback, _guarded(on_event))

    def begin(self, input: Input, options: RunOptions) -> Opening:
        """Makes a journal's first record, for `carry_out`. May raise `JsonError`."""
        secrets = Secrets(self._secret_values(self._variables(options.get("env"))))
        return {
            "type": "run",
            "format": FORMAT,
            "spec_digest": self.digest,
            "run_id": os.urandom(16).hex(),
            "input": secrets.scrub_json(take_input(input, self.spec["bounds"]["input_bytes"])),
            "session": _identifier("session", options.get("session")),
            "caller": _identifier("caller", options.get("caller")),
        }

    async def carry_out(
        self, recording: Recording, sink: Sink, options: RunOptions | ResumeOptions
    ) -> Result[Output]:
        """Runs on from `recording`, for a host that keeps journals itself."""
        values = self._variables(options.get("env"))
        connections = await self._connections.current()
        secrets = connections.secrets(self._secret_values(values))
        world = self._world(connections, values, secrets, recording.opening, options)
        journal = Journal(recording, world, sink)
        emit = _guarded(options.get("on_event"))
        with connections.debugging(recording.opening["run_id"][:8], secrets):
            if isinstance(approve := options.get("approve"), bool):
                await journal.answer(approve)
            result = await run_span(self.spec, run_to_result(self._snapshot, journal, emit))
            await journal.close(result.stop_reason, result.trace_digest)
        return result

    def check_variables(self, env: Mapping[str, str] | None = None) -> None:
        self._variables(env)

    def refuse_input(self, code: str) -> Result[Output]:
        return refuse_input(self._snapshot, code)

    def close(self) -> None:
        """Closes the connections and MCP servers that `run` and `resume` opened."""
        close_blocking(self.aclose)

    async def aclose(self) -> None:
        """Like `close`, for what `arun` and `aresume` opened on this event loop."""
        await self._connections.close_current()

    def _variables(self, env: Mapping[str, str] | None) -> dict[str, str]:
        return resolve_variables(self.spec["variables"], self._environ, env or {})

    def _secret_values(self, values: Mapping[str, str]) -> list[str]:
        names = [variable["name"] for variable in self.spec["variables"] if variable["secret"]]
        return [values[name] for name in names if name in values]

    def _world(
        self,
        connections: Connections,
        values: Mapping[str, str],
        secrets: Secrets,
        opening: Opening,
        options: RunOptions | ResumeOptions,
    ) -> InteractiveWorld:
        approve = options.get("approve")
        approver = None if isinstance(approve, bool) else approve
        limit = self.spec["bounds"]["response_bytes"]
        run_id, caller, cancel = opening["run_id"], opening["caller"], options.get("cancel")
        live = LiveWorld(connections, values, secrets, run_id, limit, cancel, caller)
        conversation = Conversation(self.spec["name"], caller, opening["session"])
        return InteractiveWorld(live, approver, self._conversations, conversation, run_id, cancel)


def _packaged_interpreters(snapshot: Snapshot) -> str | None:
    """A package has them beside its `spec.json`."""
    return snapshot.path and os.path.join(os.path.dirname(snapshot.path), "interpreters")


def _check_options(options: Mapping[str, Any], known: Collection[str]) -> None:
    for name in options:
        if name not in known:
            raise UsageError(f"There is no option {name}. The options are: {', '.join(known)}.")


def _check_approver(approve: object) -> None:
    if approve is not None and not callable(approve):
        raise UsageError("The option approve must be a function, which is asked for each call.")


def _identifier(name: str, value: object) -> str | None:
    if value is not None and not isinstance(value, str):
        raise UsageError(f"The option {name} must be text.")
    return well_formed(value) if value else None


def _guarded(listener: Listener | None) -> Listener:
    """Wraps a listener, so that its failure is reported and changes nothing in the run."""

    def emit(event: Event) -> None:
        if listener is None:
            return
        try:
            # A call's arguments may be large, and so are copied as part of the run's work.
            listener(event if event["type"] == "tool_call" else copy.deepcopy(event))
        except Exception:
            logging.getLogger("twincast").exception("on_event failed")

    return emit
