"""Compiles and runs an interpreter with wasmtime. All here blocks, and is for any thread."""

from __future__ import annotations

import atexit
import ctypes
import hashlib
import logging
import platform
import struct
import threading
from collections.abc import Mapping
from contextvars import ContextVar
from importlib.metadata import version
from importlib.resources.abc import Traversable
from typing import Any

import wasmtime

# Two settings have no wrapper in wasmtime's Python, and so are made through its C API.
from wasmtime import _ffi as c_api

from ...debug import log, log_cause
from .cache import cache_file, is_intact, store_file
from .files import read_digest, read_interpreter
from .replies import Call, Outcome, longest_reply

_stopped: ContextVar[threading.Event] = ContextVar("twincast_code_stopped")


class Program:
    """The interpreter in a folder, as native code. A call may use `stack_bytes` of its thread."""

    def __init__(self, folder: Traversable, environ: Mapping[str, str], stack_bytes: int) -> None:
        config = wasmtime.Config()
        config.epoch_interruption = True
        config.max_wasm_stack = stack_bytes
        # Never used, but wasmtime refuses one that is smaller.
        c_api.wasmtime_config_async_stack_size_set(config.ptr(), stack_bytes)
        self._engine = wasmtime.Engine(config)
        linker = wasmtime.Linker(self._engine)
        signature = wasmtime.FuncType([wasmtime.ValType.i32(), wasmtime.ValType.i32()], [])
        linker.define_func("host", "print", signature, _print, access_caller=True)
        self._template = linker.instantiate_pre(self._load(folder, environ))
        # Left to the end of the process, their finalizers would find wasmtime unloaded.
        atexit.register(self._engine.close)
        atexit.register(self._template.close)

    def run(self, call: Call, stopped: threading.Event) -> Outcome:
        """Ends in `WasmtimeError` at the first interrupt after `stopped` is set."""
        _stopped.set(stopped)
        with wasmtime.Store(self._engine) as store:
            store.set_epoch_deadline(1)
            c_api.wasmtime_store_epoch_deadline_callback(
                store.ptr(), _ON_INTERRUPT, None, _NO_FINALIZER
            )
            exports: Any = self._template.instantiate(store).exports(store)
            try:
                return _exchange(store, exports, call)
            except wasmtime.Trap as trap:
                log(f"the interpreter stopped: {trap.trap_code}")
                cause: int = exports["trap_cause"](store)
                return cause

    def interrupt(self) -> None:
        """Makes every running call look whether it was stopped."""
        self._engine.increment_epoch()

    def _load(self, folder: Traversable, environ: Mapping[str, str]) -> wasmtime.Module:
        # wasmtime itself refuses code for a processor with other features, which is then replaced.
        makers = [read_digest(folder), version("wasmtime"), platform.system(), platform.machine()]
        path = cache_file(environ, hashlib.sha256(" ".join(makers).encode()).hexdigest()[:32])
        try:
            if is_intact(path):
                return wasmtime.Module.deserialize_file(self._engine, path)
        except (OSError, wasmtime.WasmtimeError) as error:
            log_cause("cannot use the compiled interpreter", error)
        interpreter = read_interpreter(folder)
        _announce(f"Compiling the {folder.name} interpreter. This takes a few seconds.")
        module = wasmtime.Module(self._engine, interpreter)
        try:
            store_file(path, module.serialize())
        except OSError as error:
            log_cause("cannot keep the compiled interpreter", error)
            _announce(
                "It cannot be kept for next time. Set TWINCAST_CACHE_DIR to a private folder."
            )
        return module


def _exchange(store: wasmtime.Store, exports: Any, call: Call) -> Outcome:
    memory, request = exports["memory"], call.request.encode()
    exports["begin"](store, call.now, call.mebibytes)
    address = _unsigned(exports["allocate"](store, len(request)))
    memory.write(store, request, address)
    span = _unsigned(exports["call"](store, address, len(request)))
    start, size = struct.unpack("<II", memory.read(store, span, span + 8))
    return None if size > longest_reply(call) else _text(memory.read(store, start, start + size))


def _print(caller: Any, address: int, size: int) -> None:
    start = _unsigned(address)
    log(f"printed: {_text(caller['memory'].read(caller, start, start + size))}")


def _on_interrupt(context: Any, data: Any, next_deadline: Any, kind: Any) -> int:
    if _stopped.get().is_set():
        return ctypes.addressof(c_api.wasmtime_error_new(b"stopped").contents)
    next_deadline[0] = 1
    return 0


_ON_INTERRUPT = ctypes.CFUNCTYPE(
    ctypes.c_size_t,
    ctypes.POINTER(c_api.wasmtime_context_t),
    ctypes.c_void_p,
    ctypes.POINTER(ctypes.c_uint64),
    ctypes.POINTER(ctypes.c_uint8),
)(_on_interrupt)
_NO_FINALIZER = ctypes.CFUNCTYPE(None, ctypes.c_void_p)()


def _announce(text: str) -> None:
    """Unless the application has set up logging, this goes to standard error."""
    logging.getLogger("twincast").warning("twincast: %s", text)


def _unsigned(address: int) -> int:
    return address % 2**32


def _text(data: bytearray) -> str:
    return data.decode(errors="replace")
