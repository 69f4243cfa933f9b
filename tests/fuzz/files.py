"""Random files, as an application gives them and as services and functions return them."""

from base64 import b64encode
from urllib.parse import quote

from .dice import SECRET

_BINARY = (
    ("png", "image/png", b"\x89PNG\r\n\x1a\n"),
    ("jpg", "image/jpeg", b"\xff\xd8\xff\xe0"),
    ("gif", "image/gif", b"GIF89a\x80"),
    ("webp", "image/webp", b"RIFF\n\x00\xff\rWEBP"),
    ("pdf", "application/pdf", b"%PDF-1.7\n\xe2"),
    ("zip", "application/zip", b"PK\x03\x04\xff"),
)
_TEXTUAL = (
    ("txt", "text/plain"),
    ("csv", "text/csv"),
    ("json", "application/json"),
    ("svg", "image/svg+xml"),
)
TYPES = tuple(kind[1] for kind in (*_BINARY, *_TEXTUAL))
_ODD_TYPES = (
    *("", "", "application/octet-stream", "application/vnd.ms-excel", "IMAGE/PNG", "image/jpg"),
    *(" text/csv ; charset=euc-kr", "text", "a/b/c", "te\u212at/plain", "text/plain\n", "x/y+json"),
)
_ODD_NAMES = (
    *("", ".", "..", "a/", "C:\\My Files\\a.PNG", "../../a.md", "png", "a.tar.gz", "a.\u0130CS"),
    *("a.constructor", "__proto__", 'a"; b="c\r\n.txt', "\ud83d.txt", "😀" * 300 + ".txt"),
)
_DISPOSITIONS = (
    "attachment; filename*=UTF-8''{}",
    "attachment; filename=\"a b.png\"; filename*=utf-8'ko'{}",
    'inline; filename="{}"',
    "attachment; FILENAME = {} ; size=1",
    "attachment; filename*=UTF-8''%ff%E2%82{}%",
    'attachment; filename=""',
)


def file(dice):
    """`{name, media_type, data}`. Bytes often recur, so that a run meets one file twice."""
    if dice.chance(0.55):
        extension, media_type, start = _BINARY[0] if dice.chance(0.4) else dice.choice(_BINARY)
        rest = bytes(range(200, 230)) if dice.chance(0.6) else dice.randbytes(dice.randint(30, 33))
        data = start + rest + (SECRET.encode() if dice.chance(0.04) else b"")
    else:
        extension, media_type = dice.choice(_TEXTUAL)
        data = _text(dice)
    name = f"{dice.text() if dice.chance(0.5) else 'a'}.{extension}"
    return {
        "name": dice.choice(_ODD_NAMES) if dice.chance(0.15) else name,
        "media_type": dice.choice((*_ODD_TYPES, *TYPES)) if dice.chance(0.15) else media_type,
        "data": b"" if dice.chance(0.01) else data,
    }


def _text(dice):
    lines = [dice.text() for _ in range(dice.randint(1, 3))]
    mark = dice.choice(("", "", "\ufeff", "\ufeff\ufeff"))
    text = mark + dice.choice(("\n", "\r\n", "\r")).join(lines)
    if dice.chance(0.93):
        return text.replace("\x00", "").encode()
    odd = (text.encode(charset, "replace") for charset in ("utf-16", "utf-16le", "euc-kr"))
    return dice.choice((*odd, text.encode() + b"\xed\xa0\x80", text.encode()[:-1]))


def given_files(dice):
    files = [file(dice) for _ in range(dice.choice((0, *[1] * 8, *[2] * 5, 3)))]
    if files and dice.chance(0.25):
        files.append(files[0] | dice.some(0.4, name="copy", media_type="image/gif"))
    return files


def download(dice):
    """The headers and the body of a reply that is a file."""
    sent = file(dice)
    disposition = dice.choice(_DISPOSITIONS).format(quote(sent["name"], errors="replace"))
    headers = {"content-type": quote(sent["media_type"].strip(), safe="/+;= ")}
    return headers | dice.some(0.8, **{"content-disposition": disposition}), sent["data"]


def mcp_block(dice):
    sent = file(dice)
    data = b64encode(sent["data"]).decode()
    data = dice.splinter(data) if dice.chance(0.15) else data
    resource = {"uri": f"file:///{sent['name']}", "mimeType": sent["media_type"], "blob": data}
    image = {"type": dice.choice(("image", "audio")), "mimeType": sent["media_type"], "data": data}
    return dice.choice((image, {"type": "resource", "resource": resource}))
