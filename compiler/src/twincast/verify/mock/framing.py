"""Turns a response and its wire shape into bytes.

The rules are those of https://www.rfc-editor.org/rfc/rfc9112, with the forms that it lets a
recipient accept.
"""

from __future__ import annotations

import gzip
import itertools
import re
import zlib
from collections.abc import Iterable, Iterator
from http.client import responses as reason_phrases
from random import Random
from typing import Literal, NamedTuple, TypeAlias

from .responses import Response
from .shapes import CHUNKED, PLAIN, Shape, Trait

Ending: TypeAlias = Literal["keep", "close", "close at next request", "reset"]
Fields: TypeAlias = list[tuple[str, str]]

# Uneven sizes, so that cuts land inside field names and line ends.
_CHUNK_SIZES = (1, 2, 13, 61, 7, 509)
_LEAD_BYTE = re.compile(rb"[\xc2-\xf4]")
_INTERIM_REPLIES = (
    b"HTTP/1.1 100 Continue\r\n\r\n",
    b"HTTP/1.1 103 Early Hints\r\nlink: </a.css>; rel=preload\r\n\r\n",
)


class Transmission(NamedTuple):
    """What is written, with a pause between the pieces, and what then becomes of the connection."""

    pieces: list[bytes]
    ending: Ending = "keep"


def transmit(response: Response, shape: Shape = PLAIN) -> Transmission:
    random = Random(shape.seed)
    coding, body = _coded(response.body if response.has_body else b"", shape, random)
    framing, framed = _framed(response, body, shape, random)
    message = _head(response, [*coding, *framing], shape, random) + framed
    pieces = in_pieces(message, random) if shape.has(Trait.SPLIT) else [message]
    return Transmission(pieces, _ending(shape))


def truncated(response: Response) -> Transmission:
    """Half of the body, and then a close."""
    body = response.body if response.has_body else b""
    half = body[: len(body) // 2]
    # Even an empty body must fall short of its length.
    framing = ("content-length", str(max(len(body), 1)))
    if response.streamed and response.has_body:
        framing = ("transfer-encoding", "chunked")
        half = _chunked(half, Shape((Trait.NO_LAST_CHUNK,)), Random(0))
    return Transmission([_head(response, [framing], PLAIN, Random(0)) + half], "close")


def in_pieces(message: bytes, random: Random) -> list[bytes]:
    """Cuts a message early in its head, anywhere, and just before its end."""
    size = len(message)
    cuts = {random.randint(0, 60), random.randint(0, size), size - random.randint(1, 5)}
    borders = sorted({0, size, *(cut for cut in cuts if 0 < cut < size)})
    return [message[start:end] for start, end in itertools.pairwise(borders)]


def _coded(body: bytes, shape: Shape, random: Random) -> tuple[Fields, bytes]:
    level = random.choice((0, 1, 6))
    if shape.has(Trait.GZIP, Trait.GZIP_MEMBERS):
        cut = random.randint(0, len(body))
        members = [body] if shape.has(Trait.GZIP) else [body[:cut], body[cut:]]
        coding = random.choice(("gzip", "gzip", "GZIP", "x-gzip"))
        body = b"".join(gzip.compress(member, level, mtime=0) for member in members)
    elif shape.has(Trait.DEFLATE, Trait.RAW_DEFLATE):
        window = zlib.MAX_WBITS if shape.has(Trait.DEFLATE) else -zlib.MAX_WBITS
        coding, body = "deflate", zlib.compress(body, level, window)
    elif shape.has(Trait.IDENTITY):
        coding = "identity"
    else:
        return [], body
    return [("content-encoding", coding)], body


def _framed(response: Response, body: bytes, shape: Shape, random: Random) -> tuple[Fields, bytes]:
    length = ("content-length", str(len(body)))
    chunked = ("transfer-encoding", "chunked")
    if shape.has(Trait.UNTIL_CLOSE):
        return [], body
    if shape.has(Trait.LENGTH, Trait.HTTP_1_0):
        return [length], body
    if shape.has(Trait.LENGTH_TWICE):
        return [length, length], body
    if shape.has(Trait.LENGTH_LISTED):
        return [("content-length", f"{len(body)}, {len(body)}")], body
    if shape.has(Trait.CHUNKED_WITH_LENGTH):
        return [length, chunked], _chunked(body, shape, random)
    if shape.has(Trait.CHUNKED) or (response.streamed and response.has_body):
        return [chunked], _chunked(body, shape, random)
    return [length], body


def _chunked(body: bytes, shape: Shape, random: Random) -> bytes:
    sizes: Iterable[int] = _CHUNK_SIZES
    if shape.has(*CHUNKED):
        longest = 4 if shape.has(Trait.TINY_CHUNKS) else random.choice((50, 500, 5000))
        sizes = [random.randint(1, longest) for _ in range(7)]
    size_line = b"%06X" if shape.has(Trait.CHUNK_ZEROS) else b"%x"
    if shape.has(Trait.CHUNK_PADDING):
        size_line += b"  "
    if shape.has(Trait.CHUNK_EXTENSIONS):
        size_line += b';part;note="a; b"'
    size_line += b"\r\n"
    chunks = b"".join(size_line % len(chunk) + chunk + b"\r\n" for chunk in _chunks(body, sizes))
    if shape.has(Trait.NO_LAST_CHUNK):
        return chunks
    # A trailer is not a header, so this one must not change how the body is read.
    trailers = b"x-took: 1 ms\r\ncontent-type: image/png\r\n" if shape.has(Trait.TRAILERS) else b""
    return chunks + size_line % 0 + trailers + b"\r\n"


def _chunks(body: bytes, sizes: Iterable[int]) -> Iterator[bytes]:
    # A long body gets longer chunks, or sending it would take longer than running it.
    scale = 1 + len(body) // 20_000
    sizes = itertools.cycle(sizes)
    start = 0
    while start < len(body):
        end = start + next(sizes) * scale
        # Chance alone would rarely cut a character in two.
        if scale == 1 and (lead := _LEAD_BYTE.search(body, start, end)):
            end = lead.end()
        yield body[start:end]
        start = end


def _head(response: Response, framing: Fields, shape: Shape, random: Random) -> bytes:
    fields = [field for field in framing if field[0] not in response.headers]
    fields += response.headers.items()
    if shape.has(Trait.CLOSE_ANNOUNCED):
        fields.append(("connection", "close"))
    if shape.has(Trait.LONG_HEAD):
        fields += [(f"x-filler-{number}", "é=" * 40) for number in range(40)]
    if shape.has(Trait.UPPER_CASE):
        fields = [(name.upper() if name.isascii() else name, value) for name, value in fields]
    version = "1.0" if shape.has(Trait.HTTP_1_0) else "1.1"
    reason = "" if shape.has(Trait.NO_REASON) else reason_phrases.get(response.status, "")
    field_line = "{}:\t {} \t" if shape.has(Trait.PADDED_VALUES) else "{}: {}"
    lines = [
        *([""] if shape.has(Trait.BLANK_LINE_FIRST) else []),
        f"HTTP/{version} {response.status} {reason}",
        *(["x-folded: one", "\ttwo"] if shape.has(Trait.FOLDED_FIELD) else []),
        *(field_line.format(name, value) for name, value in fields),
        "",
    ]
    line_end = "\n" if shape.has(Trait.BARE_LF) else "\r\n"
    interim = random.choice(_INTERIM_REPLIES) if shape.has(Trait.INTERIM) else b""
    return interim + "".join(line + line_end for line in lines).encode()


def _ending(shape: Shape) -> Ending:
    if shape.has(Trait.UNTIL_CLOSE, Trait.HTTP_1_0, Trait.CLOSE_ANNOUNCED, Trait.CLOSE_UNANNOUNCED):
        return "close"
    return "close at next request" if shape.has(Trait.CLOSE_AT_NEXT_REQUEST) else "keep"
