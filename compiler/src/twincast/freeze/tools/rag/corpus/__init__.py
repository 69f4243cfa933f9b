"""Turns the files of an embedded `rag` tool into the passages of a corpus."""

from __future__ import annotations

from .....source.document import KeyPath
from .....source.mistakes import spell
from ....base.context import Context
from .documents.formats import MAX_BYTES, PLAIN, is_installed
from .files import CorpusFile, find_files
from .passages import Passage, read_passages
from .writing import digest_passages


def freeze_corpus(context: Context, globs: list[str] | str, at: KeyPath) -> str:
    """Reads the files that `globs` name, and returns the corpus's key in `corpora`."""
    reported = len(context.diagnostics)
    files = _installed_for(context, find_files(context, globs, at), at)
    # A document counts by its text, since most of its bytes may be pictures.
    size = sum(file.path.stat().st_size for file in files if file.format in PLAIN)
    passages: list[Passage] = []
    for file in files:
        if size > MAX_BYTES:
            break
        read = read_passages(context, file)
        size += 0 if file.format in PLAIN else sum(len(text.encode()) for _, text in read)
        passages += read
    if size > MAX_BYTES:
        cause = f"The files of {spell(at)} have {size:,} bytes of text, over the limit of 64 MiB."
        fix = "Name fewer files, or search them in a service with `qdrant` or `http`."
        context.report(at, "too-large", cause, fix)
        return ""
    if not passages and all(each.severity != "error" for each in context.diagnostics[reported:]):
        cause = f"The files of {spell(at)} hold no text."
        context.report(at, "empty-corpus", cause, "Name files that have something to find.")
    return store_corpus(context, passages)


def store_corpus(context: Context, passages: list[Passage]) -> str:
    """Keeps passages under their digest, so that tools can share one index."""
    key = digest_passages(passages)
    if passages:
        context.shared.corpora.setdefault(key, passages)
    return key


def _installed_for(context: Context, files: list[CorpusFile], at: KeyPath) -> list[CorpusFile]:
    """The files whose libraries are installed. One message stands for all the others."""
    missing = {name for name in {file.format for file in files} if not is_installed(name)}
    if waiting := [file.source for file in files if file.format in missing]:
        others = f" and {len(waiting) - 1} more" if len(waiting) > 1 else ""
        cause = f"Reading {waiting[0]}{others} needs the `documents` extra, which is not installed."
        fix = 'Run: pip install "twincast[documents]" (in a checkout: pip install ".[documents]")'
        context.report(at, "missing-extra", cause, fix)
    return [file for file in files if file.format not in missing]
