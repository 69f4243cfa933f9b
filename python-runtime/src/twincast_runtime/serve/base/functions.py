"""Loads the host functions that `--tools` names."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
from types import ModuleType
from typing import Any, TextIO

from ...errors import UsageError
from ...spec import Spec, host_functions


def load_functions(spec: Spec, module: str) -> dict[str, object]:
    """What the module has under the functions' names. It is a file, or a name to import."""
    # What the functions print must not mix with results or with the messages of MCP.
    sys.stdout = _PrintingElsewhere(sys.stdout)
    try:
        loaded = _import(module)
    except (Exception, SystemExit) as error:
        raise UsageError(f"--tools cannot load {module}: {type(error).__name__}: {error}") from None
    functions = {name: _function(loaded, name) for name in host_functions(spec)}
    if missing := [name for name, function in functions.items() if not callable(function)]:
        raise UsageError(f"{module} lacks these functions: {', '.join(missing)}. Add them to it.")
    return functions


def _import(module: str) -> ModuleType:
    """As with `python FILE` and `python -m NAME`, the module can import its neighbours."""
    if module.endswith((".js", ".mjs", ".cjs", ".ts")):
        raise ImportError("this command runs on Python, so name a Python file")
    if not module.endswith(".py"):
        sys.path.insert(0, os.getcwd())
        return importlib.import_module(module)
    sys.path.insert(0, os.path.dirname(os.path.abspath(module)))
    found: Any = importlib.util.spec_from_file_location("twincast_tools", module)
    loaded = sys.modules[found.name] = importlib.util.module_from_spec(found)
    found.loader.exec_module(loaded)
    return loaded


def _function(module: ModuleType, name: str) -> object:
    """A tool's name may have a hyphen, and a function's cannot."""
    return getattr(module, name, None) or getattr(module, name.replace("-", "_"), None)


class _PrintingElsewhere:
    """Sends text to standard error. The command writes bytes to `buffer`, which stays as it is."""

    def __init__(self, stdout: TextIO) -> None:
        self.buffer, self.fileno = stdout.buffer, stdout.fileno

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stderr, name)
