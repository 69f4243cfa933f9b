"""Stored conversations: a file for each, with a line for each turn.

A turn is added by one write to the end of the file, which the operating system keeps apart from
those of other threads and processes. So no lock is needed, and a crash can tear only the last line.
The turn that follows a torn line says so, and any other line that cannot be read is damage.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import NamedTuple, Protocol

from ...json_lines import APPEND, error_code, make_folder_for, read_record, sync_name, write_whole
from ...protocol.effects import Turn
from ...values.json import Json, canonical, digest
from ...values.text import trim
from ..failure import Failure
from .folder import state_file

FORMAT = 1

_AFTER_TORN_LINE = '{"after_torn_line":true'


class Conversation(NamedTuple):
    """What identifies a conversation."""

    workflow: str
    caller: str | None
    session: str | None


class Conversations(Protocol):
    """A store of conversations. Both methods may raise `Failure`."""

    async def recall(self, conversation: Conversation, count: int) -> list[Turn]:
        """The last `count` turns, oldest first."""

    async def remember(self, conversation: Conversation, run_id: str, turn: Turn) -> None:
        """Adds a turn. A resumed run may add its turn again, which must count once."""


class ConversationFiles:
    def __init__(self, environ: Mapping[str, str]) -> None:
        self._environ = environ

    async def recall(self, conversation: Conversation, count: int) -> list[Turn]:
        path = self._path(conversation)
        try:
            with open(path, encoding="utf-8-sig", errors="replace") as file:
                text = file.read()
        except FileNotFoundError:
            return []
        except OSError as error:
            raise _unavailable(path, error) from None
        return _read_turns(path, text.split("\n"))[-count:]

    async def remember(self, conversation: Conversation, run_id: str, turn: Turn) -> None:
        path = self._path(conversation)
        try:
            make_folder_for(path)
            descriptor = os.open(path, APPEND, 0o600)
            try:
                is_torn = _ends_torn(path)
                record = {"format": FORMAT, "run_id": run_id, **turn, "after_torn_line": is_torn}
                write_whole(descriptor, ("\n" if is_torn else "") + f"{canonical(record)}\n")
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
            sync_name(path)
        except OSError as error:
            raise _unavailable(path, error) from None

    def _path(self, conversation: Conversation) -> str:
        name = digest(list(conversation)).removeprefix("sha256:")
        return state_file(self._environ, "conversations", name)


def _read_turns(path: str, lines: list[str]) -> list[Turn]:
    turns: dict[str, Turn] = {}
    for number, line in enumerate(lines, 1):
        record = read_record(line)
        if _is_turn(record):
            turns[record["run_id"]] = {"input": record["input"], "output": record["output"]}
            if "state" in record:
                turns[record["run_id"]]["state"] = record["state"]
        elif trim(line) and not (record is None and _was_torn(lines, number)):
            raise Failure("history_corrupt", path=path, line=number)
    return list(turns.values())


def _was_torn(lines: list[str], number: int) -> bool:
    """Whether a crash tore the line: it has no line end, or the next line says that it had none.

    That next line may be torn too.
    """
    if number == len(lines):
        return True
    start = lines[number][: len(_AFTER_TORN_LINE)]
    return start != "" and _AFTER_TORN_LINE.startswith(start)


def _is_turn(record: Json) -> bool:
    if not isinstance(record, dict) or canonical(record.get("format")) != str(FORMAT):
        return False
    has_texts = all(isinstance(record.get(key), str) for key in ("run_id", "input", "output"))
    return has_texts and isinstance(record.get("state", {}), dict)


def _ends_torn(path: str) -> bool:
    with open(path, "rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
        return file.read(1) not in (b"", b"\n")


def _unavailable(path: str, error: OSError) -> Failure:
    return Failure("history_unavailable", path=path, cause=error_code(error))
