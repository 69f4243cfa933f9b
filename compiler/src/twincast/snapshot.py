"""Loads the snapshot that a WORKFLOW argument names, and writes the text of `spec.json`."""

from __future__ import annotations

import json
from dataclasses import dataclass
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, cast

from twincast_runtime.spec import Spec
from twincast_runtime.values.json import Json, digest

from .diagnostics import Diagnostic
from .freeze.base.templates import ordered_json
from .freeze.spec import freeze_spec
from .freeze.spec.saved import read_saved_spec
from .interpreters import FOLDER
from .source.document import read_document
from .source.files import find_workflow_file

_LINE_A_MEMBER = ("variables", "tools", "agent", "workflows", "wording", "corpora")


@dataclass(frozen=True)
class Frozen:
    """A snapshot with its digest, its source folder and the warnings from freezing it.

    `text` is the exact content of `spec.json`, and `folder` holds the file that was read.
    `interpreters` run its code. They are twincast's own, or those of the package that it is from.
    """

    spec: Spec
    digest: str
    text: str
    folder: Path
    warnings: list[Diagnostic]
    interpreters: Traversable = FOLDER


def load_snapshot(path: str | Path) -> Frozen:
    """Freezes a workflow file or folder, or reads a `spec.json`. Raises WorkflowError."""
    file = find_workflow_file(Path(path))
    if file.suffix.lower() == ".json":
        return as_frozen(read_saved_spec(file), file.parent, [])
    spec, warnings = freeze_spec(read_document(file))
    return as_frozen(spec, file.parent, warnings)


def as_frozen(spec: Spec, folder: Path, warnings: list[Diagnostic]) -> Frozen:
    """Gives a snapshot its text and its digest."""
    text = _spec_text(spec)
    # Read back from the text, so that a run from source sees just what a package sees.
    spec = json.loads(text)
    return Frozen(spec, digest(cast(Json, spec)), text, folder, warnings)


def _spec_text(spec: Spec) -> str:
    """Compact JSON, broken into lines so that a change shows as a small diff."""
    lines = [f"{ordered_json(key)}:{_section_text(key, value)}" for key, value in spec.items()]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _section_text(key: str, value: Any) -> str:
    if key not in _LINE_A_MEMBER or not value:
        return ordered_json(value)
    if isinstance(value, list):
        return "[\n " + ",\n ".join(map(ordered_json, value)) + "\n]"
    members = [f"{ordered_json(name)}:{ordered_json(member)}" for name, member in value.items()]
    return "{\n " + ",\n ".join(members) + "\n}"
