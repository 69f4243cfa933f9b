"""What code has in place of a terminal and of the system's randomness."""

import hashlib
import io
import logging
import os
import posix
import random
import sys
import time
from contextlib import suppress

_MOST_LINES = 1000
_LONGEST_LINE = 10_000


class _Bytes(io.BufferedIOBase):
    """The `buffer` of a stream of text."""

    def __init__(self, stream):
        self._stream = stream

    def writable(self):
        return True

    def write(self, data):
        self._stream.write(str(data, errors="replace"))
        return len(data)


class _Output(io.TextIOBase):
    """Passes whole lines to the host, and drops a flood."""

    encoding = "utf-8"

    def __init__(self):
        self.send = None
        self.buffer = _Bytes(self)
        self._line = ""
        self._room = _MOST_LINES

    def writable(self):
        return True

    def reconfigure(self, **settings):
        """Scripts call this to get UTF-8, which they have already."""

    def write(self, text):
        if self._room:
            *lines, rest = (self._line + text).split("\n", self._room)
            self._line = rest[:_LONGEST_LINE]
            self._room -= len(lines)
            for line in lines:
                self.send(line[:_LONGEST_LINE].encode(errors="replace"))
        return len(text)

    def finish(self):
        if self._line:
            self.write("\n")


output = _Output()
_state = b""


def install(send):
    output.send = send
    sys.stdout = sys.stderr = sys.__stdout__ = sys.__stderr__ = output
    sys.stdin = sys.__stdin__ = io.StringIO()
    os.urandom = posix.urandom = random._urandom = _random_bytes
    seed_with = random.Random.seed

    def seed_generator(self, a=None, version=2):
        seed_with(self, _random_bytes(32) if a is None else a, version)

    random.Random.seed = seed_generator
    random.seed = random._inst.seed


def begin(seed):
    """Replaces what would otherwise date from the build."""
    global _state
    _state = bytes.fromhex(seed)
    random.seed()
    logging._startTime = time.time_ns()


def finish():
    """Code may have put a stream of its own around the buffer."""
    with suppress(Exception):
        sys.stdout.flush()
    output.finish()


def _random_bytes(size, /):
    global _state
    if size < 0:
        raise ValueError("negative argument not allowed")
    stream = hashlib.shake_256(_state).digest(32 + size)
    _state = stream[:32]
    return stream[32:]
