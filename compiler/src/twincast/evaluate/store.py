"""The cases of an evaluation and its finished runs, in SQLite beside the build.

Nothing else holds them all, so memory stays flat. A run is committed when it is graded, and so
outlives a kill.
"""

from __future__ import annotations

import json
import os
import secrets
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from twincast_runtime.host import UsageError
from twincast_runtime.host.storage import state_file

from .case import Case
from .records import GradedRun

Side: TypeAlias = Literal["new", "old"]

STORE_FILE = ".evaluation.sqlite"
_FORMAT = 1

# The cases themselves may hold secrets, so they are in a table that ends with the process.
_TABLES = f"""
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS evaluation (id TEXT, is_finished INTEGER);
CREATE TABLE IF NOT EXISTS ids (id TEXT PRIMARY KEY, slot TEXT);
CREATE TABLE IF NOT EXISTS runs (
    slot TEXT, side TEXT, repeat INTEGER, version TEXT, run TEXT, replies TEXT,
    PRIMARY KEY (slot, side, repeat)
);
CREATE TEMP TABLE cases (id TEXT, slot TEXT, keys TEXT);
CREATE TEMP TABLE occurrences (question TEXT PRIMARY KEY, count INTEGER);
PRAGMA user_version = {_FORMAT};
COMMIT;
"""


class Staged(NamedTuple):
    """A case, and the `slot` of its runs. That stays when rows are moved, added or renamed."""

    case: Case
    slot: str


class Store:
    """One evaluation's work. `version` is always a `Version.identity()`, or a saved file's hash."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.id = ""

    @property
    def journals(self) -> Path:
        """Runs under way may hold short secrets, so they stay out of the built folder."""
        return Path(state_file(os.environ, "evaluations", self.id)).with_suffix("")

    def stage(self, cases: Iterable[Case]) -> None:
        with self._database:
            for case in cases:
                keys = json.dumps(case.model_dump(by_alias=True, exclude_unset=True))
                row = (json.dumps(case.id), self._next_slot(case.question()), keys)
                self._database.execute("INSERT INTO cases VALUES (?, ?, ?)", row)
            self._database.execute("DELETE FROM occurrences")

    def begin(self, *, fresh: bool) -> None:
        """Goes on with the last evaluation, unless that was finished."""
        last = self._database.execute("SELECT id, is_finished FROM evaluation").fetchone()
        self.id, is_finished = last or ("", True)
        with self._database as database:
            if fresh or is_finished:
                self._remove_journals()
                self.id = secrets.token_hex(16)
                database.execute("DELETE FROM runs")
                database.execute("DELETE FROM evaluation")
                database.execute("INSERT INTO evaluation VALUES (?, 0)", (self.id,))
            database.execute("DELETE FROM ids")
            database.execute("INSERT INTO ids SELECT id, slot FROM cases")
        self.journals.mkdir(0o700, parents=True, exist_ok=True)
        # No other process has the store, so these are the claims of runs that were killed.
        for claim in self.journals.glob("*.lock-*"):
            claim.unlink()

    def finish(self) -> None:
        """The runs stay for `record --case`, until the next evaluation begins."""
        with self._database:
            self._database.execute("UPDATE evaluation SET is_finished = 1")
        self._remove_journals()

    def cases(self) -> Iterator[Staged]:
        for slot, keys in self._database.execute("SELECT slot, keys FROM cases ORDER BY rowid"):
            yield Staged(Case.model_validate(json.loads(keys)), slot)

    def runs(self, slot: str, side: Side, version: str) -> dict[int, GradedRun]:
        """By repeat, which counts from 0."""
        rows = self._database.execute(
            "SELECT repeat, run FROM runs WHERE slot = ? AND side = ? AND version = ? ORDER BY 1",
            (slot, side, version),
        )
        return {repeat: json.loads(run) for repeat, run in rows}

    def keep(
        self, slot: str, side: Side, repeat: int, version: str, run: GradedRun, replies: Any
    ) -> None:
        row = (slot, side, repeat, version, json.dumps(run), json.dumps(replies))
        with self._database:
            self._database.execute("REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?)", row)

    def keep_grade(self, slot: str, side: Side, repeat: int, run: GradedRun) -> None:
        with self._database:
            self._database.execute(
                "UPDATE runs SET run = ? WHERE slot = ? AND side = ? AND repeat = ?",
                (json.dumps(run), slot, side, repeat),
            )

    def take_saved(self, version: str, cases: Iterable[tuple[str, list[GradedRun]]]) -> None:
        """Adds each question's saved runs as the old version's. One that is there already stays."""
        with self._database as database:
            database.execute("DELETE FROM runs WHERE side = 'old' AND version != ?", (version,))
            for question, runs in cases:
                slot = self._next_slot(question)
                database.executemany(
                    "INSERT OR IGNORE INTO runs VALUES (?, 'old', ?, ?, ?, 'null')",
                    [(slot, repeat, version, json.dumps(run)) for repeat, run in enumerate(runs)],
                )

    def ids(self) -> Iterator[str]:
        return (json.loads(id) for [id] in self._database.execute("SELECT id FROM ids"))

    def recorded(self, id: str) -> list[tuple[GradedRun, Any]]:
        """The new version's runs of a case, each with its replies."""
        rows = self._database.execute(
            "SELECT run, replies FROM runs JOIN ids USING (slot) WHERE id = ? AND side = 'new'",
            (json.dumps(id),),
        )
        return [(json.loads(run), json.loads(replies)) for run, replies in rows]

    def _next_slot(self, question: str) -> str:
        """A question that is asked twice has two slots."""
        self._database.execute(
            "INSERT INTO occurrences VALUES (?, 1) ON CONFLICT DO UPDATE SET count = count + 1",
            (question,),
        )
        [count] = self._database.execute(
            "SELECT count FROM occurrences WHERE question = ?", (question,)
        ).fetchone()
        return f"{question}/{count}"

    def _remove_journals(self) -> None:
        # The id is read from a file, and must not lead to another folder.
        if self.id.isalnum():
            shutil.rmtree(self.journals, ignore_errors=True)


@contextmanager
def open_store(folder: Path) -> Iterator[Store]:
    """One process at a time can have it."""
    path = folder / STORE_FILE
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=0)) as database:
            if database.execute("PRAGMA user_version").fetchone()[0] > _FORMAT:
                raise UsageError(f"A later twincast wrote {path}. Use that, or remove the file.")
            database.executescript(_TABLES)
            yield Store(database)
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise UsageError(
                f"Another evaluation is using {folder}. Wait for it, or name a folder with --out."
            ) from error
        raise UsageError(
            f"Cannot use {path}, which keeps the finished runs: {error}. Check the folder's "
            "permissions and free space, or remove the file to begin anew."
        ) from error
