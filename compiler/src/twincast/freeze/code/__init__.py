"""Freezes code, wherever a workflow holds it. Its text is no template, and stays as written."""

from __future__ import annotations

from typing import cast

from twincast_runtime.spec import Code, Language

from ...source.code import CodeLimits, JavaScriptCode, PythonCode
from ...source.document import KeyPath
from ..base.context import Context
from .listing import read_listing
from .text import check_text

# By the key that holds the source.
LANGUAGES: dict[str, type[CodeLimits]] = {"python": PythonCode, "javascript": JavaScriptCode}


def freeze_code(context: Context, entry: CodeLimits, at: KeyPath) -> Code | None:
    """The code of `entry`, whose key `python` or `javascript` is at `at`."""
    language = cast(Language, at[-1])
    listing = read_listing(context, getattr(entry, language), at)
    if listing is None:
        return None
    check_text(listing)
    context.reads_clock = True
    return Code(
        language=language, source=listing.source, timeout=entry.timeout, memory=entry.memory
    )
