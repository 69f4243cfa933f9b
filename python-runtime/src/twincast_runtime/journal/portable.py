"""A journal as a value, which an application keeps where it likes. It is a journal file's text."""

from __future__ import annotations

import os

from ..errors import UsageError
from ..values.json import canonical
from ..values.text import trim
from .recording import JournalRecord, Opening, Recording, read_recording

_NAME = "that was passed as text"


def portable_text(journal: object) -> str | None:
    """A journal's text, or None for a path. No message may quote the text as if it were one."""
    if isinstance(journal, bytes | bytearray | memoryview):
        return bytes(journal).decode("utf-8-sig", errors="replace")
    if not isinstance(journal, str | os.PathLike):
        raise UsageError("resume needs the pending.journal of a paused run, or a journal's path.")
    is_text = isinstance(journal, str) and trim(journal).startswith(('{"', '"{'))
    return str(journal) if is_text else None


class PortableJournal:
    """Keeps the records in memory, and writes them out only if the run pauses."""

    def __init__(self) -> None:
        self.location = ""
        self._earlier = ""
        self._records: list[JournalRecord] = []

    def create(self, opening: Opening) -> None:
        self._records.append(opening)

    def reopen(self, text: str, spec_digest: str) -> Recording:
        """A text that was cut short may have lost a write, which must not be made again."""
        recording = read_recording(_NAME, text.split("\n"), spec_digest)
        if recording.closing is None:
            raise UsageError(f"The journal {_NAME} is cut short. Store all of pending.journal.")
        self._earlier = f"{trim(text)}\n"
        return recording

    async def append(self, record: JournalRecord, durable: bool) -> bool:
        self._records.append(record)
        return True

    def text(self) -> str:
        return self._earlier + "".join(f"{canonical(record)}\n" for record in self._records)
