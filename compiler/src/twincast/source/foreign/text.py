"""Turns a file's bytes into text with LF line ends. Nothing is guessed."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterator
from typing import BinaryIO

from .problem import Problem

_UNDECODED = re.compile("[\udc80-\udcff]")


def decode(content: bytes, encoding: str = "UTF-8") -> str:
    """The whole text. A byte order mark overrules `encoding`."""
    encoding = _marked_encoding(content) or encoding
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        raise _not_in(encoding, content.count(b"\n", 0, error.start) + 1) from None
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if (nul := text.find("\0")) >= 0:
        raise _has_nul(text.count("\n", 0, nul) + 1)
    return text


def decode_lines(file: BinaryIO) -> Iterator[str]:
    """Like `decode`, one line at a time. Files that were joined have a mark on several lines."""
    encoding = _marked_encoding(file.read(3)) or "UTF-8"
    file.seek(0)
    number = 0
    with io.TextIOWrapper(file, encoding, "surrogateescape") as lines:
        try:
            for number, line in enumerate(lines, start=1):
                if _UNDECODED.search(line):
                    raise _not_in(encoding, number)
                if "\0" in line:
                    raise _has_nul(number)
                yield line.removeprefix("\ufeff")
        except UnicodeDecodeError:
            raise _not_in(encoding, number + 1) from None


def _marked_encoding(start: bytes) -> str | None:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "UTF-16"
    return "UTF-8" if start.startswith(codecs.BOM_UTF8) else None


def _not_in(encoding: str, line: int) -> Problem:
    cause = f"The file is not {encoding}. Its encoding may be CP949, Windows-1252 or the like."
    fix = "Save it as UTF-8. For a table, Excel calls that CSV UTF-8."
    return Problem("not-utf-8", cause, fix, line)


def _has_nul(line: int) -> Problem:
    cause = "The line holds a NUL character, as UTF-16 and binary files do."
    return Problem("not-utf-8", cause, "Remove it, or save the file as UTF-8 text.", line)
