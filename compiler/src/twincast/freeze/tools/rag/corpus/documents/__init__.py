"""Reads a file as text, or says why it cannot. No reader follows a link out of its file."""

from __future__ import annotations

import contextlib
import importlib
import logging
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from warnings import catch_warnings

from twincast_runtime.values.text import well_formed

from ......source.foreign.problem import Problem, unreadable
from ......source.foreign.signatures import check_signature, damaged
from ......source.foreign.text import decode
from .formats import MAX_BYTES
from .reading import Part

_MAX_DOCUMENT_BYTES = 8 * MAX_BYTES
# Control characters, and the soft hyphens and spaces of no width that would split a word.
_UNSEEN = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff\ufffe]")
_OTHER_SPACE = re.compile("[\v\f\xa0]")


def read_plain(path: Path) -> str:
    content = _read(path, MAX_BYTES)
    try:
        return decode(content)
    except Problem:
        check_signature(content, "text")
        raise


def convert(path: Path, format_name: str, warnings: list[Problem]) -> list[Part]:
    content = _read(path, _MAX_DOCUMENT_BYTES)
    check_signature(content, format_name)
    # Only a workflow with such a file waits for its libraries to load.
    reader = importlib.import_module(f".{format_name}", __name__)
    try:
        with _quietly():
            parts = [Part(*map(_cleaned, part)) for part in reader.read(content, warnings)]
    except Problem:
        raise
    except Exception as error:
        # On a damaged file, the libraries raise whatever the damage happens to lead to.
        raise damaged(format_name) from error
    if not any(part.body.strip() for part in parts):
        cause = "The file has no text to index. Pictures are not read, and scripts are not run."
        warnings.append(Problem("no-text", cause, "Save it with its text, or move it away."))
    return parts


def _read(path: Path, most: int) -> bytes:
    try:
        if path.stat().st_size > most:
            raise Problem("too-large", f"The file is larger than {most >> 20} MiB.", "Split it.")
        return path.read_bytes()
    except OSError as error:
        raise unreadable(error) from None


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """The libraries remark on every oddity of fonts and styles, which changes no text."""
    level = logging.root.manager.disable
    logging.disable()
    try:
        with catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(level)


def _cleaned(text: str) -> str:
    seen = _OTHER_SPACE.sub(" ", _UNSEEN.sub("", well_formed(text)))
    return unicodedata.normalize("NFC", seen)
