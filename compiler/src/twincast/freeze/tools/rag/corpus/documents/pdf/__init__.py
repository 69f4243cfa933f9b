"""Reads a PDF, page by page. PDFium gives words and lines, and pdfplumber finds grids in those."""

from __future__ import annotations

import contextlib
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

import pypdfium2
from pypdfium2 import raw

from .......source.foreign.problem import Problem
from .......source.foreign.signatures import encrypted
from ......wording.rag import PAGE
from ..reading import Part, listed, unread
from .aligned import aligned_blocks
from .annotations import has_comments, typed_words
from .blocks import Block, PageWriter
from .ruled import ruled_tables
from .words import HYPHEN, Text, lines_of, upright, words_of

# A scanner may stamp its name or a page number on the picture.
_STAMP_CHARACTERS = 50
# An empty page may have a frame. With this many shapes, the letters were turned into outlines.
_OUTLINES = 50
# What a font gives that does not say which characters it draws.
_NO_CHARACTER = re.compile("[\0\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
# Fonts give ligatures for letters, and radicals for the Han characters that look the same.
_LOOKALIKE = re.compile("[\u2f00-\u2fd5\ufb00-\ufb06]")
# Chinese and Japanese lines wrap in the middle of a word. A short line is a heading or an end.
_WRAP = re.compile("(?<=[^\n]{19}[\u3040-\u30ff\u4e00-\u9fff])\n(?=[\u3040-\u30ff\u4e00-\u9fff])")
_PARTED_WORD = re.compile(rf"\b(\w*){HYPHEN}\s?(\w*)")
_OCR = "Add text with OCR, as `ocrmypdf --redo-ocr` does"

# The widths of a machine's own fonts must not decide where words end.
raw.FPDF_SetSystemFontInfo(None)


def read(content: bytes, warnings: list[Problem]) -> Iterator[Part]:
    writer, scans, has_text = PageWriter(), [], False
    with contextlib.closing(_open(content)) as document:
        document.init_forms()
        kinds = {
            "embedded files": document.count_attachments() > 0,
            "XFA forms": document.get_formtype() == raw.FORMTYPE_XFA_FULL,
            "comments": False,
        }
        for number, page in enumerate(document, start=1):
            with contextlib.closing(page):
                characters = page.get_textpage()
                matrix = upright(characters)
                words = words_of(characters, matrix)
                if _is_garbled(words):
                    words = []
                    scans.append(number)
                elif _is_scan(page, words):
                    scans.append(number)
                words += typed_words(page, matrix)
                kinds["comments"] |= has_comments(page)
                text = _mended(writer.write(_blocks(page, matrix, words) if words else []))
            has_text = has_text or bool(text.strip())
            yield Part(PAGE.format(number), text)
    if not has_text:
        cause = "The PDF has no text that can be read. It may be a scan."
        raise Problem("no-text", cause, f"{_OCR}, or move it away.")
    if present := [kind for kind, is_present in kinds.items() if is_present]:
        warnings.append(unread(present))
    if scans:
        pages = f"Page {scans[0]} has" if len(scans) == 1 else f"Pages {_ranges(scans)} have"
        cause = f"{pages} little or no text that can be read, and may be scanned."
        warnings.append(Problem("no-text", cause, f"{_OCR}, unless there are only pictures."))


def _open(content: bytes) -> Any:
    try:
        return pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise encrypted() from None
        raise


def _is_garbled(words: list[Text]) -> bool:
    text = "".join(word.text for word in words)
    return len(_NO_CHARACTER.findall(text)) * 3 > len(text)


def _is_scan(page: Any, words: list[Text]) -> bool:
    if sum(len(word.text) for word in words) >= _STAMP_CHARACTERS:
        return False
    pictures = [each.get_bounds() for each in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    if not words:
        return bool(pictures) or len(list(page.get_objects())) > _OUTLINES
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
    return bool(area * 2 > page.get_width() * page.get_height())


def _blocks(page: Any, matrix: Any, words: list[Text]) -> list[Block]:
    """Each table with a grid goes before the first line that is below its top."""
    tables = sorted(ruled_tables(page, matrix, words), key=lambda table: table[1][0].top)
    taken = {word for _, inside in tables for word in inside}
    lines = lines_of([word for word in words if word not in taken])
    blocks: list[Block] = []
    for grid, inside in tables:
        top = min(word.top for word in inside)
        end = next((at for at, line in enumerate(lines) if line[0].top > top), len(lines))
        blocks += [*aligned_blocks(lines[:end]), grid]
        lines = lines[end:]
    return [*blocks, *aligned_blocks(lines)]


def _mended(text: str) -> str:
    text = _LOOKALIKE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    known = set(re.findall(r"\w+", _PARTED_WORD.sub("", text).lower())) if HYPHEN in text else set()

    def rejoined(match: re.Match[str]) -> str:
        """The hyphen of `third-party` stays, if the page shows that a half is a word."""
        head, tail = match.groups()
        has_word = any(len(half) > 3 and half.lower() in known for half in (head, tail))
        stays = (has_word and (head + tail).lower() not in known) or not tail[:1].islower()
        return f"{head}-{tail}" if stays else head + tail

    return _WRAP.sub("", _PARTED_WORD.sub(rejoined, text))


def _ranges(pages: list[int]) -> str:
    known = set(pages)
    firsts = [page for page in pages if page - 1 not in known]
    lasts = [page for page in pages if page + 1 not in known]
    pairs = zip(firsts, lasts, strict=True)
    return listed([str(first) if first == last else f"{first}-{last}" for first, last in pairs])
