"""Lends a new environment the bytecode that this one already has for the very same files.

A wheel's dependencies are twincast's too, and compiling them again takes longer than installing.
"""

from __future__ import annotations

import struct
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.util import MAGIC_NUMBER, cache_from_source
from pathlib import Path


def lend_bytecode(site_packages: Path) -> None:
    """Whatever is not lent is compiled at its first import, as usual."""
    for package in site_packages.iterdir():
        ours = PathFinder.find_spec(package.name) if package.name.isidentifier() else None
        if ours is None or ours.origin is None:
            continue
        for source in package.rglob("*.py"):
            with suppress(OSError):
                _lend(Path(ours.origin).parent / source.relative_to(package), source)


def _lend(ours: Path, theirs: Path) -> None:
    compiled = Path(cache_from_source(ours, optimization="")).read_bytes()
    header = _header(ours)
    if not compiled.startswith(header) or ours.read_bytes() != theirs.read_bytes():
        return
    folder = theirs.with_name("__pycache__")
    folder.mkdir(exist_ok=True)
    # Exclusive, since a file that is there already may be a link into uv's cache.
    with (folder / Path(cache_from_source(theirs, optimization="")).name).open("xb") as file:
        file.write(_header(theirs) + compiled.removeprefix(header))


def _header(source: Path) -> bytes:
    """How bytecode begins while it is current for `source` (PEP 552)."""
    status = source.stat()
    return MAGIC_NUMBER + struct.pack("<III", 0, int(status.st_mtime) % 2**32, status.st_size)
