"""Tells from a file's first bytes that it is not what its extension says, and what it is."""

from __future__ import annotations

import io
import re
import zipfile

from .problem import Problem

# What the program that wrote a file of another format can save it as.
SAVE_AS = {
    **dict.fromkeys((".doc", ".docm", ".dot", ".dotx", ".odt", ".pages", ".rtf"), ".docx"),
    **dict.fromkeys((".hwp", ".hwpx"), ".pdf or .docx"),
    **dict.fromkeys((".xls", ".xlsb", ".xltx", ".ods", ".numbers"), ".xlsx"),
    **dict.fromkeys((".ppt", ".pptm", ".pps", ".ppsx", ".odp", ".key"), ".pptx"),
    **dict.fromkeys((".mht", ".mhtml", ".webarchive"), ".html"),
    ".json": ".jsonl",
}

_MAX_XML_BYTES = 256 * 1024 * 1024
_BINARY = ("pdf", "docx", "pptx", "xlsx")
_NAMES = {"pdf": "PDF", "docx": "Word", "pptx": "PowerPoint", "xlsx": "Excel"}

# The container of Office before 2007, of Hangul, and of any Office file that has a password.
_COMPOUND = b"\xd0\xcf\x11\xe0"
_STREAMS = {
    "FileHeader": "hwp",
    "PowerPoint Document": "ppt",
    "WordDocument": "doc",
    "Workbook": "xls",
}
_MEMBERS = {
    "word/": "docx",
    "ppt/": "pptx",
    "xl/workbook.bin": "xlsb",
    "xl/": "xlsx",
    "Contents/header.xml": "hwpx",
}
_OPEN_DOCUMENT = {b"text": "odt", b"spreadsheet": "ods", b"presentation": "odp"}
_STARTS = {b"%PDF-": "pdf", b"{\\rtf": "rtf", b"\x89PNG": "png", b"\xff\xd8\xff": "jpg"}
_HTML = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html|table|meta)\b", re.IGNORECASE)


def check_signature(content: bytes, expected: str) -> None:
    if content.startswith(b"version https://git-lfs"):
        cause = "This is a Git LFS pointer, and not the file itself."
        raise Problem("unreadable-file", cause, "Run `git lfs pull`.")
    if not content and expected in _BINARY:
        raise Problem("unreadable-file", "The file is empty.", "Copy or download it again.")
    if content.startswith(_COMPOUND) and "EncryptedPackage".encode("utf-16-le") in content:
        raise encrypted()
    actual = _format_of(content)
    if actual is None or actual == expected or (actual, expected) == ("html", "text"):
        return
    if actual in (*_BINARY, "html"):
        fix = f"Rename it to end in .{actual}."
    else:
        fix = f"Open it as .{actual}, and save it as {SAVE_AS.get(f'.{actual}', 'PDF or text')}."
    raise Problem("wrong-extension", f"This is a .{actual} file under another extension.", fix)


def encrypted() -> Problem:
    cause = "The file is encrypted, and opens only with a password."
    return Problem("encrypted-file", cause, "Save a copy that has no password.")


def damaged(format_name: str) -> Problem:
    name = _NAMES.get(format_name, format_name.upper())
    cause = f"The file is damaged, protected by DRM, or not in the {name} format."
    return Problem(
        "unreadable-file", cause, "If it opens, save it again. If not, get another copy."
    )


def _format_of(content: bytes) -> str | None:
    if content.startswith(_COMPOUND):
        return _first_stream(content)
    if content.startswith(b"PK\3\4"):
        return _zipped_format(content)
    if _HTML.match(content):
        return "html"
    return next((name for start, name in _STARTS.items() if content.startswith(start)), None)


def _first_stream(content: bytes) -> str | None:
    """The streams of embedded objects come after the file's own."""
    found = [(content.find(name.encode("utf-16-le")), kind) for name, kind in _STREAMS.items()]
    return next((kind for position, kind in sorted(found) if position >= 0), None)


def _zipped_format(content: bytes) -> str | None:
    try:
        members = zipfile.ZipFile(io.BytesIO(content)).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return None
    if sum(each.file_size for each in members if each.filename.endswith(".xml")) > _MAX_XML_BYTES:
        cause = f"The file unpacks to more than {_MAX_XML_BYTES >> 20} MiB of XML."
        raise Problem("too-large", cause, "Split it, or save its sheets as CSV.")
    for start, name in _MEMBERS.items():
        if any(each.filename.startswith(start) for each in members):
            return name
    kinds = (name for kind, name in _OPEN_DOCUMENT.items() if b"document." + kind in content[:100])
    return next(kinds, None)
