"""Undoes gzip and deflate as the bytes arrive, in steps that leave the event loop free.

The two languages' libraries differ on what may follow a gzip member, so each engine reads the
format itself, and leaves only the deflate data to zlib: https://www.rfc-editor.org/rfc/rfc1952.
"""

from __future__ import annotations

import asyncio
import zlib
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from ...debug import log
from ..failure import Failure

_CODINGS = ("gzip", "x-gzip", "deflate")
# One step gives at most about a thousand times as much.
_STEP_BYTES = 8192
_GZIP_START = b"\x1f\x8b\x08"
_HEADER_CHECK, _EXTRA, _NAME, _COMMENT = 2, 4, 8, 16


class _Input:
    """Bytes that can be looked at before they are used."""

    def __init__(self, pieces: AsyncIterator[bytes]) -> None:
        self._pieces = pieces
        self._unread = bytearray()

    async def peek(self, least: int, most: int) -> bytes:
        """The next bytes. They are fewer than `least` only at the end."""
        while len(self._unread) < least and (piece := await anext(self._pieces, None)) is not None:
            self._unread += piece
        return bytes(self._unread[:most])

    def skip(self, size: int) -> None:
        del self._unread[:size]

    async def take(self, size: int) -> bytes:
        taken = await self.peek(size, size)
        if len(taken) < size:
            raise _damaged()
        self.skip(size)
        return taken


async def decompress(pieces: AsyncIterator[bytes], coding: str) -> AsyncIterator[bytes]:
    """Undoes one coding. An empty body needs none, and what follows the data is passed over."""
    source = _Input(pieces)
    start = await source.peek(2, 2)
    if not start:
        return
    if coding not in _CODINGS:
        log(f"the content coding {coding} is not supported")
        raise Failure("undecodable", cause="coding")
    unpacked = _inflate(source, _is_wrapped(start)) if coding == "deflate" else _gunzip(source)
    async for piece in unpacked:
        yield piece
    while rest := await source.peek(1, _STEP_BYTES):
        source.skip(len(rest))


def _is_wrapped(start: bytes) -> bool:
    """Whether zlib's header is there, which some servers omit: RFC 9110, section 8.4.1.2."""
    return start[0] & 0x8F == 0x08 and int.from_bytes(start) % 31 == 0


async def _gunzip(source: _Input) -> AsyncIterator[bytes]:
    while True:
        await _skip_header(source)
        checksum = size = 0
        async for piece in _inflate(source, False):
            checksum, size = zlib.crc32(piece, checksum), size + len(piece)
            yield piece
        if await source.take(8) != checksum.to_bytes(4, "little") + size.to_bytes(4, "little"):
            raise _damaged()
        if await source.peek(3, 3) != _GZIP_START:
            return


async def _skip_header(source: _Input) -> None:
    header = await source.take(10)
    if not header.startswith(_GZIP_START):
        raise _damaged()
    flags = header[3]
    if flags & _EXTRA:
        await source.take(int.from_bytes(await source.take(2), "little"))
    for flag in (_NAME, _COMMENT):
        if flags & flag:
            await _skip_text(source)
    if flags & _HEADER_CHECK:
        await source.take(2)


async def _skip_text(source: _Input) -> None:
    while text := await source.peek(1, _STEP_BYTES):
        if 0 in text:
            return source.skip(text.index(0) + 1)
        source.skip(len(text))
    raise _damaged()


async def _inflate(source: _Input, is_wrapped: bool) -> AsyncIterator[bytes]:
    inflater = zlib.decompressobj(zlib.MAX_WBITS if is_wrapped else -zlib.MAX_WBITS)
    while not inflater.eof:
        step = await source.peek(1, _STEP_BYTES)
        if not step:
            raise _damaged()
        before = inflater.copy()
        try:
            piece = inflater.decompress(step)
        except zlib.error:
            yield _before_damage(before.decompress, step)
            raise _damaged() from None
        source.skip(len(step) - len(inflater.unused_data))
        yield piece
        await asyncio.sleep(0)


def _before_damage(inflate: Callable[[bytes], bytes], step: bytes) -> bytes:
    """What a step holds before its first bad byte.

    zlib drops all of a step that fails. So a stream's events would depend on how its bytes arrived.
    """
    sound = bytearray()
    with suppress(zlib.error):
        for at in range(len(step)):
            sound += inflate(step[at : at + 1])
    return bytes(sound)


def _damaged() -> Failure:
    return Failure("undecodable", cause="compression")
