"""Reads a PowerPoint presentation, slide by slide."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape

from ......source.foreign.number_formats import shown
from ......source.foreign.problem import Problem
from .....wording.rag import SLIDE, SPEAKER_NOTES
from .office import paragraphs, parse, warn_of_unread
from .reading import Part, hidden
from .tables import Row, find_table, written

_MARGINS = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER)


def read(content: bytes, warnings: list[Problem]) -> Iterator[Part]:
    left_out = []
    for number, slide in enumerate(pptx.Presentation(io.BytesIO(content)).slides, start=1):
        if slide.element.get("show") in ("0", "false"):
            left_out.append(f"slide {number}")
            continue
        _unwrap(slide.element)
        title = slide.shapes.title
        heading = " ".join(title.text.split()) if title is not None else ""
        texts = list(_texts(slide, [shape for shape in slide.shapes if shape != title]))
        notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
        if notes is not None and notes.text.strip():
            texts.append(SPEAKER_NOTES.format(notes.text))
        if body := "\n\n".join(text.strip() for text in texts if text.strip()):
            yield Part(SLIDE.format(number) + (f" > {heading}" if heading else ""), body)
        else:
            yield Part(SLIDE.format(number), heading)
    if left_out:
        warnings.append(hidden(left_out))
    warn_of_unread(content, warnings)


def _unwrap(slide: Any) -> None:
    """A shape with an equation in it is wrapped as an alternative, which the library skips."""
    for shape in slide.xpath(".//*[local-name()='Choice']/*[self::p:sp or self::p:graphicFrame]"):
        shape.getparent().getparent().addprevious(shape)


def _texts(slide: Any, shapes: Any) -> Iterator[str]:
    """From the top down. The file has shapes in the order in which they were drawn."""
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if shape.is_placeholder and shape.placeholder_format.type in _MARGINS:
            continue
        if isinstance(shape, GroupShape):
            yield from _texts(slide, shape.shapes)
        elif shape.has_text_frame:
            yield shape.text_frame.text.replace("\v", "\n")
        elif getattr(shape, "has_table", False):
            yield written(find_table(list(_rows(shape.table))))
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart.element)
        else:
            yield from _diagram(slide, shape.element)


def _rows(table: Any) -> Iterator[Row]:
    origins = {}
    for top, row in enumerate(table.rows):
        for left, cell in enumerate(row.cells):
            if not cell.is_spanned:
                for down in range(min(cell.span_height, len(table.rows))):
                    for right in range(min(cell.span_width, len(row.cells))):
                        origins[top + down, left + right] = cell.text, right, down
        covered = {at: origins.get((top, at), ("", 0, 0)) for at in range(len(row.cells))}
        yield Row(
            {at: text for at, (text, _, _) in covered.items()},
            from_left=frozenset(at for at, (_, right, _) in covered.items() if right),
            from_above=frozenset(at for at, (_, _, down) in covered.items() if down),
        )


def _chart(chart: Any) -> Iterator[str]:
    """Its titles, and its numbers as a table. The XML is alike for kinds that the library lacks."""
    yield from ("".join(line.xpath(".//a:t/text()")) for line in chart.xpath(".//c:title//a:p"))
    rows: dict[int, dict[int, str]] = {-1: {}}
    for column, series in enumerate(chart.xpath(".//c:ser"), start=1):
        rows[-1][column] = "".join(series.xpath("c:tx//c:v/text()"))
        for at, tag in ((0, "c:cat"), (0, "c:xVal"), (column, "c:val"), (column, "c:yVal")):
            code = "".join(series.xpath(f"{tag}/c:numRef//c:formatCode/text()")[:1])
            for point in series.xpath(f"{tag}//c:pt"):
                value = point.findtext("{*}v", "")
                is_number = code and value.lstrip("-")[:1].isdigit()
                text = shown(float(value), code) if is_number else value
                rows.setdefault(int(point.get("idx")), {}).setdefault(at, text)
    yield written(find_table([Row(rows[number]) for number in sorted(rows)]))


def _diagram(slide: Any, element: Any) -> Iterator[str]:
    """SmartArt keeps its text in a part of its own."""
    for link in element.xpath(".//*[local-name()='relIds']/@r:dm"):
        yield "\n".join(paragraphs(parse(slide.part.related_part(link).blob)))
