"""One run as lines of JSON: what was asked, each event from the start, and how it stands.

Following erases nothing. The answer may be another client's, or may never reach the page.
"""

from __future__ import annotations

import asyncio
import json
from collections.abc import AsyncIterator

from twincast_runtime.spec import Spec

from ..access.caller import Caller
from ..access.holdings import Hold
from ..outcome import Outcome, RunEvent
from ..refusal import Refusal
from ..runs.service import RunService
from ..store.exchanges import Exchange
from ..store.records import Run
from . import explaining, views

# Under a proxy's usual timeout. The page then asks again, and its token is checked again.
_FOLLOW_SECONDS = 25


async def follow(service: RunService, caller: Caller, run: Run, hold: Hold) -> AsyncIterator[bytes]:
    """Raises any `Refusal` that is known now, before the first line.

    After a later one the lines just end. The page asks again, and is then told the cause.
    """
    spec = (await service.workflow(caller, run.workflow, run.version)).spec
    exchange = await service.conversations.exchange(run)
    outcome = _outcome_of(run, exchange)
    asked = exchange.question if exchange else "null"
    hold.take_answer(run.id, len(asked) + (outcome.size if outcome else 0))
    compute = service.runners.compute

    async def lines() -> AsyncIterator[bytes]:
        events: asyncio.Queue[RunEvent | None] = asyncio.Queue()
        waiting = asyncio.create_task(service.wait(run, _FOLLOW_SECONDS, events.put_nowait))
        waiting.add_done_callback(lambda _: events.put_nowait(None))
        try:
            yield await compute(
                run.caller, len(asked), views.first_line, views.position(run), asked
            )
            while not (waiting.done() and events.empty()):
                taken = [await events.get(), *(events.get_nowait() for _ in range(events.qsize()))]
                batch = [explaining.explained(spec, each) for each in taken if each is not None]
                yield await compute(run.caller, len(json.dumps(batch)), views.event_lines, batch)
            yield await last_line(waiting.result())
        except Refusal:
            return
        finally:
            waiting.cancel()

    async def last_line(latest: Run) -> bytes:
        ending = outcome
        if not run.is_settled:
            is_collected = latest.state == "finished" and latest.outcome is None
            kept = await service.conversations.exchange(latest) if is_collected else None
            ending = _outcome_of(latest, kept)
            hold.take_answer(run.id, ending.size if ending else 0)
        size = ending.size if ending else 0
        line = await compute(run.caller, size, views.run_line, _record(spec, latest), ending)
        hold.add(len(line))
        return line

    return lines()


def _outcome_of(run: Run, exchange: Exchange | None) -> Outcome | None:
    return run.outcome or (exchange.answer if exchange and run.state == "finished" else None)


def _record(spec: Spec, run: Run) -> dict[str, object]:
    record = views.record(run)
    return record | explaining.writes_in(spec, record.get("tools_used", []))
