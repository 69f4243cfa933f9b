"""Builds each interpreter's folder, once for each state of the sources."""

import hashlib
import json
import os
import shutil
import sys
import tempfile
import tomllib
from contextlib import suppress
from pathlib import Path

from . import SOURCES, javascript, python

_BUILDERS = {"python": python.build, "javascript": javascript.build}
_NOT_SOURCES = {"__pycache__", "dist", "node_modules"}


def built_interpreters(work: Path) -> Path:
    """A folder with a folder for each language: the cached one, or else a new one in `work`."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "twincast-build")
    cached = cache / f"interpreters-{_digest_sources()}"
    if cached.is_dir():
        return cached
    built = work / "interpreters"
    for language in _BUILDERS:
        _build(language, built / language)
    # The cache may be read-only, and another build may fill it first.
    with suppress(OSError):
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as aside:
            shutil.copytree(built, Path(aside, "copy")).rename(cached)
    return cached if cached.is_dir() else built


def _digest_sources() -> str:
    digest = hashlib.sha256()
    for folder in (SOURCES, Path(__file__).parent):
        names = (path.relative_to(folder) for path in folder.rglob("[!.]*") if path.is_file())
        for name in sorted(name.as_posix() for name in names if not _NOT_SOURCES & {*name.parts}):
            digest.update(f"{name}\0{(folder / name).read_text('utf-8')}\0".encode())
    return digest.hexdigest()[:16]


def _build(language: str, folder: Path) -> None:
    print(f"Building the {language} interpreter.", file=sys.stderr, flush=True)
    with tempfile.TemporaryDirectory(prefix="twincast-") as work:
        module = _BUILDERS[language](Path(work))
    components = tomllib.loads((SOURCES / "components.toml").read_text("utf-8"))[language]
    notices: dict[str, list[str]] = {}
    for component in components:
        notices.setdefault(component.pop("notice", ""), []).append(component["name"])
    description = {
        "language": language,
        "digest": f"sha256:{hashlib.sha256(module).hexdigest()}",
        "components": components,
    }
    texts = [
        f"{', '.join(names)}\n\n{(SOURCES / 'licenses' / notice).read_text('utf-8').strip()}\n"
        for notice, names in notices.items()
        if notice
    ]
    folder.mkdir(parents=True)
    (folder / "interpreter.wasm").write_bytes(module)
    (folder / "interpreter.json").write_bytes(f"{json.dumps(description, indent=2)}\n".encode())
    (folder / "LICENSES.txt").write_bytes(f"\n{'-' * 80}\n\n".join(texts).encode())
