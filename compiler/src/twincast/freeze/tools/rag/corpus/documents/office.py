"""What Word, PowerPoint and Excel files share: parts of XML in a ZIP archive."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from lxml import etree

from ......source.foreign.problem import Problem
from .reading import unread

_TEXT = re.compile(rb"<(\w+:)?(t|text|v)[ >]")
# What no reader takes: the names of the parts that may hold it, and the sign that one does.
_UNREAD = {
    "comments": (r"\w+/comments.*\.xml", _TEXT),
    "equations": (r"(word|ppt/slides)/\w+\.xml", re.compile(rb"<\w+:oMath\b")),
    "SmartArt": (r"(word|xl)/diagrams/data\d*\.xml", _TEXT),
    "charts": (r"word/charts/chart\w*\.xml", _TEXT),
    "embedded files": (
        r"word/document\d*\.xml|(ppt/slides|xl/worksheets)/\w+\.xml",
        re.compile(rb"<(\w+:)?(altChunk|OLEObject|oleObj|oleObject)\b"),
    ),
}


def warn_of_unread(content: bytes, warnings: list[Problem]) -> None:
    archive = zipfile.ZipFile(io.BytesIO(content))
    kinds = [
        kind
        for kind, (names, sign) in _UNREAD.items()
        if any(sign.search(archive.read(name)) for name in parts_named(archive, names))
    ]
    if kinds:
        warnings.append(unread(kinds))


def parts_named(archive: zipfile.ZipFile, pattern: str) -> list[str]:
    return sorted(name for name in archive.namelist() if re.fullmatch(pattern, name))


def parse(xml: bytes) -> Any:
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False))


def paragraphs(element: Any) -> Iterator[str]:
    """The plain text of each paragraph that has some. Those of a text box come apart."""
    # A fallback says the same again for older programs.
    etree.strip_elements(element, "{*}Fallback")
    texts: dict[Any, str] = {}
    for piece in element.iter("{*}t", "{*}tab", "{*}br"):
        paragraph = next(piece.iterancestors("{*}p"), None)
        texts[paragraph] = texts.get(paragraph, "") + (piece.text or " ")
    return filter(None, map(str.strip, texts.values()))
