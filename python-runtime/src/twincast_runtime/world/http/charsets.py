"""Turns a body into text, by the charset that its reply declares. Nothing is guessed."""

from __future__ import annotations

import re

from ...debug import log
from ..failure import Failure

_CHARSET = re.compile(r""";[ \t]*charset[ \t]*=[ \t]*["']?([^"'; \t]+)""")
# Each charset with its other labels. Only a label's letters and digits count.
_LABELS = {
    "utf-8": "usascii ascii ansix341968 utf8mb4 utf8sig",
    "latin1": "iso88591 iso885911987 l1",
    "utf-16": "ucs2 unicode",
    "utf-16le": "",
    "utf-16be": "",
    "euc-kr": "cp949 ms949 windows949 xwindows949 uhc ksc56011987 ksc5601",
    "shift_jis": "sjis xsjis windows31j cp932 ms932 mskanji",
    "euc-jp": "xeucjp",
    "iso-2022-jp": "",
    "gb18030": "gbk xgbk gb2312 gb231280 euccn cp936 ms936 windows936",
    "big5": "big5hkscs cnbig5 xxbig5 cp950 ms950 windows950",
    "windows-874": "cp874 tis620",
    "koi8-r": "",
    "koi8-u": "",
    "ibm866": "cp866",
    "macintosh": "macroman xmacroman",
    **{f"windows-{page}": f"cp{page}" for page in range(1250, 1259)},
    **{f"iso-8859-{part}": "" for part in range(2, 17) if part != 12},
    "iso-8859-2": "latin2 l2",
    "iso-8859-8": "iso88598i",
    "iso-8859-9": "latin5 l5",
    "iso-8859-15": "latin9 l9",
}
_PUNCTUATION = re.compile(r"[^a-z0-9]")
_NAMES = {
    _PUNCTUATION.sub("", label): name
    for name, labels in _LABELS.items()
    for label in [name, *labels.split()]
}
# For an unassigned byte, one engine's decoder fails where the other's gives one of these.
_UNASSIGNED = re.compile(r"[\x80-\x9f\uf8f0-\uf8f3]")


def charset(content_type: str) -> str:
    match = _CHARSET.search(content_type.lower())
    return match[1] if match else "utf-8"


async def decode(body: bytes, label: str) -> str:
    """Bad bytes become U+FFFD in UTF-8. In any other charset they fail the call."""
    name = _NAMES.get(_PUNCTUATION.sub("", label))
    if name == "utf-8" or not body:
        return body.decode("utf-8-sig", errors="replace")
    if name == "latin1":
        return body.decode("latin-1")
    if name is None:
        log(f"the charset {label} is not supported")
        raise Failure("undecodable", cause="charset", charset=label)
    try:
        if name.startswith("utf-16"):
            return _decode_utf16(body, name)
        from .legacy_charsets import decode_legacy

        text = await decode_legacy(body, name)
        if not _UNASSIGNED.search(text):
            return text
    except UnicodeError:
        pass
    log(f"the body is not {label}")
    raise Failure("undecodable")


def _decode_utf16(body: bytes, name: str) -> str:
    """Plain `utf-16` is little-endian, unless its byte order mark says otherwise."""
    is_big_endian = name == "utf-16be" or (name == "utf-16" and body.startswith(b"\xfe\xff"))
    return body.decode("utf-16-be" if is_big_endian else "utf-16-le").removeprefix("\ufeff")
