"""Append-only files of JSON Lines, for journals and conversations."""

from __future__ import annotations

import errno
import os
from typing import Any

from .values.json import MAX_DEPTH, JsonError, parse

APPEND = os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)

_DISK_FAILURES = ("EIO", "ENOSPC", "EDQUOT")


def read_record(line: str) -> Any:
    """The line's value, or None when it is not JSON."""
    try:
        return parse(line, 2 * MAX_DEPTH)
    except JsonError:
        return None


def make_folder_for(path: str) -> None:
    """Makes the file's folder and those above it, so that they outlive a power cut."""
    folder = os.path.dirname(path)
    if folder == path or os.path.isdir(folder):
        return
    make_folder_for(folder)
    os.makedirs(folder, 0o700, exist_ok=True)
    sync_name(folder)


def sync_name(path: str) -> None:
    """Puts a file's name on the disk, which syncing the file does not do.

    See https://man7.org/linux/man-pages/man2/fsync.2.html.
    """
    try:
        descriptor = os.open(os.path.dirname(os.path.realpath(path)), os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        # Windows and some file systems cannot sync a folder at all.
        if error_code(error) in _DISK_FAILURES:
            raise


def write_whole(descriptor: int, text: str) -> None:
    rest = memoryview(text.encode())
    while rest:
        rest = rest[os.write(descriptor, rest) :]


def error_code(error: OSError) -> str:
    return errno.errorcode.get(error.errno or 0, "EIO")
