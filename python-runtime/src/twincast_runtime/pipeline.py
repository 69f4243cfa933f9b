"""The API. The function, the command and the MCP tool of a package all come through here."""

from __future__ import annotations

import asyncio
import copy
import logging
import os
from collections.abc import Mapping
from typing import Any, Generic, TypedDict, TypeVar, Unpack

from .errors import UsageError
from .event_loops import ConnectionsByLoop, run_blocking
from .events import Event, Listener
from .harness.start import refuse_input, run_to_result
from .result import Result
from .snapshot import Snapshot
from .values.json import Json, JsonError, adopt
from .values.text import well_formed
from .world.connections import Connections
from .world.journal import FORMAT, Journal, Opening
from .world.journal_file import JournalFile
from .world.live import LiveWorld
from .world.secrets import Secrets
from .world.variables import resolve_variables

Input = TypeVar("Input")
Output = TypeVar("Output")


class RunOptions(TypedDict, total=False):
    """`env` gives variables for this run alone. Setting `cancel` stops it with `cancelled`."""

    session: str | None
    caller: str | None
    env: Mapping[str, str] | None
    on_event: Listener | None
    journal: str | os.PathLike[str] | None
    cancel: asyncio.Event | None


class Pipeline(Generic[Input, Output]):
    """A workflow and its open connections. Any number of runs may share one at once."""

    def __init__(self, snapshot: Snapshot, *, environ: Mapping[str, str] = os.environ) -> None:
        self.spec = snapshot.spec
        self.digest = snapshot.digest
        self._snapshot = snapshot
        self._environ = environ
        self._connections = ConnectionsByLoop(lambda: Connections(environ))

    def run(self, input: Input, **options: Unpack[RunOptions]) -> Result[Output]:
        """Like `arun`, for callers without an event loop. Callbacks run on another thread."""
        return run_blocking(self.arun(input, **options))

    async def arun(self, input: Input, **options: Unpack[RunOptions]) -> Result[Output]:
        """Raises `UsageError` if the run cannot start. Every other failure is a stop reason."""
        _check_options(options)
        values = self._variables(options.get("env"))
        secrets = self._secrets(values)
        try:
            opening = self._opening(secrets.scrub_json(adopt(input)), options)
        except JsonError:
            return self.refuse_input("input_not_json")
        connections = await self._connections.current()
        limit = self.spec["bounds"]["response_bytes"]
        cancel = options.get("cancel")
        world = LiveWorld(connections, values, secrets, opening["run_id"], limit, cancel)
        path = options.get("journal")
        file = None if path is None else JournalFile.create(os.fspath(path), opening)
        try:
            journal = Journal(opening, world, file)
            result = await run_to_result(self._snapshot, journal, _guarded(options.get("on_event")))
            await journal.close(result.stop_reason, result.trace_digest)
            return result
        finally:
            if file:
                file.close()

    def check_variables(self, env: Mapping[str, str] | None = None) -> None:
        self._variables(env)

    def refuse_input(self, code: str) -> Result[Output]:
        return refuse_input(self._snapshot, code)

    def close(self) -> None:
        """Closes the connections that `run` opened."""
        run_blocking(self.aclose())

    async def aclose(self) -> None:
        """Closes the connections that `arun` opened on this event loop."""
        await self._connections.close_current()

    def _variables(self, env: Mapping[str, str] | None) -> dict[str, str]:
        return resolve_variables(self.spec["variables"], self._environ, env or {})

    def _secrets(self, values: Mapping[str, str]) -> Secrets:
        names = [variable["name"] for variable in self.spec["variables"] if variable["secret"]]
        return Secrets([values[name] for name in names if name in values])

    def _opening(self, value: Json, options: RunOptions) -> Opening:
        return {
            "type": "run",
            "format": FORMAT,
            "spec_digest": self.digest,
            "run_id": os.urandom(16).hex(),
            "input": value,
            "session": _identifier("session", options.get("session")),
            "caller": _identifier("caller", options.get("caller")),
        }


def _check_options(options: Mapping[str, Any]) -> None:
    known = RunOptions.__annotations__
    for name in options:
        if name not in known:
            raise UsageError(f"There is no option {name}. The options are: {', '.join(known)}.")


def _identifier(name: str, value: object) -> str | None:
    if value is not None and not isinstance(value, str):
        raise UsageError(f"The option {name} must be text.")
    return well_formed(value) if value else None


def _guarded(listener: Listener | None) -> Listener:
    """A listener only watches, so its failure is reported and changes nothing in the run."""

    def emit(event: Event) -> None:
        if listener is None:
            return
        try:
            listener(copy.deepcopy(event))
        except Exception:
            logging.getLogger("twincast").exception("on_event failed")

    return emit
