"""Where conversations and paused runs are kept, and how their files are written."""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Mapping

from .variables import read_variable

APPEND = os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)


def state_file(environ: Mapping[str, str], kind: str, name: str) -> str:
    folder = read_variable(environ, "TWINCAST_STATE_DIR")
    folder = folder or os.path.join(_user_state_folder(environ), "twincast")
    return os.path.abspath(os.path.join(folder, kind, f"{name}.jsonl"))


def make_folder_for(path: str) -> None:
    os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)


def write_whole(descriptor: int, text: str) -> None:
    rest = memoryview(text.encode())
    while rest:
        rest = rest[os.write(descriptor, rest) :]


def error_code(error: OSError) -> str:
    return errno.errorcode.get(error.errno or 0, "EIO")


def _user_state_folder(environ: Mapping[str, str]) -> str:
    home = os.path.expanduser("~")
    if sys.platform == "win32":
        return read_variable(environ, "LOCALAPPDATA") or os.path.join(home, "AppData", "Local")
    if sys.platform == "darwin":
        return os.path.join(home, "Library", "Application Support")
    return read_variable(environ, "XDG_STATE_HOME") or os.path.join(home, ".local", "state")
