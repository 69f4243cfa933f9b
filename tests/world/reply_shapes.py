"""The shapes that a reply can have, each with what both engines must make of it.

Those that can be written as text are in `shared-fixtures/wire`. The others are made here.
"""

import gzip
import json
import random
import zlib
from pathlib import Path
from typing import NamedTuple

from support.exchanges import LIMIT, SECRET, fault, ok, response, stream

FIXTURE = Path(__file__).parents[2] / "shared-fixtures" / "wire" / "replies.json"
OK = b"HTTP/1.1 200 OK\r\n"
PACKED = gzip.compress(b"ok", mtime=0)
TOO_LARGE = fault("too_large", bytes=LIMIT)
DAMAGED = fault("undecodable", cause="compression")
UNKNOWN_CODING = fault("undecodable", cause="coding")


class Shape(NamedTuple):
    reply: bytes
    expect: dict
    then: str = "stay"
    method: str = "GET"


def chunk(data):
    return b"%x\r\n%b\r\n" % (len(data), data)


def coded(body, coding, expect):
    return Shape(response(body, content_encoding=coding), expect)


def in_charset(text, codec, label):
    reply = response(text.encode(codec), content_type=f"a/b; charset={label}")
    return Shape(reply, ok(text, media_type="a/b"))


def with_head_of(size):
    return response(x="a" * (size - len(response(b"", x=""))))


def raw_deflate(data):
    return zlib.compress(data, wbits=-zlib.MAX_WBITS)


WITH_FIELDS = PACKED[:3] + b"\x1e" + PACKED[4:10] + b"\x02\0xyname\0comment\0\0\0" + PACKED[10:]
NUMBERS = str(list(range(12_000)))
MADE = {
    "gzip": coded(PACKED, "GZIP", ok()),
    "gzip of many steps": coded(gzip.compress(NUMBERS.encode()), "x-gzip", ok(NUMBERS)),
    "gzip with a name and other fields": coded(WITH_FIELDS, "gzip", ok()),
    "gzip members": coded(PACKED * 2 + bytes(4), "gzip", ok("okok")),
    "text after gzip": coded(PACKED + b"plain text", "gzip", ok()),
    "empty gzip": coded(b"", "gzip", ok("")),
    "deflate": coded(zlib.compress(b"ok"), "deflate", ok()),
    "text after deflate": coded(zlib.compress(b"ok") + b"\r\n", "deflate", ok()),
    "raw deflate": coded(raw_deflate(b"ok"), "deflate", ok()),
    "text after raw deflate": coded(raw_deflate(b"ok") + b"\r\n", "deflate", ok()),
    "identity": coded(b"ok", "identity", ok()),
    "stacked codings": coded(zlib.compress(PACKED), "gzip, identity,deflate", ok()),
    "codings in two headers": coded(gzip.compress(PACKED), "gzip\r\ncontent-encoding: gzip", ok()),
    "gzip as a transfer coding": Shape(
        OK + b"transfer-encoding: gzip, chunked\r\n\r\n" + chunk(PACKED) + chunk(b""), ok()
    ),
    "short gzip": coded(PACKED[:-5], "gzip", DAMAGED),
    "short deflate": coded(zlib.compress(b"ok")[:-1], "deflate", DAMAGED),
    "short raw deflate": coded(raw_deflate(NUMBERS.encode())[:-9], "deflate", DAMAGED),
    "a short second member": coded(PACKED + PACKED[:12], "gzip", DAMAGED),
    "a wrong checksum": coded(PACKED[:-8] + bytes(4) + PACKED[-4:], "gzip", DAMAGED),
    "not gzip": coded(b"plain text", "gzip", DAMAGED),
    "brotli": coded(b"ok", "br", UNKNOWN_CODING),
    "five codings": coded(PACKED, "gzip," * 5, UNKNOWN_CODING),
    "a close inside gzip": Shape(
        coded(PACKED, "gzip", {}).reply[:-5], fault("connection_lost"), "close"
    ),
    "at the limit": Shape(response(b"a" * LIMIT), ok("a" * LIMIT)),
    "past the limit": Shape(response(b"a" * (LIMIT + 1)), TOO_LARGE),
    "a bomb that never ends": Shape(
        OK + b"content-encoding: gzip\r\n\r\n" + gzip.compress(bytes(10_000_000))[:-100], TOO_LARGE
    ),
    "a bomb under another coding": coded(
        gzip.compress(PACKED + bytes(LIMIT)), "gzip,gzip", TOO_LARGE
    ),
    "the longest head": Shape(with_head_of(102_400), ok()),
    "a longer head": Shape(with_head_of(102_401), fault("connection_lost", cause="long_head")),
    "endless interim replies": Shape(
        b"HTTP/1.1 102 Wait\r\n\r\n" * 5000, fault("connection_lost", cause="long_head")
    ),
    "EUC-KR": in_charset("똠방각하", "cp949", "euc-kr"),
    "GBK": in_charset("订单镕", "gbk", "GBK"),
    "GB2312": in_charset("订单", "gb2312", "gb2312"),
    "GB18030": in_charset("订单🙂", "gb18030", "GB18030"),
    "Big5": in_charset("訂單碁€", "cp950", "Big5"),
    "EUC-JP": in_charset("注文ｱ丂", "euc_jp", "EUC-JP"),
    "ISO-2022-JP": in_charset("a注文¥", "iso2022_jp", "ISO-2022-JP"),
    "Arabic": in_charset("طلب", "cp1256", "windows-1256"),
    "Thai": in_charset("สั่ง", "tis-620", "TIS-620"),
    "UTF-16 with a mark": in_charset("주문🙂", "utf-16", "UTF-16"),
    "UTF-16 with no mark": in_charset("주문🙂", "utf-16-le", "UTF-16"),
    "UTF-16BE": in_charset("주문🙂", "utf-16-be", '"utf-16be"'),
    "an unknown charset": Shape(
        response(content_type="a/b; charset=UTF-7"),
        fault("undecodable", cause="charset", charset="utf-7"),
    ),
    "a secret as the charset": Shape(
        response(content_type=f"a/b; charset={SECRET}"),
        fault("undecodable", cause="charset", charset="[secret]"),
    ),
    "an echoed token": Shape(response(f"bad {SECRET}".encode(), 401), ok("bad [secret]", 401)),
}
SHAPES = MADE | {
    case.pop("name"): Shape(**case | {"reply": case["reply"].encode("latin-1")})
    for case in json.loads(FIXTURE.read_text("utf-8"))["cases"]
}

EVENTS = OK + b"content-type: text/event-stream\r\ntransfer-encoding: chunked\r\n"
CHAT = stream({"content": "한"}).partition(b"\r\n\r\n")[2]


def flushed_gzip(data):
    packer = zlib.compressobj(wbits=16 + zlib.MAX_WBITS)
    return packer.compress(data) + packer.flush(zlib.Z_SYNC_FLUSH)


def coded_events(coding, body):
    return EVENTS + f"content-encoding: {coding}\r\n\r\n".encode() + chunk(body)


# No deflate block starts with this byte.
BAD_BLOCK = b"\x07"
LONG_COMMENT = b": " + random.Random(0).randbytes(20_000).hex().encode() + b"\n\n"
DAMAGED_STREAMS = {
    "before the last event": coded_events("gzip", flushed_gzip(CHAT[:-4]) + BAD_BLOCK),
    "at the start": coded_events("gzip", flushed_gzip(b"") + BAD_BLOCK + CHAT),
}
UNFINISHED_STREAMS = {
    "plain": EVENTS + b"\r\n" + chunk(CHAT),
    "no empty line": EVENTS + b"\r\n" + chunk(CHAT[:-1]),
    "CRLF": EVENTS + b"\r\n" + chunk(CHAT.replace(b"\n", b"\r\n")),
    "rubbish after it": EVENTS + b"\r\n" + chunk(CHAT + b"data: {\n\n") + b"rubbish\r\n",
    "gzip": coded_events("gzip", flushed_gzip(CHAT)),
    "damage after it": coded_events("gzip", flushed_gzip(CHAT) + BAD_BLOCK),
    "damage many steps in": coded_events("gzip", flushed_gzip(LONG_COMMENT + CHAT) + BAD_BLOCK),
    "a wrong checksum after it": coded_events("deflate", zlib.compress(CHAT)[:-4] + bytes(4)),
}
