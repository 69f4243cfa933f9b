"""Starts and stops the gateway's two long-lived processes.

A replica serves callers over HTTP. A worker carries out the runs that Temporal hands it.
"""

from __future__ import annotations

import asyncio
import os
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import NamedTuple

from twincast_runtime.host import http_server
from twincast_runtime.host.http_server import Audience, parse_origin, read_audience, read_grace
from twincast_runtime.values.url import Origin, host_and_port

from . import logs
from .access.authenticator import Authenticator
from .access.holdings import Holdings
from .runners.pool import Runners
from .runners.process import CHECK_SECONDS
from .runners.program import tune_garbage_collector
from .runs import upkeep
from .runs.catalog import Catalog
from .runs.dispatch import Dispatcher, InProcessDispatcher
from .runs.executor import Executor
from .runs.feeds import Feeds
from .runs.service import RunService
from .settings import Settings, SettingsFile
from .store import transitions
from .store.database import Database, ping

_POLL_SECONDS = 0.1
_RUNNING_SECONDS = 0.25
_SWEEP_SECONDS = 5
_OVERDUE_SECONDS = 15


class TemporalQueue(NamedTuple):
    """A Temporal server, and the task queue on it."""

    address: str
    name: str


class ProcessParts:
    """What a replica and a worker both have: the executor, what it needs, and periodic tasks."""

    def __init__(
        self, database: Database, settings: SettingsFile, replica: str | None, runners: int
    ) -> None:
        self.replica = replica
        self.database = database
        self.settings = settings
        self.catalog = Catalog(database, settings)
        self.feeds = Feeds(database)
        self.runners = Runners(runners)
        self.holdings = Holdings(settings)
        self.executor = Executor(
            database, settings, self.catalog, self.feeds, self.runners, self.holdings, replica
        )
        self._periodic: list[asyncio.Task[None]] = []

    def repeat(self, seconds: float, action: Callable[[], Awaitable[object]]) -> None:
        self._periodic.append(asyncio.create_task(upkeep.every(seconds, action)))

    @asynccontextmanager
    async def running(self, has_peers: bool) -> AsyncIterator[None]:
        self.repeat(1, self._refresh)
        self.repeat(CHECK_SECONDS, self.runners.check)
        self.repeat(_RUNNING_SECONDS, self.executor.apply_cancellations)
        if has_peers:
            self.repeat(_RUNNING_SECONDS, self.executor.publish_events)
        try:
            yield
        finally:
            for action in self._periodic:
                action.cancel()
            await asyncio.wait(self._periodic)
            await self.runners.close()

    async def _refresh(self) -> None:
        self.settings.refresh()
        self.catalog.forget_idle()


@asynccontextmanager
async def open_service(
    parts: ProcessParts, queue: TemporalQueue | None
) -> AsyncIterator[tuple[RunService, Dispatcher]]:
    """Starts all of a replica but HTTP, and recovers the runs that it left unfinished."""
    database, settings = parts.database, parts.settings
    dispatcher: Dispatcher = InProcessDispatcher(parts.executor)
    if queue is not None:
        from .runs import temporal

        dispatcher = temporal.TemporalDispatcher(await temporal.connect(queue.address), queue.name)
    if count := database.call_blocking(transitions.release_orphans, str(parts.replica)):
        logs.note("runs_recovered", count=count)
    async with parts.running(has_peers=not database.is_sqlite):
        await upkeep.dispatch_overdue(database, dispatcher, 0)
        parts.repeat(_POLL_SECONDS, parts.feeds.poll)
        overdue = partial(upkeep.dispatch_overdue, database, dispatcher, _OVERDUE_SECONDS)
        parts.repeat(_OVERDUE_SECONDS, overdue)
        parts.repeat(_SWEEP_SECONDS, lambda: upkeep.sweep(database, settings.current))
        try:
            yield (
                RunService(
                    database, settings, parts.catalog, parts.feeds, parts.runners, dispatcher
                ),
                dispatcher,
            )
        finally:
            await dispatcher.drain(0)


async def run_replica(
    database: Database,
    settings: SettingsFile,
    stop: asyncio.Event,
    *,
    address: tuple[str, int],
    wait: float,
    name: str | None,
    queue: TemporalQueue | None,
    runners: int,
) -> None:
    from .web.app import build_app
    from .web.sessions import serving_sessions
    from .web.tool import build_server

    host, grace = address[0], read_grace(os.environ)
    audience = _audience(settings.current, host)
    authenticator = Authenticator(database, settings)
    # Before any run is recovered: a server that is started twice must not take the first's runs.
    listener = http_server.listen(http_server.resolve(host), address[1])
    port = listener.getsockname()[1]
    name = name or ("local" if database.is_sqlite else f"{socket.gethostname()}:{port}")
    parts = ProcessParts(database, settings, name, runners)
    async with (
        open_service(parts, queue) as (service, dispatcher),
        serving_sessions(build_server(service, wait), settings, not database.is_sqlite) as mcp,
    ):

        async def wind_down() -> None:
            await stop.wait()
            await dispatcher.drain(grace)
            service.close()

        app = build_app(
            authenticator,
            parts.holdings,
            service,
            settings,
            mcp,
            audience,
            partial(database.read, ping),
        )
        # With Temporal, a replica needs a runner only for a large request or answer.
        if queue is None:
            await parts.runners.start()
        url = f"http://{host_and_port(Origin('http', host, port))}"
        logs.note("serving", url=url, database=database.name, replica=name)
        tune_garbage_collector()
        await asyncio.gather(http_server.serve(app, listener, stop, grace + 1), wind_down())
    await authenticator.close()
    logs.note("stopped")


async def run_worker(
    database: Database,
    settings: SettingsFile,
    stop: asyncio.Event,
    *,
    queue: TemporalQueue,
    jobs: int,
    runners: int,
) -> None:
    from .runs import temporal

    grace = read_grace(os.environ)
    parts = ProcessParts(database, settings, None, runners)
    client = await temporal.connect(queue.address)
    worker = temporal.build_worker(client, queue.name, parts.executor, jobs, grace)
    async with parts.running(has_peers=True), worker:
        await parts.runners.start()
        logs.note("working", task_queue=queue.name, database=database.name)
        tune_garbage_collector()
        await stop.wait()
    logs.note("stopped")


def _audience(settings: Settings, host: str) -> Audience:
    hosts, origins = read_audience(os.environ)
    public = [origin] if (origin := parse_origin(settings.url or "")) else []
    return Audience([*hosts, host, *(each.host for each in public)], [*origins, *public])
