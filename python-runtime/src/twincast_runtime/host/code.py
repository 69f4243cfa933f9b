"""For a host that packages code, or asks an interpreter about a source without running it."""

import asyncio
import json
import math
import os
from concurrent.futures import ThreadPoolExecutor
from importlib.resources.abc import Traversable
from typing import Any, TypedDict

from ..errors import UsageError
from ..spec import Language
from ..values.json import Json, canonical
from ..world.code.cache import cache_folder
from ..world.code.files import DESCRIPTION, MODULE
from ..world.code.machine import load_machine
from ..world.code.replies import Call

__all__ = [
    "DESCRIPTION",
    "MODULE",
    "WASMTIME",
    "Examination",
    "Main",
    "Parameter",
    "cache_folder",
    "examine",
    "list_modules",
]

WASMTIME = "wasmtime>=51,<52"
"""What a wheel with code requires. It is one major release, since two calls use the C API."""

_MEBIBYTES = 1024
_REPLY_BYTES = 16 * 1024 * 1024


class SyntaxMistake(TypedDict):
    """Lines and columns count from 1."""

    message: str
    line: int
    column: int


class MissingImport(TypedDict):
    name: str
    line: int


class Parameter(TypedDict):
    name: str
    required: bool
    by_name: bool
    by_position: bool


class Main(TypedDict):
    """`parameters` is None if only running the source would show them."""

    line: int
    parameters: list[Parameter] | None
    more_by_name: bool
    more_by_position: bool


class Examination(TypedDict):
    """With a syntax error, nothing else is known. An import that may fail is never missing."""

    syntax_error: SyntaxMistake | None
    missing_imports: list[MissingImport]
    main: Main | None


def examine(interpreters: Traversable, language: Language, source: str) -> Examination:
    found: Examination | None = _ask(interpreters, language, {"task": "examine", "source": source})
    too_large = SyntaxMistake(message="it is too large or nested too deeply", line=1, column=1)
    return found or {"syntax_error": too_large, "missing_imports": [], "main": None}


def list_modules(interpreters: Traversable) -> list[str]:
    """The modules and packages that Python code can import."""
    names: list[str] = _ask(interpreters, "python", {"task": "modules"})
    return names


def _ask(interpreters: Traversable, language: Language, request: Json) -> Any:
    """Gives None if the interpreter traps."""
    folder = interpreters / language
    try:
        machine = load_machine(folder, os.environ).result()
    except (LookupError, OSError, ValueError) as error:
        raise UsageError(f"The interpreter in {folder} is damaged: {error}") from error
    running = machine.run(Call(canonical(request), 0.0, math.inf, _MEBIBYTES, _REPLY_BYTES))
    # The caller's own thread may have an event loop already.
    with ThreadPoolExecutor(1) as thread:
        outcome = thread.submit(asyncio.run, running).result()
    return json.loads(outcome) if isinstance(outcome, str) else None
