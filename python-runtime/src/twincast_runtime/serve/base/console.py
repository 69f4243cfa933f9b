"""What the command says and is told: output, messages, typed text and signals.

All text is UTF-8 with LF line ends, whatever the locale and the platform.
"""

from __future__ import annotations

import asyncio
import errno
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_CAUSES = {
    "EACCES": "permission is denied",
    "EISDIR": "it is a folder",
    "ENOENT": "there is no such file",
    "ENOSPC": "the disk is full",
}


def print_line(text: str) -> bool:
    """Prints a line. False when standard output takes no more, so that the caller can stop."""
    return write_stdout(f"{text}\n")


def write_stdout(text: str) -> bool:
    try:
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
    except OSError as error:
        # Python flushes once more at exit, and would report the same failure with a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            print_error(f"Cannot write the output: {cause_of(error)}.")
        return False
    return True


def print_error(message: str) -> None:
    write_stderr(f"error: {message}\n")


def write_stderr(text: str) -> None:
    with suppress(OSError):
        sys.stderr.buffer.write(text.encode(errors="surrogateescape"))
        sys.stderr.buffer.flush()


def cause_of(error: OSError) -> str:
    """Words an error, since the system's own wording differs between Python and Node."""
    code = errno.errorcode.get(error.errno or 0, "unknown error")
    return _CAUSES.get(code, code)


def as_typed(text: str) -> str:
    """An argument or a variable read as UTF-8, where Python has used the locale's encoding."""
    return os.fsencode(text).decode(errors="replace")


@contextmanager
def stop_on_signals(stop: asyncio.Event) -> Iterator[None]:
    """Turns SIGINT, SIGTERM and Windows' Ctrl+Break into `stop`.

    A repeated signal does no more than the first, since launchers forward a second Ctrl-C.
    """
    loop = asyncio.get_running_loop()
    previous = {
        number: signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        for name in ("SIGINT", "SIGTERM", "SIGBREAK")
        if (number := getattr(signal, name, None))
    }
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
