"""Opens a data set with the reader that its extension calls for."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ...source.foreign.problem import Problem, unreadable
from ...source.foreign.signatures import SAVE_AS, check_signature
from ...source.foreign.text import decode_lines
from .documents import json_entries, json_line_entries, yaml_entries
from .entry import Entry
from .findings import Findings
from .rows import FENCE, separated_rows
from .table import table_entries
from .versions import Versions

_DOCUMENTS = {
    **dict.fromkeys((".jsonl", ".ndjson"), json_line_entries),
    ".json": json_entries,
    **dict.fromkeys((".yaml", ".yml"), yaml_entries),
}
# Excel gives its tables with tabs the extension .txt.
_SEPARATED = (".csv", ".tsv", ".txt")
_WORKBOOKS = (".xlsx", ".xlsm")
_FORMATS = ".jsonl, .json, .yaml, .csv, .tsv or .xlsx"
_SIGNATURE_BYTES = 1024


def entries_in(path: Path, versions: Versions, findings: Findings) -> Iterator[Entry]:
    """Raises `Problem` or WorkflowError where the rest of the file cannot be read."""
    suffix = path.suffix.lower()
    try:
        _check_name(path, suffix)
        if suffix in _WORKBOOKS:
            # Only a workbook waits for its library to load.
            from .workbook import workbook_rows

            yield from table_entries(workbook_rows(path, findings), versions, findings)
        elif suffix in _SEPARATED:
            yield from table_entries(separated_rows(_lines(path)), versions, findings)
        else:
            lines = ("\n" if FENCE.fullmatch(line) else line for line in _lines(path))
            yield from _DOCUMENTS[suffix](lines, findings)
    except OSError as error:
        raise unreadable(error) from None


def _check_name(path: Path, suffix: str) -> None:
    if not path.exists():
        raise Problem("unreadable-file", "There is no such file.", "Check the data set's path.")
    if SAVE_AS.get(suffix) == ".xlsx":
        cause = f"A {suffix} file cannot be read."
        raise Problem("wrong-extension", cause, "Save it as .xlsx, or as CSV UTF-8.")
    if path.is_dir():
        cause = "This is a folder, and a data set is one file."
        raise Problem("unreadable-file", cause, f"Name a file that ends in {_FORMATS}.")
    if suffix not in (*_DOCUMENTS, *_SEPARATED, *_WORKBOOKS):
        cause = "The file's extension is not that of a data set."
        raise Problem("wrong-extension", cause, f"Save it as {_FORMATS}.")


def _lines(path: Path) -> Iterator[str]:
    with path.open("rb") as file:
        check_signature(file.read(_SIGNATURE_BYTES), "text")
        file.seek(0)
        try:
            yield from decode_lines(file)
        except Problem:
            # Only the whole of an archive tells which program saved it.
            check_signature(path.read_bytes(), "text")
            raise
