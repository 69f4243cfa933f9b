"""The application's own tables: its conversations and its plants."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

SCHEMA = Path(__file__).parents[1] / "schema.sql"


class Store:
    def __init__(self, path: str | Path) -> None:
        self._path = path
        with self._transaction() as database:
            database.executescript(SCHEMA.read_text(encoding="utf-8"))

    def history(self, conversation: str) -> list[Any]:
        query = "SELECT role, content FROM messages WHERE conversation = ? ORDER BY id"
        return self._rows(query, conversation)

    def add_turn(self, conversation: str, question: str, answer: str) -> None:
        with self._transaction() as database:
            database.executemany(
                "INSERT INTO messages (conversation, role, content) VALUES (?, ?, ?)",
                [(conversation, "user", question), (conversation, "assistant", answer)],
            )

    def find_plants(self, name: str) -> list[Any]:
        query = "SELECT name, price, in_stock FROM plants WHERE instr(lower(name), ?)"
        return self._rows(query, name.lower().removesuffix("s"))

    def _rows(self, query: str, *parameters: str) -> list[Any]:
        with self._transaction() as database:
            database.row_factory = sqlite3.Row
            return [dict(row) for row in database.execute(query, parameters)]

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        # A connection belongs to one thread, and a host function runs on a thread of its own.
        with closing(sqlite3.connect(self._path)) as database, database:
            yield database
