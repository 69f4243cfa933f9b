"""Faults of the wire that change what a reply means, or leave bytes that nobody asked for.

Each takes a sound message, and gives what is sent in its place.
"""

import gzip

from twincast.verify.mock.framing import Transmission, in_pieces, transmit

_SPARE = b'HTTP/1.1 200 OK\r\ncontent-length: 14\r\n\r\n{"spare":true}'
_LEFTOVERS = (b"\n", b"\r\n", b"\x00", b"0\r\n\r\n", b"HTTP/1.1 2", b"left over")
_STATUS_LINES = (
    *("HTTP/1.1 20", "HTTP/1.1 2000 OK", "HTTP/1.1 OK", "HTTP/1.1 099 Low", "HTTP/1.1 999 High"),
    *("HTTP/1.1 200", "HTTP/1.1  200 OK", "HTTP/1.1\t200\tOK", " HTTP/1.1 200 OK"),
    *("HTTP/2 200", "HTTP/2.0 200 OK", "HTTP/1.2 200 OK", "http/1.1 200 OK", "ICY 200 OK"),
    *("HTTP/1.1 101 Switching Protocols", "HTTP/1.1 200 \x00", "HTTP/1.1 200 좋아요", ""),
)
_FIELDS = (
    *("no colon", ": no name", "two words: a", "x-a : b", " leading: space", "이름: 값"),
    *("x-a: b\x00c", "x-a: b\rc", "x-a: \x7f", "x-a: \x0b", "x-a:", "x-long: " + "a" * 70_000),
    *("content-type: text/plain", "connection: upgrade", "connection: x, CLOSE", "upgrade: h2c"),
    *("keep-alive: timeout=0", "location: /again", "retry-after: 0", "content-encoding: "),
)
_LENGTHS = (
    *("+{}", "-{}", "0{}", "{}.0", "0x{:x}", "{} 1", "{},", "{}, 1", "", "{}\x0b", "９", "1" * 25),
    *("{}\r\ncontent-length: 1", "{0}\r\ncontent-length: 0{0}", "\r\n {}"),
)
_TRANSFER_CODINGS = (
    *("chunked, chunked", "chunked\r\ntransfer-encoding: chunked", "Chunked", ", chunked,"),
    *("identity", "identity, chunked", "chunked, identity", "gzip, chunked", "gzip", "", "chunk"),
    *("chunked; a=b", '"chunked"', "\r\n chunked"),
)
_CHUNKS = (
    *(b"%x\n%b\n0\n\n", b"%x\r\n%b0\r\n\r\n", b"%x\r\n%bxx0\r\n\r\n", b"%x\r%b\r\n0\r\n\r\n"),
    *(b"0x%x\r\n%b\r\n0\r\n\r\n", b"+%x\r\n%b\r\n0\r\n\r\n", b" %x\r\n%b\r\n0\r\n\r\n"),
    *(b"%x;\r\n%b\r\n0\r\n\r\n", b"%x x\r\n%b\r\n0\r\n\r\n", b"%x;a\x00\r\n%b\r\n0\r\n\r\n"),
    *(b"%032x\r\n%b\r\n0\r\n\r\n", b"%xffffffffffffffff\r\n%b\r\n0\r\n\r\n"),
    *(b"%x\r\n%b\r\n\r\n0\r\n\r\n", b"%x\r\n%b\r\n0\r\nno colon\r\n\r\n", b"%x\r\n%b\r\n0\r\n"),
)
_CONTENT_CODINGS = ("gzip", "deflate", "br", "zstd", "gzip, gzip", "identity, gzip", "gzip,", "x")


def _message(response, fields, body, status_line=None):
    first = f"HTTP/1.1 {response.status} X" if status_line is None else status_line
    named = [f"{name}: {value}" for name, value in response.headers.items()]
    return "\r\n".join([first, *fields, *named, "", ""]).encode() + body


def _length(body):
    return f"content-length: {len(body)}"


def _then_close(dice, message):
    """A reader may wait for more of a doubtful message, so the connection is closed after it."""
    return Transmission(in_pieces(message, dice) if dice.chance(0.3) else [message], "close")


def _cut(dice, response, shape):
    message = b"".join(transmit(response, shape).pieces)
    ends = (dice.randrange(1, len(message)), len(message) - dice.randint(1, 7))
    return Transmission([message[: dice.choice(ends)]], dice.choice(("close", "reset")))


def _with_more(response, more):
    """The rest is in the same write. Later, no client could tell it from the next reply."""
    return Transmission([b"".join(transmit(response).pieces) + more])


def _spare_reply(dice, response, shape):
    return _with_more(response, _SPARE)


def _leftover(dice, response, shape):
    return _with_more(response, dice.choice(_LEFTOVERS))


def _forbidden_body(dice, response, shape):
    status_line = dice.choice(("HTTP/1.1 204 No Content", "HTTP/1.1 304 Not Modified"))
    return Transmission([_message(response, [_length(response.body)], response.body, status_line)])


def _wrong_length(dice, response, shape):
    length = max(len(response.body) + dice.choice((-9, -1, 1, 100)), 0)
    message = _message(response, [f"content-length: {length}"], response.body)
    return Transmission([message], "close")


def _odd_length(dice, response, shape):
    field = "content-length: " + dice.choice(_LENGTHS).format(len(response.body))
    return _then_close(dice, _message(response, [field], response.body))


def _odd_transfer_coding(dice, response, shape):
    body = response.body
    fields = [f"transfer-encoding: {dice.choice(_TRANSFER_CODINGS)}"]
    fields += dice.choice(([], [], [_length(body)], ["content-length: 3"], ["content-length: x"]))
    body = dice.choice((body, b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body)))
    status_line = dice.choice((None, None, None, "HTTP/1.0 200 OK"))
    return _then_close(dice, _message(response, fields, body, status_line))


def _odd_chunks(dice, response, shape):
    body = dice.choice(_CHUNKS) % (len(response.body), response.body)
    return _then_close(dice, _message(response, ["transfer-encoding: chunked"], body))


def _odd_status_line(dice, response, shape):
    body = response.body
    return _then_close(dice, _message(response, [_length(body)], body, dice.choice(_STATUS_LINES)))


def _odd_field(dice, response, shape):
    fields = dice.sample([dice.choice(_FIELDS), _length(response.body)], 2)
    return _then_close(dice, _message(response, fields, response.body))


def _odd_content_coding(dice, response, shape):
    packed = gzip.compress(response.body, mtime=0)
    place = dice.randrange(len(packed))
    bodies = (
        *(response.body, packed, packed, packed[:place], packed[10:-8], b""),
        *(packed + b"\x00\x00", packed + b"left over", gzip.compress(packed, mtime=0)),
        packed[:place] + dice.randbytes(1) + packed[place + 1 :],
    )
    body = dice.choice(bodies)
    fields = [f"content-encoding: {dice.choice(('gzip', *_CONTENT_CODINGS))}", _length(body)]
    return _then_close(dice, _message(response, fields, body))


def _changed_byte(dice, response, shape):
    message = b"".join(transmit(response, shape).pieces)
    place = dice.randrange(dice.choice((min(len(message), 150), len(message))))
    stand_in = dice.choice((b"", b"\r", b"\n", b" ", b"\x00", b"9", dice.randbytes(1)))
    return _then_close(dice, message[:place] + stand_in + message[place + dice.randrange(2) :])


BREAKAGES = {
    "cut short": _cut,
    "a spare reply": _spare_reply,
    "bytes past the end": _leftover,
    "a body where none may be": _forbidden_body,
    "a wrong length": _wrong_length,
    "an odd length": _odd_length,
    "an odd transfer coding": _odd_transfer_coding,
    "odd chunks": _odd_chunks,
    "an odd status line": _odd_status_line,
    "an odd field": _odd_field,
    "an odd content coding": _odd_content_coding,
    "a changed byte": _changed_byte,
}
