"""Opens SQLite or PostgreSQL, brings its schema up to date, and runs transactions."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeVar

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    Executable,
    create_engine,
    event,
    exc,
    inspect,
    make_url,
    text,
)

from twincast_runtime.host import UsageError
from twincast_runtime.host.storage import make_folder_for, state_file

from .. import logs
from ..refusal import unavailable
from .batches import Batches, SplitBatch
from .tables import REVISION

P = ParamSpec("P")
T = TypeVar("T")
Item = TypeVar("Item")
Work: TypeAlias = Callable[Concatenate[Connection, P], T]
Bound: TypeAlias = Callable[[Connection], T]
BatchWork: TypeAlias = Callable[[Connection, Sequence[Item]], Sequence[T]]

BULKY_BYTES = 256 * 1024

_CONNECTIONS = 8
_ON_THE_LOOP = "is used on the event loop"
_SPELLING = "--db takes the path of an SQLite file, or postgresql://USER:PASSWORD@HOST/DATABASE."
_ADVISORY_LOCK = text("SELECT pg_advisory_xact_lock(hashtextextended(:name, 0))")
_FREE_ADVISORY_LOCKS = text(
    "SELECT bool_and(pg_try_advisory_xact_lock(hashtextextended(name, 0)))"
    " FROM unnest(CAST(:names AS text[])) AS name"
)
# A server that vanishes must not hold a thread for as long as TCP would wait.
_TIMEOUTS = {"connect_timeout": "10", "tcp_user_timeout": "30000", "keepalives_idle": "20"}


class _BulkExpected(Exception):
    """The work must start again on a thread."""


class Database:
    """Runs the store's functions, each in a transaction of its own or for a batch of items.

    `location` is what `--db` takes. Without one it is a file in the user's state folder.

    SQLite answers sooner than a thread would get the interpreter, so it is called on the event
    loop, except by work that waits for the disk or calls `expect_bulk`.

    The executor keeps `active_runs` up to date. The more there are, the longer a batch may fill.
    """

    def __init__(self, location: str | None) -> None:
        url = _locate(location)
        self.is_sqlite = url.drivername == "sqlite"
        self.name = str(url.database) if self.is_sqlite else f"{url.database} at {url.host}"
        self.active_runs = 0
        self._engine = _sqlite(url) if self.is_sqlite else _postgresql(url)
        # PostgreSQL shows each statement the latest commits, so a transaction gives a read nothing.
        reading = {} if self.is_sqlite else {"isolation_level": "AUTOCOMMIT"}
        self._reader = self._engine.execution_options(**reading)
        self._batches: dict[tuple[object, object], Batches] = {}
        self._threads = ThreadPoolExecutor(_CONNECTIONS, "database")
        self._unsynced: Connection | None = None
        self._writer = asyncio.Lock()
        self.call_blocking(_migrate)

    def call_blocking(self, work: Work[P, T], *arguments: P.args, **named: P.kwargs) -> T:
        """Runs `work` at once, for the operator: its errors may name the database."""
        try:
            return _transact(self._engine, lambda link: work(link, *arguments, **named))
        except exc.DBAPIError as error:
            raise UsageError(f"Cannot use the database {self.name}: {_cause(error)}") from None

    async def read(self, work: Work[P, T], *arguments: P.args, **named: P.kwargs) -> T:
        """Runs `work` that changes nothing, and so waits for no writer."""

        def bound(connection: Connection) -> T:
            return work(connection, *arguments, **named)

        with _refusing_outage():
            if self.is_sqlite:
                with suppress(_BulkExpected):
                    return self._transact_unsynced(bound)
            return await self._on_thread(self._reader, bound)

    async def call(self, work: Work[P, T], *arguments: P.args, **named: P.kwargs) -> T:
        """Runs `work`. Its commit outlives the process, but on SQLite maybe not a power cut."""
        return await self._write(lambda connection: work(connection, *arguments, **named), False)

    async def call_durably(self, work: Work[P, T], *arguments: P.args, **named: P.kwargs) -> T:
        """Like `call`, with a commit that outlives a power cut too."""
        return await self._write(lambda connection: work(connection, *arguments, **named), True)

    async def read_together(self, work: BatchWork[Item, T], item: Item) -> T:
        """Like `read`, in a batch that begins after this call."""
        result: T = await self._batches_of(self.read, work).add(item)
        return result

    async def call_together(
        self,
        work: BatchWork[Item, T],
        item: Item,
        *,
        is_bulky: bool = False,
        is_durable: bool = False,
    ) -> T:
        """Like `call`, in a batch with the items of other runs. A bulky one goes by itself."""
        call = self.call_durably if is_durable else self.call
        if is_bulky:
            return (await call(work, [item]))[0]
        result: T = await self._batches_of(call, work).add(item)
        return result

    def close(self) -> None:
        self._threads.shutdown()
        if self._unsynced is not None:
            self._unsynced.close()
        self._engine.dispose()

    def _batches_of(
        self, call: Callable[..., Awaitable[Any]], work: BatchWork[Any, Any]
    ) -> Batches:
        if (call, work) not in self._batches:
            perform = partial(call, _splitting_on_failure, work)
            self._batches[call, work] = Batches(perform, lambda: self.active_runs)
        return self._batches[call, work]

    async def _write(self, work: Bound[T], is_durable: bool) -> T:
        with _refusing_outage():
            if not self.is_sqlite:
                return await self._on_thread(self._engine, work)
            # SQLite has one writer, and would make the event loop wait for a thread's turn to end.
            await self._writer.acquire()
            writing = None
            try:
                if not is_durable:
                    with suppress(_BulkExpected):
                        return self._transact_unsynced(work)
                writing = self._on_thread(self._engine, work)
                writing.add_done_callback(lambda _: self._writer.release())
                return await asyncio.shield(writing)
            finally:
                if writing is None:
                    self._writer.release()

    def _on_thread(self, engine: Engine, work: Bound[T]) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._threads, _transact, engine, work)

    def _transact_unsynced(self, work: Bound[T]) -> T:
        """Commits without waiting for the disk, on a connection that is kept out of the pool."""
        if self._unsynced is None:
            self._unsynced = self._engine.connect()
            self._unsynced.exec_driver_sql("PRAGMA synchronous = NORMAL")
            self._unsynced.commit()
            self._unsynced.info[_ON_THE_LOOP] = True
        with self._unsynced.begin():
            return work(self._unsynced)


def expect_bulk(connection: Connection, is_bulky: bool) -> None:
    """Says that the work is about to move more than `BULKY_BYTES`. It may then start again."""
    if is_bulky and connection.info.get(_ON_THE_LOOP):
        raise _BulkExpected


def lock(connection: Connection, *names: str) -> None:
    """Takes named locks until the transaction ends. It must be the first statement.

    A batch waits for none of several, since all of its items would wait for the sake of one.
    """
    marked = [f"twincast {name}" for name in names]
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    elif len(marked) == 1:
        connection.execute(_ADVISORY_LOCK, {"name": marked[0]})
    elif not connection.scalar(_FREE_ADVISORY_LOCKS, {"names": marked}):
        raise SplitBatch


def change_each(
    connection: Connection, change: Executable, rows: Collection[Mapping[str, Any]]
) -> bool:
    """Makes a conditional change for each row, and says whether all met the condition.

    The database does not say which of several did not, so then the batch is split. Rows are taken
    in the order of their `run`, in which every transaction locks runs.
    """
    in_order = sorted(rows, key=lambda row: row["run"])
    are_changed = connection.execute(change, in_order).rowcount == len(rows)
    if not are_changed and len(rows) > 1:
        raise SplitBatch
    return are_changed


def ping(connection: Connection) -> None:
    connection.exec_driver_sql("SELECT 1")


def empty_log(connection: Connection) -> None:
    """Empties SQLite's write-ahead log, where deleted content would otherwise stay readable."""
    if connection.dialect.name != "sqlite":
        return
    busy_timeout = connection.exec_driver_sql("PRAGMA busy_timeout").scalar_one()
    # A reader, such as a backup, would otherwise hold up the whole server.
    connection.exec_driver_sql("PRAGMA busy_timeout = 0")
    try:
        connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {busy_timeout}")


def _transact(engine: Engine, work: Bound[T]) -> T:
    with engine.connect() as connection:
        try:
            result = work(connection)
        except exc.DBAPIError as error:
            # A pooled connection may have died unseen. Nothing was committed on it.
            if not error.connection_invalidated:
                raise
            connection.rollback()
            result = work(connection)
        connection.commit()
        return result


def _splitting_on_failure(
    connection: Connection, work: BatchWork[Item, T], items: Sequence[Item]
) -> Sequence[T]:
    """An item that the database will not take must not fail the others."""
    try:
        return work(connection, items)
    except Exception as error:
        if len(items) == 1 or connection.invalidated or isinstance(error, _BulkExpected):
            raise
        raise SplitBatch from error


@contextmanager
def _refusing_outage() -> Iterator[None]:
    try:
        yield
    except (exc.OperationalError, exc.InterfaceError, exc.InternalError) as error:
        logs.warn("database_unavailable", cause=_cause(error))
        raise unavailable("database") from None


def _cause(error: exc.DBAPIError) -> str:
    return str(error.orig).partition("\n")[0]


def _locate(location: str | None) -> URL:
    location = location or str(
        Path(state_file(os.environ, "gateway", "gateway")).with_suffix(".db")
    )
    if "://" not in location:
        return _create_file(location)
    try:
        url = make_url(location)
    except (exc.ArgumentError, ValueError):
        raise UsageError(_SPELLING) from None
    if url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
        return _create_file(str(url.database))
    if url.drivername not in ("postgres", "postgresql", "postgresql+psycopg"):
        raise UsageError(_SPELLING)
    return url.set(drivername="postgresql+psycopg", query={**_TIMEOUTS, **url.query})


def _create_file(path: str) -> URL:
    """Creates the file, readable by its owner alone. SQLite gives its log the same mode."""
    path = os.path.abspath(path)
    if not os.path.exists(path):
        make_folder_for(path)
        Path(path).touch(0o600)
    return URL.create("sqlite", database=path)


def _sqlite(url: URL) -> Engine:
    engine = create_engine(url, hide_parameters=True, connect_args={"timeout": 30})

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, record: object) -> None:
        for setting in ("journal_mode = WAL", "foreign_keys = ON", "secure_delete = ON"):
            connection.execute(f"PRAGMA {setting}")
        connection.execute("PRAGMA synchronous = FULL")

    return engine


def _postgresql(url: URL) -> Engine:
    return create_engine(url, hide_parameters=True, pool_size=_CONNECTIONS)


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
