"""Reads a Word document, by way of the HTML that mammoth makes of it.

Mammoth drops the elements that it does not know, so those are first rewritten as ones that it does.
"""

from __future__ import annotations

import io
import zipfile
from collections.abc import Iterator
from typing import Any

import mammoth
from lxml import etree

from ......source.foreign.problem import Problem
from .....wording.rag import MARGINS
from .html import sections
from .office import paragraphs, parse, parts_named, warn_of_unread
from .reading import Part, hidden, quoted

_WRAPPERS = ("{*}fldSimple", "{*}ruby", "{*}rubyBase", "{*}dir", "{*}bdo")
_STYLE_MAP = "p[style-name='Title'] => h1:fresh"
# Outline levels count from 0, and this one is that of body text.
_BODY_LEVEL = 9


def read(content: bytes, warnings: list[Problem]) -> Iterator[Part]:
    archive = zipfile.ZipFile(io.BytesIO(content))
    main = parts_named(archive, r"word/document\d*\.xml")[0]
    document = parse(archive.read(main))
    _drop_hidden(document, warnings)
    _unwrap(document)
    _mark_headings(document, _children(archive, "styles"))
    _inline_notes(document, _children(archive, "(foot|end)notes"))
    converted = mammoth.convert_to_html(
        _with_part(archive, main, etree.tostring(document)),
        style_map=_STYLE_MAP,
        include_embedded_style_map=False,
        external_file_access=False,
        convert_image=lambda image: [],
    )
    yield from sections(converted.value, warnings)
    margins = _children(archive, r"(header|footer)\d*")
    lines = dict.fromkeys(line for each in margins for line in paragraphs(each))
    # A page's number says nothing where there are no pages.
    yield Part(MARGINS, "\n".join(line for line in lines if not line.strip("-/ ").isdigit()))
    warn_of_unread(content, warnings)


def _children(archive: zipfile.ZipFile, pattern: str) -> list[Any]:
    names = parts_named(archive, rf"word/{pattern}\.xml")
    return [child for name in names for child in parse(archive.read(name)).iterfind("{*}*")]


def _attribute(element: Any, name: str) -> str:
    return str(element.get(etree.QName(element, name), ""))


def _setting(element: Any, path: str) -> str:
    found = element.find(path)
    return "" if found is None else _attribute(found, "val") or "on"


def _drop_hidden(document: Any, warnings: list[Problem]) -> None:
    texts: list[str] = []
    for run in list(document.iter("{*}r")):
        if _setting(run, "{*}rPr/{*}vanish") in ("on", "1", "true"):
            texts += paragraphs(run)
            etree.strip_elements(run, "{*}t")
    if texts:
        warnings.append(hidden(quoted(texts)))


def _unwrap(document: Any) -> None:
    """Keeps the text of fields, of shapes of any outline, and under a reading such as furigana."""
    etree.strip_elements(document, "{*}rt")
    etree.strip_tags(document, *_WRAPPERS)
    for shape in document.findall(".//{*}textbox/.."):
        shape.tag = etree.QName(shape, "shape")


def _mark_headings(document: Any, styles: list[Any]) -> None:
    """As in Word's navigation pane, a heading is a paragraph that has an outline level."""
    by_id = {_attribute(style, "styleId"): style for style in styles}
    for properties in document.findall(".//{*}body//{*}p/{*}pPr"):
        level, name = _setting(properties, "{*}outlineLvl"), _setting(properties, "{*}pStyle")
        seen = set()
        while not level and name in by_id and name not in seen:
            seen.add(name)
            level = _setting(by_id[name], "{*}pPr/{*}outlineLvl")
            name = _setting(by_id[name], "{*}basedOn")
        if level.isdigit() and int(level) < _BODY_LEVEL:
            etree.strip_elements(properties, "{*}pStyle", "{*}numPr")
            style = etree.SubElement(properties, etree.QName(properties, "pStyle"))
            style.set(etree.QName(style, "val"), f"Heading{min(int(level) + 1, 6)}")


def _inline_notes(document: Any, notes: list[Any]) -> None:
    """At the end of the document, a note would stand under the last heading and not its own."""
    by_id = {(f"{note.tag}Reference", _attribute(note, "id")): note for note in notes}
    for mark in list(document.iter("{*}footnoteReference", "{*}endnoteReference")):
        note = by_id.get((mark.tag, _attribute(mark, "id")))
        mark.tag = etree.QName(mark, "t")
        mark.text = "" if note is None else f" [{' '.join(paragraphs(note))}]"


def _with_part(archive: zipfile.ZipFile, name: str, xml: bytes) -> io.BytesIO:
    """A copy of the archive's XML, with one part replaced."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as copy:
        for each in parts_named(archive, r".*\.(xml|rels)"):
            copy.writestr(each, xml if each == name else archive.read(each))
    return file
