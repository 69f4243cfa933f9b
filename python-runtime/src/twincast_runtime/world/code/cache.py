"""Keeps an interpreter's native code from one process to the next.

That code runs unchecked, so it is taken only from where no other user can write. A checksum at the
end of the file shows damage.
"""

from __future__ import annotations

import os
import sys
import tempfile
import zlib
from collections.abc import Mapping
from contextlib import suppress

from ..variables import read_variable

_CHECKSUM_BYTES = 4
# The CRC-32 of any data that ends in its own CRC-32.
_RESIDUE = 0x2144DF1C
_PIECE_BYTES = 256 * 1024


def cache_folder(environ: Mapping[str, str]) -> str:
    folder = read_variable(environ, "TWINCAST_CACHE_DIR")
    return os.path.abspath(folder or os.path.join(_user_cache_folder(environ), "twincast"))


def cache_file(environ: Mapping[str, str], name: str) -> str:
    return os.path.join(cache_folder(environ), "interpreters", f"{name}.cwasm")


def is_intact(path: str) -> bool:
    """Raises `OSError` if the file is missing, or another user could have written it."""
    _check_private(os.path.dirname(path))
    _check_private(path)
    checksum = 0
    with open(path, "rb") as file:
        while piece := file.read(_PIECE_BYTES):
            checksum = zlib.crc32(piece, checksum)
    return checksum == _RESIDUE


def store_file(path: str, code: bytearray) -> None:
    """Replaces the file in one step, so that processes which compile at once do no harm."""
    folder = os.path.dirname(path)
    os.makedirs(folder, mode=0o700, exist_ok=True)
    _check_private(folder)
    descriptor, aside = tempfile.mkstemp(dir=folder, suffix=".tmp")
    try:
        with open(descriptor, "wb") as file:
            file.write(code)
            file.write(zlib.crc32(code).to_bytes(_CHECKSUM_BYTES, "little"))
        os.replace(aside, path)
    finally:
        with suppress(FileNotFoundError):
            os.remove(aside)


def _check_private(path: str) -> None:
    """On Windows, a user's local application data is private by its access lists."""
    status = os.stat(path)
    if sys.platform != "win32" and (
        status.st_uid not in (0, os.getuid()) or status.st_mode & 0o022
    ):
        raise PermissionError(f"another user can write {path}")


def _user_cache_folder(environ: Mapping[str, str]) -> str:
    home = os.path.expanduser("~")
    if sys.platform == "win32":
        return read_variable(environ, "LOCALAPPDATA") or os.path.join(home, "AppData", "Local")
    if sys.platform == "darwin":
        return os.path.join(home, "Library", "Caches")
    return read_variable(environ, "XDG_CACHE_HOME") or os.path.join(home, ".cache")
