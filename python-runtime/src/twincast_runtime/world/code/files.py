"""The files in an interpreter's folder, which may lie in an archive."""

from __future__ import annotations

import hashlib
import json
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

DESCRIPTION, MODULE = "interpreter.json", "interpreter.wasm"


def read_digest(folder: Traversable) -> str:
    digest: str = json.loads((folder / DESCRIPTION).read_bytes())["digest"]
    return digest


def read_interpreter(folder: Traversable) -> bytes:
    module = (folder / MODULE).read_bytes()
    if f"sha256:{hashlib.sha256(module).hexdigest()}" != read_digest(folder):
        raise ValueError(f"{MODULE} does not have the digest in {DESCRIPTION}")
    return module
