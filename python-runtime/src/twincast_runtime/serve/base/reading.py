"""Reading a file or standard input in bounded memory, in a way that a stop can interrupt."""

from __future__ import annotations

import asyncio
import os
import re
from collections.abc import AsyncGenerator, AsyncIterator
from functools import partial
from typing import Any

from ...errors import UsageError
from ...spec import Spec
from ...values.json import MAX_DEPTH, JsonError, canonical, parse
from ...world.threads import in_own_thread
from .console import cause_of

STDIN = "-"

_CHUNK_BYTES = 65536
# Less than the MCP SDK can read, and more than a message needs for the deepest input.
_MESSAGE_DEPTH = 2 * MAX_DEPTH
_STRING_OR_BRACKET = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?|([\[{])|([\]}])', re.DOTALL)


def text_limit(spec: Spec) -> int:
    """The most bytes to read for one input and its files.

    Escapes make JSON up to six times as long as its value. The pipeline has the exact limit.
    """
    # Base64 takes four characters for three bytes, and may have line breaks.
    for_files = spec["files"]["total_bytes"] * 3 // 2 if "files" in spec else 0
    return 8 * spec["bounds"]["input_bytes"] + for_files


def decode(data: bytes) -> str | None:
    """Reads UTF-8 and drops a byte order mark. None for any other bytes."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return None


def mcp_message(data: bytes) -> str:
    """Repairs lone surrogates and deep nesting, for which only Python's SDK rejects a message.

    A pruned input is still too deep for a run, which refuses it by name.
    """
    text = data.decode("utf-8-sig", errors="replace")
    try:
        return canonical(parse(_pruned(text), _MESSAGE_DEPTH))
    except JsonError:
        return text


def _pruned(text: str) -> str:
    """Empties the lists and objects that are `_MESSAGE_DEPTH` deep."""
    if text.count("[") + text.count("{") <= _MESSAGE_DEPTH:
        return text
    kept = []
    depth = start = 0
    for token in _STRING_OR_BRACKET.finditer(text):
        if token[1]:
            depth += 1
            if depth == _MESSAGE_DEPTH:
                kept.append(text[start : token.end()])
                start = len(text)
        elif token[2]:
            if depth == _MESSAGE_DEPTH:
                start = token.start()
            depth -= 1
    return "".join(kept) + text[start:]


async def read_chunks(source: str, stop: asyncio.Event) -> AsyncIterator[bytes]:
    stopped: asyncio.Future[Any] = asyncio.ensure_future(stop.wait())
    try:
        with open(0 if source == STDIN else source, "rb", 0, closefd=source != STDIN) as file:
            read = partial(os.read, file.fileno(), _CHUNK_BYTES)
            while True:
                # A read from an idle pipe must not hold up the exit.
                chunk = in_own_thread(read, daemon=True)
                await asyncio.wait([chunk, stopped], return_when=asyncio.FIRST_COMPLETED)
                if stop.is_set() or not chunk.result():
                    chunk.cancel()
                    return
                yield chunk.result()
    except OSError as error:
        name = "standard input" if source == STDIN else source
        raise UsageError(f"Cannot read {name}: {cause_of(error)}.") from None
    finally:
        stopped.cancel()


async def read_lines(source: str, limit: int, stop: asyncio.Event) -> AsyncGenerator[bytes, None]:
    """Yields each line. One longer than `limit` is cut to `limit + 1` bytes, which marks it."""
    line = bytearray()
    async for chunk in read_chunks(source, stop):
        for index, piece in enumerate(chunk.split(b"\n")):
            if index > 0:
                if stop.is_set():
                    return
                yield bytes(line)
                line.clear()
            line += piece[: limit + 1 - len(line)]
    if line and not stop.is_set():
        yield bytes(line)
