"""Loads the snapshot that a WORKFLOW argument names, and writes the text of `spec.json`."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib.resources.abc import Traversable
from io import BytesIO
from pathlib import Path
from typing import Any, TypeAlias, cast

from twincast_runtime.host.offsets import OFFSETS_FORMAT, checksum
from twincast_runtime.spec import Spec
from twincast_runtime.values.json import canonical, sorted_keys

from .diagnostics import Diagnostic
from .freeze.base.context import Shared
from .freeze.base.templates import ordered_json
from .freeze.spec import freeze_spec
from .freeze.spec.saved import read_saved_spec
from .freeze.tools.rag.corpus.writing import Indexed, Written, as_indexed, write_corpus
from .interpreters import FOLDER
from .source.document import read_document
from .source.files import find_workflow_file

_LINE_A_MEMBER = ("variables", "tools", "agent", "workflows", "wording")
# Corpora up to this size take little time to read whole, and then stay in an engine's memory.
WHOLE_BYTES = 256 * 1024

_Pieces: TypeAlias = Iterable[bytes | memoryview]


@dataclass(frozen=True)
class Frozen:
    """A snapshot with its digest, its source folder and the warnings from freezing it.

    `content` is exactly that of `spec.json`, and `outline` is the snapshot without its corpora.
    `sources` has the sources of each corpus's passages. `offsets` is the content of
    `spec.json.offsets`, or empty if the corpora are small. `folder` holds the file that was read.
    `interpreters` run its code. They are twincast's own, or those of the package that it is from.
    """

    outline: Spec
    sources: dict[str, list[str]]
    digest: str
    content: bytes
    offsets: bytes
    folder: Path
    warnings: list[Diagnostic]
    interpreters: Traversable = FOLDER

    @cached_property
    def spec(self) -> Spec:
        """The whole snapshot. Parsed corpora take many times their size, so a build never asks."""
        return json.loads(self.content) if self.sources else self.outline

    @property
    def text(self) -> str:
        return self.content.decode()


def load_snapshot(path: str | Path) -> Frozen:
    """Freezes a workflow file or folder, or reads a `spec.json`. Raises WorkflowError."""
    file = find_workflow_file(Path(path))
    if file.suffix.lower() == ".json":
        return as_frozen(read_saved_spec(file), file.parent, [])
    shared = Shared()
    spec, warnings = freeze_spec(read_document(file), shared)
    return _write(spec, _indexes(shared), file.parent, warnings)


def as_frozen(spec: Spec, folder: Path, warnings: list[Diagnostic]) -> Frozen:
    """Gives a snapshot its text and its digest."""
    corpora = ((key, as_indexed(corpus)) for key, corpus in spec["corpora"].items())
    return _write(spec, corpora, folder, warnings)


def _indexes(shared: Shared) -> Iterator[tuple[str, Indexed]]:
    for key in list(shared.corpora):
        # Only a workflow with a corpus waits for numpy to load.
        from .freeze.tools.rag.corpus.index import build_index

        yield key, build_index(shared.corpora.pop(key))


def _write(
    spec: Spec, corpora: Iterable[tuple[str, Indexed]], folder: Path, warnings: list[Diagnostic]
) -> Frozen:
    """Writes compact JSON, broken into lines so that a change shows as a small diff."""
    sections = [(key, value) for key, value in spec.items() if key != "corpora"]
    lines = [f"{ordered_json(key)}:{_section_text(key, value)},\n" for key, value in sections]
    head = "{\n" + "".join(lines) + '"corpora":{'
    file = BytesIO()
    head_bytes = file.write(head.encode())
    written: dict[str, Written] = {}
    for key, corpus in corpora:
        file.write(f"{',' if written else ''}\n {ordered_json(key)}:".encode())
        written[key] = write_corpus(file, corpus)
    file.write(b"\n}\n}\n" if written else b"}\n}\n")
    content = file.getvalue()
    # Read back from the text, so that a run from source sees just what a package sees.
    outline = cast(Spec, json.loads(head + "}}"))
    offsets = _offsets(written) if len(content) - head_bytes > WHOLE_BYTES else b""
    digest = _digest(outline, written, memoryview(content))
    sources = {key: corpus.sources for key, corpus in written.items()}
    return Frozen(outline, sources, digest, content, offsets, folder, warnings)


def _section_text(key: str, value: Any) -> str:
    if key not in _LINE_A_MEMBER or not value:
        return ordered_json(value)
    if isinstance(value, list):
        return "[\n " + ",\n ".join(map(ordered_json, value)) + "\n]"
    members = [f"{ordered_json(name)}:{ordered_json(member)}" for name, member in value.items()]
    return "{\n " + ",\n ".join(members) + "\n}"


def _offsets(written: Mapping[str, Written]) -> bytes:
    corpora = {key: corpus.offsets for key, corpus in written.items()}
    content = f"{ordered_json({'format': OFFSETS_FORMAT, 'corpora': corpora})}\n".encode()
    return f"{checksum(content)}\n".encode() + content


def _digest(outline: Spec, written: Mapping[str, Written], content: memoryview) -> str:
    """The engines' `digest` of the whole snapshot, with its large values taken from `content`."""
    corpora = {
        key: _canonical(
            each.rules, {"passages": [content[each.passages]], "postings": [content[each.postings]]}
        )
        for key, each in written.items()
    }
    hashed = hashlib.sha256()
    for piece in _canonical(outline, {"corpora": _canonical({}, corpora)}):
        hashed.update(piece)
    return f"sha256:{hashed.hexdigest()}"


def _canonical(values: Mapping[str, Any], ready: Mapping[str, _Pieces]) -> _Pieces:
    """The canonical form of an object, some of whose members are in that form already."""
    yield b"{"
    for number, key in enumerate(sorted_keys({**values, **ready})):
        yield f"{',' if number else ''}{canonical(key)}:".encode()
        yield from ready[key] if key in ready else [canonical(values[key]).encode()]
    yield b"}"
