"""Finds the files that globs name, and refuses those of a format that is not read."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from twincast_runtime.values.text import printable, well_formed

from .....source.document import KeyPath
from .....source.foreign.signatures import SAVE_AS
from ....base.context import Context
from ....base.frozen_text import freeze_text
from .documents.formats import FORMATS
from .globs import composed, matches

# Browsers and Office name it in the user's language: `a_files`, `a.files` or `a-Dateien`.
_PAGE_FOLDER = re.compile(r"(.+)[_.-][^\W\d_]+")


class CorpusFile(NamedTuple):
    """A file to index. `source` is its path from the workflow's folder, with `/`."""

    source: str
    path: Path
    format: str


def find_files(context: Context, globs: list[str] | str, at: KeyPath) -> list[CorpusFile]:
    """The files that `globs` match, each once, sorted by source."""
    if isinstance(globs, str):
        found = _match(context, globs, at)
    else:
        each = (_match(context, pattern, (*at, index)) for index, pattern in enumerate(globs))
        found = [file for files in each for file in files]
    unique: dict[Path, CorpusFile] = {}
    for file in sorted(found):
        unique.setdefault(file.path.resolve(), file)
    return list(unique.values())


def _match(context: Context, typed: str, at: KeyPath) -> list[CorpusFile]:
    pattern = typed.strip().replace("\\", "/")
    if "${" in pattern:
        freeze_text(context, pattern, at)
    if PureWindowsPath(pattern).anchor:
        cause = f"`{typed}` is a path on this machine alone."
        context.report(at, "absolute-path", cause, "Write it relative to the workflow file.")
        return []
    folder = context.document.path.parent
    names = matches(folder, pattern)
    files = sorted(_describe(folder, name) for name in names if (folder / name).is_file())
    if not files and "${" not in pattern:
        fix = "Check the glob. It is relative to the workflow file, and `**` goes into folders."
        if names:
            inside = posixpath.join(pattern.rstrip("*"), "**/*")
            fix = f"It names a folder. Write {inside} for the files in it."
        context.report(at, "no-files", f"`{typed}` matches no file.", fix)
    _report_other_formats(context, typed, files, at)
    return [file for file in files if file.format]


def _report_other_formats(
    context: Context, typed: str, files: list[CorpusFile], at: KeyPath
) -> None:
    """Names every such file, in one message for each fix."""
    read = sorted({file.path.suffix.lower() for file in files if file.format}) or FORMATS
    sources = defaultdict(list)
    for file in files:
        if not file.format and not _is_part_of_page(file.path):
            sources[SAVE_AS.get(file.path.suffix.lower())].append(printable(file.source))
    for better, names in sources.items():
        cause = f"`{typed}` matches {', '.join(names)}, whose format cannot be read."
        them = "it" if len(names) == 1 else "each"
        remedy = f"Replace {them} with a copy saved as {better}" if better else f"Move {them} away"
        fix = f"{remedy}, or narrow the glob to {', '.join(read)} files."
        context.report(at, "unsupported-file", cause, fix)


def _is_part_of_page(path: Path) -> bool:
    """Whether a file is among the pictures, styles and scripts that were saved with a web page."""
    folder = _PAGE_FOLDER.fullmatch(path.parent.name)
    if folder is None or path.suffix.lower() in SAVE_AS:
        return False
    return any(path.parent.with_name(folder[1] + end).is_file() for end in (".html", ".htm"))


def _describe(folder: Path, name: Path) -> CorpusFile:
    source = well_formed(composed(posixpath.normpath(name.as_posix())))
    return CorpusFile(source, folder / name, FORMATS.get(name.suffix.lower(), ""))
