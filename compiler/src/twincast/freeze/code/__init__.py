"""Freezes code, wherever a workflow holds it. Its text is no template, and stays as written."""

from __future__ import annotations

import re
from typing import cast

from twincast_runtime.spec import Code, Language

from ...interpreters import examine
from ...source.code import CodeLimits, JavaScriptCode, PythonCode
from ...source.document import KeyPath
from ..base.context import Context
from .arguments import Arguments, heading, mismatches
from .host_names import host_names
from .imports import report_import
from .listing import Listing, read_listing
from .text import check_text

# By the key that holds the source.
LANGUAGES: dict[str, type[CodeLimits]] = {"python": PythonCode, "javascript": JavaScriptCode}

_PATH = re.compile(r"[\w./\\-]+\.(py|[cm]?js)")


def freeze_code(
    context: Context, entry: CodeLimits, at: KeyPath, arguments: Arguments | None
) -> Code | None:
    """The code of `entry`, whose key `python` or `javascript` is at `at`.

    `arguments` are those that `main` will get, if they are known.
    """
    language = cast(Language, at[-1])
    listing = read_listing(context, getattr(entry, language), at)
    if listing is None:
        return None
    check_text(listing)
    _check_program(listing, language, arguments)
    context.reads_clock = True
    return Code(
        language=language, source=listing.source, timeout=entry.timeout, memory=entry.memory
    )


def _check_program(listing: Listing, language: Language, arguments: Arguments | None) -> None:
    """Asks the interpreter that will run the code, since this Python may be another version."""
    if _PATH.fullmatch(listing.source):
        fix = f"Write `{language}: {{file: {listing.source}}}`."
        listing.report(0, "missing-main", "This is the name of a file, and not code.", fix)
        return
    found = examine(language, listing.source)
    if error := found["syntax_error"]:
        cause = f"The code does not parse: {error['message'].rstrip('.')}."
        fix = "Correct it. In YAML, only a block that follows `|` keeps its lines as they are."
        if listing.keeps_lines:
            fix = "Correct it here, or just before."
        listing.report(listing.offset(error["line"], error["column"]), "code-syntax", cause, fix)
        return
    for missing in found["missing_imports"]:
        report_import(listing, language, missing["name"], listing.offset(missing["line"]))
    if language == "javascript":
        for name, offset in host_names(listing.source):
            report_import(listing, language, name, offset)
    main = found["main"]
    if main is None:
        fix = f"Write {heading(language, arguments)} at its top level."
        listing.report(0, "missing-main", "The code has no function `main`.", fix)
    elif arguments is not None:
        for cause, fix in mismatches(language, main, arguments):
            listing.report(listing.offset(main["line"]), "argument-mismatch", cause, fix)
