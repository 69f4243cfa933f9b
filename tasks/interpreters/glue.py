"""The modules, written as text, that give each interpreter the same exports."""

from pathlib import Path
from typing import NamedTuple

import wasmtime

from . import SOURCES
from .binary import Module, read_module


class Glue(NamedTuple):
    modules: list[Module]
    exports: dict[str, str]


def read_glue(language: str) -> Glue:
    modules = [assemble(SOURCES / "limits.wat"), assemble(SOURCES / language / "glue.wat")]
    return Glue(modules, {"begin": "limits", "trap_cause": "limits", "allocate": "glue"})


def assemble(path: Path) -> Module:
    return read_module(path.stem, bytes(wasmtime.wat2wasm(path.read_text("utf-8"))))
