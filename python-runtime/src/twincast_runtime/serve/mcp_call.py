"""One call of `run_workflow`, from its arguments to its result as MCP spells it.

Nothing here knows an SDK or a transport, so any server that knows its caller can use it.
"""

from __future__ import annotations

import asyncio
import itertools
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any, TypeAlias

from ..errors import UsageError
from ..pipeline import Pipeline
from ..values.json import Json, stringify_big_integers
from .caller import Caller
from .mcp_listing import MAX_SAFE_INTEGER
from .outcome import result_text
from .request import read_request

Report: TypeAlias = Callable[[int, str], Awaitable[None]]
"""Sends a progress notification: a count that only grows, and a message."""

# Half of the ten seconds promised, so that a busy process still keeps the promise.
_HEARTBEAT_SECONDS = 5

_BIG_INTEGER = (
    "The input holds a big integer (beyond 2^53 - 1), which MCP cannot carry exactly. "
    "Send it as a string, or use the package's command or API."
)


async def call_tool(
    pipeline: Pipeline[Any, Any],
    arguments: Json,
    caller: Caller,
    report: Report,
    cancel: asyncio.Event,
) -> dict[str, Any]:
    progress = _Progress(report)
    try:
        request = read_request(arguments, ["session"])
        if _holds_unsafe_number(request.input):
            raise UsageError(_BIG_INTEGER)
        result = await pipeline.arun(
            request.input,
            session=request.session,
            caller=caller.name,
            env=caller.env,
            on_event=progress.note,
            cancel=cancel,
        )
    except UsageError as error:
        return {"content": [{"type": "text", "text": str(error)}], "isError": True}
    finally:
        await progress.finish()
    return {
        "content": [{"type": "text", "text": result_text(result, pipeline.spec["output_kind"])}],
        "structuredContent": stringify_big_integers(result),
        "isError": result["stop_reason"] != "completed",
    }


def _holds_unsafe_number(value: Json) -> bool:
    """Size alone decides: the Node SDK has already rounded, so it cannot tell 1e20 from digits."""
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, int | float) and abs(item) > MAX_SAFE_INTEGER:
            return True
        if isinstance(item, dict | list):
            pending.extend(item.values() if isinstance(item, dict) else item)
    return False


class _Progress:
    """Reports each event in order, and repeats the last message while nothing happens."""

    def __init__(self, report: Report) -> None:
        self._messages: asyncio.Queue[str | None] = asyncio.Queue()
        self._sending = asyncio.create_task(self._send(report))

    def note(self, event: Mapping[str, Any]) -> None:
        if event["type"] != "text":
            self._messages.put_nowait(_describe(event))

    async def finish(self) -> None:
        """A client that has gone cannot be told, which is no fault of the run."""
        self._messages.put_nowait(None)
        await asyncio.gather(self._sending, return_exceptions=True)

    async def _send(self, report: Report) -> None:
        message: str | None = "running"
        for count in itertools.count(1):
            with suppress(TimeoutError):
                async with asyncio.timeout(_HEARTBEAT_SECONDS):
                    message = await self._messages.get()
            if message is None:
                return
            await report(count, message)


def _describe(event: Mapping[str, Any]) -> str:
    match event["type"]:
        case "stage":
            return f"stage {event['stage']}"
        case "tool_call":
            return f"calling {event['name']}"
        case "tool_result":
            return f"{event['name']}: {event['status']}"
        case _:
            return str(event["type"])
