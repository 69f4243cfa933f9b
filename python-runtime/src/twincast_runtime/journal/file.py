"""A journal on disk: JSON Lines, readable by its owner alone."""

from __future__ import annotations

import os
from collections.abc import Callable

from ..debug import log_cause
from ..errors import UsageError
from ..json_lines import APPEND, error_code, make_folder_for, read_record, sync_name, write_whole
from ..values.json import canonical
from .lock import Claim, lock, unlock
from .recording import JournalRecord, Opening, Recording, read_recording

UNFINISHED = ("approval_required", "cancelled", "outcome_unknown")


class JournalFile:
    """Reads and writes one journal. It stores nothing until it is created or reopened."""

    def __init__(self, path: str) -> None:
        self.location = os.path.abspath(path)
        self._path = path
        self._descriptor: int | None = None
        self._claim: Claim | None = None
        self._is_name_synced = False

    def create(self, records: list[JournalRecord]) -> None:
        """Starts a new journal. It may replace that of a finished run, but no other content."""
        try:
            if not os.path.exists(self._path):
                os.close(os.open(self._path, APPEND, 0o600))
            # A device or a pipe has no folder to lock it in, and cannot be resumed.
            if os.path.isfile(self._path):
                self._claim = lock(self._path)
                self._empty_finished()
            self._descriptor = os.open(self._path, APPEND, 0o600)
            for record in records:
                self._write(record, False)
        except OSError as error:
            raise self._unwritable(error) from None

    def read(self, spec_digest: str) -> Recording:
        return self._parse(self._contents(), spec_digest)

    def reopen(self, spec_digest: str) -> Recording:
        """Opens the journal to resume it, and cuts off a torn last line.

        Nothing changes unless the whole file can be read.
        """
        try:
            if os.path.isfile(self._path):
                self._claim = lock(self._path)
            data = self._contents()
            recording = self._parse(data, spec_digest)
            self._descriptor = os.open(self._path, APPEND)
            whole = _whole_lines(data)
            os.ftruncate(self._descriptor, len(whole))
            write_whole(self._descriptor, "" if whole.endswith(b"\n") else "\n")
        except OSError as error:
            raise self._unwritable(error) from None
        return recording

    async def append(self, record: JournalRecord, durable: bool) -> bool:
        try:
            self._write(record, durable)
        except OSError as error:
            log_cause("cannot write the journal", error)
            return False
        return True

    def close(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
        if self._claim is not None:
            unlock(self._claim)

    def _write(self, record: JournalRecord, durable: bool) -> None:
        if self._descriptor is None:
            return
        write_whole(self._descriptor, f"{canonical(record)}\n")
        if not durable or self._claim is None:
            return
        os.fsync(self._descriptor)
        if not self._is_name_synced:
            # The claim lies beside the journal, wherever links and the working folder lead by now.
            sync_name(self._claim.path)
            self._is_name_synced = True

    def _contents(self) -> bytes:
        try:
            with open(self._path, "rb") as file:
                return file.read()
        except OSError as error:
            raise UsageError(
                f"Cannot read the journal {self._path} ({error_code(error)}). Check its path."
            ) from None

    def _parse(self, data: bytes, spec_digest: str) -> Recording:
        return read_recording(self._path, _text(_whole_lines(data)).split("\n"), spec_digest)

    def _empty_finished(self) -> None:
        """The path may be a link, such as /dev/stdout, so it is never removed."""
        last_line = _text(self._contents()).rstrip("\r\n").rpartition("\n")[2]
        if last_line and not _ends_run(last_line):
            raise UsageError(
                f"{self._path} exists and is not the journal of a finished run. "
                "Resume it, remove it, or choose another path for the journal."
            )
        os.chmod(self._path, 0o600)
        os.truncate(self._path, 0)

    def _unwritable(self, error: OSError) -> UsageError:
        return UsageError(
            f"Cannot write the journal {self._path} ({error_code(error)}). "
            "Check its folder and free space."
        )


class JournalOnPause:
    """Keeps the records in memory, and makes a file of them only if the run pauses."""

    def __init__(self, locate: Callable[[], str], opening: Opening) -> None:
        self.location = ""
        self._locate = locate
        self._records: list[JournalRecord] = [opening]
        self._file: JournalFile | None = None

    async def append(self, record: JournalRecord, durable: bool) -> bool:
        if self._file is None and record["type"] != "question":
            self._records.append(record)
            return True
        try:
            file = self._file or self._create()
        except (OSError, UsageError) as error:
            log_cause("cannot make the journal", error)
            return False
        return await file.append(record, durable)

    def close(self) -> None:
        if self._file is not None:
            self._file.close()

    def _create(self) -> JournalFile:
        self.location = self._locate()
        make_folder_for(self.location)
        self._file = JournalFile(self.location)
        self._file.create(self._records)
        return self._file


def _text(data: bytes) -> str:
    return data.decode("utf-8-sig", errors="replace")


def _whole_lines(data: bytes) -> bytes:
    """Drops a torn last line: one that has no line end and is not a whole record."""
    start = data.rfind(b"\n") + 1
    return data if isinstance(read_record(_text(data[start:])), dict) else data[:start]


def _ends_run(line: str) -> bool:
    record = read_record(line)
    if not isinstance(record, dict) or record.get("type") != "end":
        return False
    return record.get("stop_reason") not in UNFINISHED
