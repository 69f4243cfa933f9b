"""`serve` and `worker`."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from twincast_runtime.host import UsageError

from .parameters import Db, opened

_TEMPORAL = typer.Option(
    envvar="TWINCAST_GATEWAY_TEMPORAL", metavar="HOST:PORT", help="The Temporal server."
)
Config = Annotated[
    Path | None,
    typer.Option(
        envvar="TWINCAST_GATEWAY_CONFIG",
        metavar="FILE",
        help="Variables, commands, OAuth and limits. It is read again when it changes.",
    ),
]
TaskQueue = Annotated[str, typer.Option(metavar="NAME", help="Temporal's queue for this gateway.")]
Runners = Annotated[
    int, typer.Option(min=1, max=256, help="How many child processes compute for the callers.")
]
Metrics = Annotated[
    str | None, typer.Option(metavar="HOST:PORT", help="Serve Prometheus metrics there.")
]


def serve(
    http: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="Where to listen. Port 0 picks a free one.")
    ] = "127.0.0.1:8000",
    db: Db = None,
    config: Config = None,
    wait: Annotated[
        float,
        typer.Option(min=0, max=86_400, metavar="SECONDS", help="Then a call returns a run_id."),
    ] = 45,
    metrics: Metrics = None,
    temporal: Annotated[str | None, _TEMPORAL] = None,
    task_queue: TaskQueue = "twincast",
    replica: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Without Temporal, it resumes the runs of this name."),
    ] = None,
    runners: Runners = 3,
) -> None:
    """Serve the deployed workflows at /w/NAME/mcp. With --temporal, workers carry out the runs."""
    from ..processes import TemporalQueue, run_replica

    address = _read_address("--http", http)
    queue = TemporalQueue(temporal, task_queue) if temporal else None
    _run(
        partial(
            run_replica, address=address, wait=wait, name=replica, queue=queue, runners=runners
        ),
        db,
        config,
        metrics,
    )


def worker(
    temporal: Annotated[str, _TEMPORAL],
    db: Db = None,
    config: Config = None,
    jobs: Annotated[int, typer.Option(min=1, help="How many runs it carries out at once.")] = 100,
    metrics: Metrics = None,
    task_queue: TaskQueue = "twincast",
    runners: Runners = 3,
) -> None:
    """Carry out the runs that Temporal hands over."""
    from ..processes import TemporalQueue, run_worker

    _run(
        partial(run_worker, queue=TemporalQueue(temporal, task_queue), jobs=jobs, runners=runners),
        db,
        config,
        metrics,
    )


def _run(
    process: Callable[..., Awaitable[None]],
    db: str | None,
    config: Path | None,
    address: str | None,
) -> None:
    from twincast_runtime.host.command import stop_on_signals

    from .. import logs, metrics
    from ..settings import SettingsFile

    logs.write_as_json()
    settings = SettingsFile(config)
    if address is not None:
        metrics.publish(*_read_address("--metrics", address))

    async def until_stopped() -> None:
        stop = asyncio.Event()
        with opened(db) as database, stop_on_signals(stop):
            await process(database, settings, stop)

    asyncio.run(until_stopped())


def _read_address(option: str, text: str) -> tuple[str, int]:
    from twincast_runtime.host.http_server import read_address

    try:
        return read_address(text)
    except UsageError as error:
        raise UsageError(str(error).replace("--http", option)) from None
