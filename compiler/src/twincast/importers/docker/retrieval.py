"""A retrieval source as a `rag` tool, with its documents beside the workflow."""

from __future__ import annotations

import re
from pathlib import Path

from ...diagnostics import WorkflowError
from ...phrases import first_few
from ...source.files import read_text
from ..base.fields import Fields
from .files import find_files
from .settings import texts_of
from .team import Team, Tools
from .texts import frozen_text, without_keys

_TEXT = (".md", ".markdown", ".txt", ".jsonl")
_DOCUMENTS = (".pdf", ".docx", ".pptx", ".xlsx", ".html", ".htm", ".csv")
# These are searched as plain text, under a name that ends in .txt. Files of settings are not among
# them, since they often hold keys.
_SOURCES = re.compile(r"\.(adoc|c|cpp|cs|go|h|java|[jt]sx?|kt|mdx|php|py|rb|rs|rst|sql|swift|tex)")
_DEFAULT_HITS = 15
_MOST_BYTES = 64 * 1024 * 1024


def add_retrieval(team: Team, tools: Tools, name: str, source: Fields) -> None:
    conversion, tool = team.conversion, source.child("tool")
    name = tool.text("name") or name
    strategies, results = source.children("strategies"), source.child("results")
    paths = [path for holder in (source, *strategies) for path in texts_of(holder, "docs")]
    folder = f"knowledge/{tools.free_name(name)}"
    if not sum(_carry(team, path, folder, source.at("docs")) for path in dict.fromkeys(paths)):
        advice = f"Put the documents of `{name}` in {folder}/, and remove empty.md there."
        conversion.note("todo", source.at("docs"), advice)
        conversion.texts[f"{folder}/empty.md"] = "No documents have been added yet.\n"
    # A lone strategy's limit holds too. Several are fused before the limit of the results.
    own_limit = strategies[0].number("limit") if len(strategies) == 1 else None
    hits = min(results.number("limit") or _DEFAULT_HITS, own_limit or float("inf"))
    change = (
        "Documents are now searched by keyword (BM25), in an index that is built into the "
        "package. Embeddings, thresholds, chunk sizes, fusion and reranking no longer apply."
    )
    conversion.note("changed", source.path, change)
    source.skip("strategies", "results", "respect_vcs")
    description = tool.text("description") or f"Search the documents of {name}."
    entry = {
        "description": frozen_text(conversion, description.strip(), tool.at("description")),
        "rag": {"files": [f"{folder}/**/*"], "top_k": int(hits)},
    }
    tools.add(name, entry, asked=False)
    tools.known[-1].arguments = {"query": "string"}
    tools.instructions.append(frozen_text(conversion, tool.text("instruction"), tool.path))


def _carry(team: Team, written: str, folder: str, at: str) -> int:
    """Copies the documents that one path stands for, and says how many there were."""
    found = find_files(team, written)
    if not found:
        advice = (
            f"`{written}` names no visible file in the agent's own folder, so nothing was copied. "
            f"Put its documents in {folder}/."
        )
        team.conversion.note("todo", at, advice)
        return 0
    left = [path.as_posix() for path in found if not _copy(team, path, folder)]
    if left:
        names = first_few(left, 10)
        team.conversion.note(
            "dropped", at, f"These are not documents that can be searched: {names}."
        )
    if len(left) < len(found):
        advice = (
            f"Look through {folder}/. Anyone who has a package can read it, and .gitignore was "
            "not consulted."
        )
        team.conversion.note("todo", at, advice)
    return len(found) - len(left)


def _copy(team: Team, path: Path, folder: str) -> bool:
    suffix, file, name = path.suffix.lower(), team.file.parent / path, f"{folder}/{path.as_posix()}"
    try:
        if suffix in _DOCUMENTS and file.stat().st_size <= _MOST_BYTES:
            team.conversion.copies[name] = file.read_bytes()
        elif suffix in _TEXT or _SOURCES.fullmatch(suffix):
            name += "" if suffix in _TEXT else ".txt"
            text = read_text(file, _MOST_BYTES)
            team.conversion.texts[name] = without_keys(team.conversion, text, name)
        else:
            return False
    except (OSError, WorkflowError):
        return False
    return True
