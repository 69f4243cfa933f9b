"""Freezes code, wherever a workflow holds it. Its text is no template, and stays as written."""

from __future__ import annotations

from typing import cast

from twincast_runtime.spec import Code, Language

from ...source.code import CodeFile, CodeLimits, JavaScriptCode, PythonCode
from ...source.document import KeyPath
from ..base.context import Context

# By the key that holds the source.
LANGUAGES: dict[str, type[CodeLimits]] = {"python": PythonCode, "javascript": JavaScriptCode}


def freeze_code(context: Context, entry: CodeLimits, at: KeyPath) -> Code | None:
    """The code of `entry`, whose key `python` or `javascript` is at `at`."""
    language = cast(Language, at[-1])
    written = getattr(entry, language)
    is_file = isinstance(written, CodeFile)
    source = context.read_file(written.file, (*at, "file")) if is_file else written
    if source is None:
        return None
    context.reads_clock = True
    return Code(language=language, source=source, timeout=entry.timeout, memory=entry.memory)
