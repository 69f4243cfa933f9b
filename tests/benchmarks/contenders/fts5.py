"""The floor of building a corpus: SQLite's FTS5 indexes passages that are already cut."""

import pickle
import sqlite3
import sys
from pathlib import Path

passages, tokenizer = Path(sys.argv[1]), sys.argv[2]
file = passages.with_suffix(".db")
database = sqlite3.connect(file)
database.execute(f"CREATE VIRTUAL TABLE p USING fts5(source UNINDEXED, text, tokenize={tokenizer})")
database.executemany("INSERT INTO p VALUES (?, ?)", pickle.loads(passages.read_bytes()))
database.commit()
database.close()
file.unlink()
