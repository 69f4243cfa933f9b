"""The `files` section: which files a run may be given."""

from __future__ import annotations

import re

from twincast_runtime.spec import FileRule, Workflow, tool_traits
from twincast_runtime.values.media import UNKNOWN, is_media_type, media_type_of

from ...source.attached import FilesSection
from ...source.document import KeyPath
from ..base.context import Context

# Above what the three model APIs take in one request.
FILE_BYTES = 50 * 1024 * 1024
TOTAL_BYTES = 100 * 1024 * 1024

_FAMILY = re.compile(r"(?:\*|application|audio|font|image|text|video)/\*")


def freeze_file_rule(context: Context) -> FileRule | None:
    section: FilesSection | None = context.section("files")
    if section is None:
        return None
    at, accept = ("files", "accept"), section.accept
    if isinstance(accept, str):
        patterns = [_pattern(context, each, at) for each in accept.split(",")]
    else:
        patterns = [_pattern(context, each, (*at, index)) for index, each in enumerate(accept)]
    accepted = list(dict.fromkeys(patterns))
    return {"accept": accepted, "max": section.max, "bytes": FILE_BYTES, "total_bytes": TOTAL_BYTES}


def check_files_are_used(context: Context, workflow: Workflow) -> None:
    """An agent's model is shown the files, and a graph's nodes only those that they name."""
    has_handoff = any(tool_traits(tool).handoff for tool in workflow["tools"])
    if workflow["graph"] and not has_handoff and not context.shared.reads_files:
        cause = "No node uses the run's files."
        fix = "Give a model node `files: true`, or pass `{{ run.files }}` to a node."
        context.report(("files",), "unused-files", cause, fix, "warning")


def _pattern(context: Context, written: str, at: KeyPath) -> str:
    """An extension is allowed, as in the `accept` of an HTML form."""
    text = written.strip().lower().replace("image/jpg", "image/jpeg")
    if _FAMILY.fullmatch(text) or is_media_type(text):
        return text
    kind = media_type_of(f".{text}", "", b"")
    if kind == UNKNOWN:
        cause = f"`{written}` is neither a media type nor a known extension."
        fix = 'Write a type such as `image/png` or `image/*`, or "*/*" for any file.'
        context.report(at, "invalid-value", cause, fix)
    return kind
