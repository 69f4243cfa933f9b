"""Builds the Python interpreter: CPython from componentize-py, stopped after the guest's start."""

import os
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import wasmtime

from . import SOURCES
from .binary import Import, Module, read_component, read_module
from .glue import read_glue
from .linking import link

_BINDINGS = "libcomponentize_py_bindings.so"
_COMPONENTIZE = "import sys, componentize_py; sys.exit(componentize_py.script())"


def build(work: Path) -> bytes:
    # The others adapt the component to WASI, which the glue stands in for.
    modules = [
        read_module(name, data)
        for name, data in read_component(_componentize(work)).items()
        if name in ("main", "__init") or name.endswith(".so")
    ]
    libraries = [module for module in modules if module.name.endswith(".so")]
    (main,) = (module for module in modules if module.name == "main")

    def locate(module: Module, wanted: Import) -> tuple[str, str]:
        """https://github.com/WebAssembly/tool-conventions/blob/main/DynamicLinking.md"""
        if wanted.name in ("__memory_base", "__table_base"):
            return "main", f"{module.name}:{wanted.name.removeprefix('__')}"
        if wanted.module.startswith("GOT."):
            own = f"{module.name}:{wanted.name}"
            return "main", own if own in main.exports else wanted.name
        if wanted.module != "env":
            return wanted.module, wanted.name
        owners = (each.name for each in (*libraries, main) if wanted.name in each.exports)
        return next(owners, "env"), wanted.name

    glue = read_glue("python")
    return link([*modules, *glue.modules], locate, glue.exports | {"call": _BINDINGS})


def _componentize(work: Path) -> bytes:
    bytecode = shutil.ignore_patterns("__pycache__")
    guest = shutil.copytree(SOURCES / "python", work / "guest", ignore=bytecode)
    shutil.copytree(str(files("tzdata")), guest / "tzdata", ignore=bytecode)
    extension = wasmtime.wat2wasm((guest / "hash_seed.wat").read_text("utf-8"))
    (guest / "hash_seed.abi3.so").write_bytes(extension)
    command = [sys.executable, "-c", _COMPONENTIZE, "--quiet", "--wit-path", "guest.wit"]
    command += ["componentize", "--stub-wasi", "--output", str(work / "component.wasm"), "guest"]
    # It adds the packages of the environment that it finds to the guest's path, so it gets none.
    (work / "empty" / "lib" / "site-packages").mkdir(parents=True)
    environment = os.environ | {"VIRTUAL_ENV": str(work / "empty")}
    subprocess.run(command, cwd=guest, env=environment, check=True)
    return (work / "component.wasm").read_bytes()
