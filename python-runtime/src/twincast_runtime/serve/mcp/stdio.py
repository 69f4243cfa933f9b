"""The `mcp` subcommand over stdio. It ends, with its runs, when input ends or on a signal."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from typing import Any, cast

import anyio
import mcp_types as types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from ...pipeline import Pipeline
from ..base.caller import process_caller
from ..base.console import print_error
from ..base.reading import STDIN, mcp_message, read_lines, text_limit
from ..base.status import COMPLETED
from .server import build_server

_MESSAGE_BYTES = 64 * 1024 * 1024


async def serve_stdio(pipeline: Pipeline[Any, Any], stop: asyncio.Event) -> int:
    server = build_server(pipeline, process_caller(pipeline.spec))
    limit = max(_MESSAGE_BYTES, text_limit(pipeline.spec))
    # The SDK only iterates over its input. Its own reader blocks in a thread that nothing can stop.
    stdin = cast("anyio.AsyncFile[str]", _read_messages(limit, stop))
    forward, forwarded = anyio.create_memory_object_stream[SessionMessage | Exception]()
    try:
        async with stdio_server(stdin) as (incoming, outgoing), anyio.create_task_group() as tasks:
            options = server.create_initialization_options()
            tasks.start_soon(server.run, forwarded, outgoing, options)
            async with incoming, forward:
                async for message in incoming:
                    if isinstance(message, SessionMessage) and _is_probe(message):
                        await outgoing.send(await _answer_probe(server, message))
                    else:
                        await forward.send(message)
    except* (BrokenPipeError, anyio.BrokenResourceError):
        pass  # The client has gone, which is how a server ends.
    return COMPLETED


async def _read_messages(limit: int, stop: asyncio.Event) -> AsyncIterator[str]:
    async for line in read_lines(STDIN, limit, stop):
        if len(line) > limit:
            print_error(f"A message is larger than {limit} bytes, so the server stops.")
            return
        yield mcp_message(line)


def _is_probe(message: SessionMessage) -> bool:
    request = message.message
    return isinstance(request, types.JSONRPCRequest) and request.method == "server/discover"


async def _answer_probe(server: Server[Any], probe: SessionMessage) -> SessionMessage:
    """Answers `server/discover` on a connection of its own.

    This SDK lets a connection's first request fix its era, and would refuse the `initialize` that
    some hosts send after probing.
    """
    ask, asked = anyio.create_memory_object_stream[SessionMessage | Exception](1)
    answer, answered = anyio.create_memory_object_stream[SessionMessage](1)
    serving = asyncio.create_task(server.run(asked, answer, server.create_initialization_options()))
    with answered:
        with ask:
            await ask.send(probe)
            reply = await answered.receive()
        await serving
    return reply
