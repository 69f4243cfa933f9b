"""A journal on disk: JSON Lines, readable by its owner alone."""

from __future__ import annotations

import errno
import os
from typing import Self

from ..errors import UsageError
from ..values.json import JsonError, canonical, parse
from .journal import JournalRecord, Opening

_UNFINISHED = ("approval_required", "cancelled", "outcome_unknown")


class JournalFile:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    @classmethod
    def create(cls, path: str, opening: Opening) -> Self:
        """Replaces the journal of a finished run, and nothing else."""
        try:
            if os.path.isfile(path):
                _remove_finished(path)
            flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)
            file = cls(os.open(path, flags, 0o600))
        except OSError as error:
            raise _unwritable(path, error) from None
        try:
            file._write(opening, False)
        except OSError as error:
            file.close()
            raise _unwritable(path, error) from None
        return file

    async def append(self, record: JournalRecord, durable: bool) -> bool:
        try:
            self._write(record, durable)
        except OSError:
            return False
        return True

    def close(self) -> None:
        os.close(self._descriptor)

    def _write(self, record: JournalRecord, durable: bool) -> None:
        rest = memoryview(f"{canonical(record)}\n".encode())
        while rest:
            rest = rest[os.write(self._descriptor, rest) :]
        if durable:
            os.fsync(self._descriptor)


def _remove_finished(path: str) -> None:
    with open(path, encoding="utf-8", errors="replace") as file:
        last_line = file.read().rstrip("\r\n").rpartition("\n")[2]
    if last_line and not _ends_run(last_line):
        raise UsageError(
            f"{path} exists and is not the journal of a finished run. "
            "Remove it, or choose another path for the journal."
        )
    os.remove(path)


def _ends_run(line: str) -> bool:
    try:
        record = parse(line)
    except JsonError:
        return False
    if not isinstance(record, dict) or record.get("type") != "end":
        return False
    return record.get("stop_reason") not in _UNFINISHED


def _unwritable(path: str, error: OSError) -> UsageError:
    code = errno.errorcode.get(error.errno or 0, "EIO")
    return UsageError(f"Cannot write the journal {path} ({code}). Check its folder and free space.")
