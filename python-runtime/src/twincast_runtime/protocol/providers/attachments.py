"""The files that a model is shown with a message.

A provider puts a mark where a file's contents belong. Once the request is written, each mark
becomes a piece that the World fills in, so the journal's requests stay small.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Literal, TypeAlias, TypedDict, cast

from ...values.json import Json
from ...values.media import is_textual
from ...values.text import trim
from ..effects import FilePiece, Wire
from ..files import File

Form: TypeAlias = Literal["image", "pdf", "text", "unshown"]

# Those that all three APIs take.
_IMAGES = ("image/png", "image/jpeg", "image/gif", "image/webp")
# In a JSON string every quotation mark is escaped, so no text can look like this.
_MARK = re.compile(r'\{"\$file":"([a-z0-9-]+)","as":"(base64|json)","before":("(?:[^"\\]|\\.)*)"\}')


class Attachment(TypedDict):
    """A file, and the text that introduces it."""

    label: str
    file: File


def form_of(file: File) -> Form:
    if file["size"] == 0:
        return "unshown"
    if file["media_type"] in _IMAGES:
        return "image"
    if file["media_type"] == "application/pdf":
        return "pdf"
    return "text" if is_textual(file["media_type"]) else "unshown"


def parts_of(
    text: str, attachments: list[Attachment], text_type: str, encode_file: Callable[[File], Json]
) -> list[Json]:
    """Each file after its label, and then the text. `encode_file` gets only images and PDFs."""
    parts: list[Json] = []
    for attachment in attachments:
        parts.append({"type": text_type, "text": _label_of(attachment)})
        if form_of(attachment["file"]) in ("image", "pdf"):
            parts.append(encode_file(attachment["file"]))
    return [*parts, {"type": text_type, "text": text}] if trim(text) or not parts else parts


def in_base64(file: File) -> Json:
    return _mark(file, "base64", "")


def as_data_url(file: File) -> Json:
    return _mark(file, "base64", f"data:{file['media_type']};base64,")


def with_file_pieces(wire: Wire) -> Wire:
    pieces: Wire = []
    for piece in wire:
        if isinstance(piece, str):
            pieces += _split_at_marks(piece)
        elif piece["kind"] == "fields":
            pieces.append({**piece, "fields": list(map(with_file_pieces, piece["fields"]))})
        else:
            pieces.append(piece)
    return pieces


def _label_of(attachment: Attachment) -> Json:
    """The label, followed by the file's own text if it has any."""
    label, file = attachment["label"], attachment["file"]
    return _mark(file, "json", f"{label}\n") if form_of(file) == "text" else label


def _mark(file: File, encoding: str, before: str) -> Json:
    return {"$file": file["id"], "as": encoding, "before": before}


def _split_at_marks(text: str) -> Wire:
    pieces: Wire = []
    start, closing = 0, ""
    for mark in _MARK.finditer(text):
        piece = cast("FilePiece", {"kind": "file", "id": mark[1], "encoding": mark[2]})
        pieces += [closing + text[start : mark.start()] + mark[3], piece]
        start, closing = mark.end(), '"'
    return [*pieces, closing + text[start:]]
