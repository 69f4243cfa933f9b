"""What a process does at intervals. Any number of replicas may do it at once."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from .. import logs
from ..refusal import Refusal
from ..settings import Settings
from ..store import content, conversations, exchanges, records, transitions
from ..store.database import Database, empty_log
from .dispatch import Dispatcher
from .executor import report

_DAY = 86_400
_SECONDS_TO_STOP = 30
_DISPATCHES = 100


async def every(seconds: float, action: Callable[[], Awaitable[object]]) -> None:
    while True:
        await asyncio.sleep(seconds)
        try:
            await action()
        except Refusal:
            # The cause has been logged, and need not be ten times a second.
            await asyncio.sleep(1)
        except Exception:
            logs.exception("upkeep_failed")


async def dispatch_overdue(database: Database, dispatcher: Dispatcher, seconds: float) -> None:
    """Dispatches the runs that have been queued for more than `seconds`.

    A process can die, or Temporal be away, between a run's acceptance and its dispatch.
    """
    overdue = await database.read(records.queued_before, time.time() - seconds, _DISPATCHES)
    await asyncio.gather(*map(dispatcher.dispatch, overdue))


async def sweep(database: Database, settings: Settings) -> None:
    """Ends the runs that have waited too long, and erases what is past its retention."""
    now, retention = time.time(), settings.retention
    paused_before = now - retention.paused_days * _DAY
    for run in await database.call(
        transitions.abort_overdue, paused_before, now - _SECONDS_TO_STOP
    ):
        report(run)
    # Durable calls are kept off the event loop, and any of these may have much to erase.
    await database.call_durably(content.erase_expired)
    for forget_before in (conversations.forget_before, exchanges.forget_before):
        await database.call_durably(forget_before, now - retention.conversation_days * _DAY)
    if retention.record_days is not None:
        await database.call_durably(transitions.forget_before, now - retention.record_days * _DAY)
    await database.call_durably(empty_log)
