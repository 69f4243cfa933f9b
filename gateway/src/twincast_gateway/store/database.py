"""Opening SQLite or PostgreSQL, bringing its schema up to date, and running transactions."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeVar

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, inspect, make_url, text

from twincast_runtime.errors import UsageError
from twincast_runtime.world.state import make_folder_for, state_file

from .. import logs
from ..refusal import unavailable
from .tables import REVISION

P = ParamSpec("P")
T = TypeVar("T")
Work: TypeAlias = Callable[Concatenate[Connection, P], T]

_CONNECTIONS = 8
_SPELLING = "--db takes the path of an SQLite file, or postgresql://USER:PASSWORD@HOST/DATABASE."
_ADVISORY_LOCK = text("SELECT pg_advisory_xact_lock(hashtextextended(:name, 0))")
# A server that vanishes must not hold a thread for as long as TCP would wait.
_PATIENCE = {"connect_timeout": "10", "tcp_user_timeout": "30000", "keepalives_idle": "20"}


class Database:
    """`place` is what `--db` takes. Without one it is a file in the user's state folder."""

    def __init__(self, place: str | None) -> None:
        url = _locate(place)
        self.is_sqlite = url.drivername == "sqlite"
        self.name = str(url.database) if self.is_sqlite else f"{url.database} at {url.host}"
        if self.is_sqlite:
            self._engine, self._durable = _sqlite(url, "NORMAL"), _sqlite(url, "FULL")
        else:
            self._engine = self._durable = _postgresql(url)
        self._threads = ThreadPoolExecutor(_CONNECTIONS, "database")
        self.now(_migrate)

    def now(self, work: Work[P, T], *arguments: P.args, **named: P.kwargs) -> T:
        """For the operator's commands, whose errors may name the database."""
        try:
            return _transact(self._durable, work, *arguments, **named)
        except exc.DBAPIError as error:
            raise UsageError(f"Cannot use the database {self.name}: {_cause(error)}") from None

    async def call(self, work: Work[P, T], *arguments: P.args, **named: P.kwargs) -> T:
        """What it commits outlives the process. On SQLite it may not outlive a power cut."""
        return await self._perform(partial(_transact, self._engine, work, *arguments, **named))

    async def call_durably(self, work: Work[P, T], *arguments: P.args, **named: P.kwargs) -> T:
        return await self._perform(partial(_transact, self._durable, work, *arguments, **named))

    def close(self) -> None:
        self._threads.shutdown()
        self._engine.dispose()
        self._durable.dispose()

    async def _perform(self, transaction: Callable[[], T]) -> T:
        try:
            # SQLite has one writer, and answers sooner than a thread would get the interpreter.
            if self.is_sqlite:
                return transaction()
            return await asyncio.get_running_loop().run_in_executor(self._threads, transaction)
        except (exc.OperationalError, exc.InterfaceError, exc.InternalError) as error:
            logs.warn("database_unavailable", cause=_cause(error))
            raise unavailable("database") from None


def lock(connection: Connection, name: str) -> None:
    """Until the transaction ends, no other gets this lock. It must be the first statement."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.execute(_ADVISORY_LOCK, {"name": f"twincast {name}"})


def empty_log(connection: Connection) -> None:
    """SQLite overwrites what is deleted, but older pages stay in its log until that is emptied."""
    if connection.dialect.name != "sqlite":
        return
    patience = connection.exec_driver_sql("PRAGMA busy_timeout").scalar_one()
    # A reader, such as a backup, would otherwise hold up the whole server.
    connection.exec_driver_sql("PRAGMA busy_timeout = 0")
    try:
        connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {patience}")


def _transact(engine: Engine, work: Work[P, T], *arguments: P.args, **named: P.kwargs) -> T:
    with engine.begin() as connection:
        return work(connection, *arguments, **named)


def _cause(error: exc.DBAPIError) -> str:
    return str(error.orig).partition("\n")[0]


def _locate(place: str | None) -> URL:
    place = place or str(Path(state_file(os.environ, "gateway", "gateway")).with_suffix(".db"))
    if "://" not in place:
        return _create_file(place)
    try:
        url = make_url(place)
    except (exc.ArgumentError, ValueError):
        raise UsageError(_SPELLING) from None
    if url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
        return _create_file(str(url.database))
    if url.drivername not in ("postgres", "postgresql", "postgresql+psycopg"):
        raise UsageError(_SPELLING)
    return url.set(drivername="postgresql+psycopg", query={**_PATIENCE, **url.query})


def _create_file(path: str) -> URL:
    """Readable by its owner alone. SQLite gives its log the same mode."""
    path = os.path.abspath(path)
    if not os.path.exists(path):
        make_folder_for(path)
        Path(path).touch(0o600)
    return URL.create("sqlite", database=path)


def _sqlite(url: URL, synchronous: str) -> Engine:
    engine = create_engine(url, hide_parameters=True, connect_args={"timeout": 30})

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, record: object) -> None:
        for setting in ("journal_mode = WAL", "foreign_keys = ON", "secure_delete = ON"):
            connection.execute(f"PRAGMA {setting}")
        connection.execute(f"PRAGMA synchronous = {synchronous}")

    return engine


def _postgresql(url: URL) -> Engine:
    return create_engine(url, hide_parameters=True, pool_size=_CONNECTIONS, pool_pre_ping=True)


def _migrate(connection: Connection) -> None:
    lock(connection, "schema")
    found = None
    if inspect(connection).has_table("alembic_version"):
        found = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if found == REVISION:
        return
    from alembic import command, util
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "twincast_gateway.store:migrations")
    try:
        command.upgrade(config, "head")
    except util.CommandError:
        raise UsageError(
            f"The database has schema {found}, which this gateway does not know. "
            "Upgrade twincast, or give the gateway a database of its own."
        ) from None
