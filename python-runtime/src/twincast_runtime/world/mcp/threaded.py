"""A child process for an event loop that cannot start one, with threads on its pipes.

The selector loop on Windows is such a loop, and Jupyter, Tornado and psycopg choose it:
https://docs.python.org/3/library/asyncio-platforms.html#subprocess-support-on-windows
"""

from __future__ import annotations

import asyncio
import contextlib
import os
import queue
import subprocess
import threading
from collections.abc import Callable, Mapping
from typing import IO, Any

_PIECE_BYTES = 65_536


class ThreadedProcess(asyncio.SubprocessTransport):
    """Starts `command`, which a shell reads if it is a text, and reports as asyncio's own would."""

    def __init__(
        self, command: str | list[str], env: Mapping[str, str], events: asyncio.SubprocessProtocol
    ) -> None:
        super().__init__()
        self._loop = asyncio.get_running_loop()
        self._events = events
        self._process = process = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        assert process.stdin and process.stdout and process.stderr
        self._input = _Input(process.stdin)
        self._outputs = {1: _Output(), 2: _Output()}
        events.connection_made(self)
        readers = [_started(self._read, 1, process.stdout), _started(self._read, 2, process.stderr)]
        _started(self._wait, readers)

    def get_pid(self) -> int:
        return self._process.pid

    def get_returncode(self) -> int | None:
        return self._process.returncode

    def get_pipe_transport(self, fd: int) -> asyncio.BaseTransport:
        return self._outputs[fd] if fd else self._input

    def close(self) -> None:
        self._input.close()
        self._process.kill()
        for output in self._outputs.values():
            output.resume_reading()

    def _read(self, fd: int, pipe: IO[bytes]) -> None:
        """Reads the next piece only when the loop has taken the last, so that nothing piles up."""
        output = self._outputs[fd]
        with pipe, contextlib.suppress(OSError):
            while output.is_wanted.wait() and (piece := os.read(pipe.fileno(), _PIECE_BYTES)):
                output.is_wanted.clear()
                self._on_loop(self._deliver, fd, piece)
        self._on_loop(self._events.pipe_connection_lost, fd, None)

    def _deliver(self, fd: int, piece: bytes) -> None:
        self._events.pipe_data_received(fd, piece)
        if not self._outputs[fd].is_paused:
            self._outputs[fd].is_wanted.set()

    def _wait(self, readers: list[threading.Thread]) -> None:
        self._process.wait()
        self._on_loop(self._events.process_exited)
        for reader in readers:
            reader.join()
        self._on_loop(self._events.connection_lost, None)

    def _on_loop(self, call: Callable[..., object], *arguments: Any) -> None:
        with contextlib.suppress(RuntimeError):  # The loop is closed.
            self._loop.call_soon_threadsafe(call, *arguments)


class _Output(asyncio.ReadTransport):
    """It is paused only while it delivers a piece."""

    def __init__(self) -> None:
        super().__init__()
        self.is_paused = False
        self.is_wanted = threading.Event()
        self.is_wanted.set()

    def pause_reading(self) -> None:
        self.is_paused = True

    def resume_reading(self) -> None:
        self.is_paused = False
        self.is_wanted.set()


class _Input(asyncio.WriteTransport):
    def __init__(self, pipe: IO[bytes]) -> None:
        super().__init__()
        self._pieces: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._is_closing = False
        _started(self._write, pipe)

    def write(self, data: bytes | bytearray | memoryview) -> None:
        self._pieces.put(bytes(data))

    def close(self) -> None:
        self._is_closing = True
        self._pieces.put(None)

    def is_closing(self) -> bool:
        return self._is_closing

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while (piece := self._pieces.get()) is not None:
                pipe.write(piece)
                pipe.flush()
        self._is_closing = True


def _started(work: Callable[..., None], *arguments: Any) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, name="twincast-child", daemon=True)
    thread.start()
    return thread
