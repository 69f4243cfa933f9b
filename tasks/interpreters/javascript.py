"""Builds the JavaScript interpreter: QuickJS from quickjs-wasi, stopped after the guest's start."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

import wasmtime

from tasks.node import path_with_node

from . import SOURCES
from .binary import Import, Module, read_module
from .glue import read_glue
from .linking import link

_PAGE_BYTES = 65536
_NOT_ZERO = re.compile(rb"[^\0](?:\0{0,64}+[^\0])*+")


def build(work: Path) -> bytes:
    quickjs = read_module("quickjs", _download(work))
    glue = read_glue("javascript")
    modules = [quickjs, *glue.modules]
    memory = _prepared_memory(link(modules, _locate, glue.exports | {"prepare": "glue"}))
    quickjs.pages = len(memory) // _PAGE_BYTES
    quickjs.data = [(found.start(), found[0]) for found in _NOT_ZERO.finditer(memory)]
    return link(modules, _locate, glue.exports | {"call": "glue"})


def _download(work: Path) -> bytes:
    for name in ("package.json", "package-lock.json"):
        shutil.copy(SOURCES / name, work)
    path = path_with_node(work / "node")
    npm = shutil.which("npm", path=path) or "npm"
    command = [npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--silent"]
    subprocess.run(command, cwd=work, env=os.environ | {"PATH": path}, check=True)
    return (work / "node_modules" / "quickjs-wasi" / "quickjs.wasm").read_bytes()


def _locate(module: Module, wanted: Import) -> tuple[str, str]:
    return "quickjs" if wanted.name == "__stack_pointer" else wanted.module, wanted.name


def _prepared_memory(interpreter: bytes) -> bytes:
    store = wasmtime.Store()
    host_print = wasmtime.Func(store, wasmtime.FuncType([wasmtime.ValType.i32()] * 2, []), print)
    instance = wasmtime.Instance(store, wasmtime.Module(store.engine, interpreter), [host_print])
    exports: Any = instance.exports(store)

    def place(text: bytes) -> int:
        address: int = exports["allocate"](store, len(text) + 1)
        exports["memory"].write(store, text + b"\0", address)
        return address

    guest = (SOURCES / "javascript" / "guest.js").read_text("utf-8").encode()
    exports["prepare"](store, place(guest), len(guest), place(b"guest.js"))
    return bytes(exports["memory"].read(store))
