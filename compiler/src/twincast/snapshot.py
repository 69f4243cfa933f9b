"""The one way from a WORKFLOW argument to a snapshot, and the text of `spec.json`."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from twincast_runtime.spec import Spec
from twincast_runtime.values.json import Json, digest

from .diagnostics import Diagnostic, WorkflowError
from .freeze.saved import read_saved_spec
from .freeze.templates import ordered_json
from .freeze.workflow import freeze_spec
from .source.document import read_document

_WORKFLOW_NAMES = ("workflow.yaml", "workflow.yml")
_LINE_A_MEMBER = ("variables", "tools", "agent", "wording")


@dataclass(frozen=True)
class Frozen:
    """`text` is the exact content of `spec.json`, and `folder` holds the file that was read."""

    spec: Spec
    digest: str
    text: str
    folder: Path
    warnings: list[Diagnostic]


def load_snapshot(path: str | Path) -> Frozen:
    """Takes a workflow file, its folder or a `spec.json`. Raises WorkflowError."""
    file = _find_file(Path(path))
    warnings: list[Diagnostic] = []
    if file.suffix.lower() == ".json":
        spec = read_saved_spec(file)
    else:
        spec, warnings = freeze_spec(read_document(file))
    text = _spec_text(spec)
    # Read back from the text, so that a run from source sees just what a package sees.
    spec = json.loads(text)
    return Frozen(spec, digest(cast(Json, spec)), text, file.parent, warnings)


def _find_file(path: Path) -> Path:
    if not path.is_dir():
        return path
    found = [path / name for name in _WORKFLOW_NAMES if (path / name).exists()]
    if len(found) == 1:
        return found[0]
    if found:
        cause, fix = "The folder has both workflow.yaml and workflow.yml.", "Name the one you mean."
    else:
        cause, fix = "The folder has no workflow.yaml.", "Name the file, or run `twincast init`."
    raise WorkflowError([Diagnostic("no-workflow", str(path), 1, 1, cause, fix)])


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
