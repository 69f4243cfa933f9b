"""The files of the two engines, as they go into packages, and the library that lays out diagrams.

An installed twincast has them in `shipped/`, which the build hook fills. A checkout has them at
the same paths under its root.
"""

import json
import tomllib
from pathlib import Path
from typing import Any

from twincast.emit.errors import EmitError
from twincast.emit.render import json_document
from twincast.shipped import ELKJS, ENGINES_FOLDER, FROM_NPM, FROM_SOURCE
from twincast_runtime.host import ENGINE_FOLDER, VERSION

NAME = "twincast-runtime"
RELAY = "dist/relay.cjs"

SHIPPED = Path(__file__).parents[2] / ENGINES_FOLDER


def python_project() -> dict[str, Any]:
    """The `[project]` table of the Python engine: the one statement of what it requires."""
    text = (_root() / "python-runtime" / "pyproject.toml").read_text(encoding="utf-8")
    project: dict[str, Any] = tomllib.loads(text)["project"]
    return project


def python_files() -> dict[str, str]:
    """The Python engine's files, by path. Reading as text undoes a Windows checkout's CRLF."""
    paths = [*ENGINE_FOLDER.rglob("*.py"), ENGINE_FOLDER / "py.typed"]
    files = {path.relative_to(ENGINE_FOLDER).as_posix(): path.read_text("utf-8") for path in paths}
    return files | {"LICENSE": (_root() / "LICENSE").read_text(encoding="utf-8")}


def node_files() -> dict[str, str]:
    """The npm package `twincast-runtime`, by path."""
    folder = _root() / "node-runtime"
    fix = f"Run `npm ci` and `npm run build` in {folder}."
    try:
        files: dict[str, str] = json.loads((folder / "dist" / "engine.json").read_bytes())
    except FileNotFoundError:
        raise EmitError(f"The Node engine of this checkout is not built. {fix}") from None
    built = json.loads(files["package.json"])["version"]
    if built != VERSION:
        raise EmitError(f"The built Node engine is version {built}, not {VERSION}. {fix}")
    return files


def bundled_node_files() -> dict[str, str]:
    """The engine inside a workflow's tarball, which has no use for the relay and its command."""
    files = node_files()
    manifest = json.loads(files["package.json"])
    del files[RELAY], manifest["bin"]
    return files | {"package.json": json_document(manifest)}


def layout_library() -> Path:
    """elkjs, for the page of `verify`. It goes into no workflow's package."""
    path = _root() / ELKJS / "lib" / "elk.bundled.js"
    if not path.is_file():
        raise EmitError(f"This checkout lacks elkjs. Run `npm ci` in {_root() / 'node-runtime'}.")
    return path


def shipped() -> dict[str, bytes]:
    """What the build hook puts into `shipped/`, by path."""
    return {path: (_root() / path).read_bytes() for path in (*FROM_SOURCE, *FROM_NPM)}


def _root() -> Path:
    return SHIPPED if SHIPPED.is_dir() else Path(__file__).parents[4]
