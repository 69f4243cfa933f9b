"""Writes an import's workflow files and its notes."""

from __future__ import annotations

from pathlib import Path

from ...emit.folder import replace_files
from ...folders import refuse_existing
from ...freeze.base.credentials import hide_credentials
from ...source.writing import yaml_text
from .conversion import Conversion, Kind, Note

NOTES = "import-notes.txt"

_HEADINGS: dict[Kind, str] = {
    "todo": "To do",
    "changed": "Behaves differently",
    "dropped": "Dropped",
}


def write_folder(conversion: Conversion, folder: Path) -> list[Path]:
    """Writes the files, overwriting none, and returns their paths.

    A credential in a place that has no rule of its own, such as a schema, is hidden here.
    """
    heading = f"Imported from {conversion.source}. See {NOTES}."
    texts = {
        name: yaml_text(document, heading, to_edit=True)
        for name, document in conversion.files.items()
    }
    texts |= conversion.texts
    for name, text in texts.items():
        if hide_credentials(text) != text:
            conversion.note("todo", name, f"A credential in {name} was replaced by (hidden).")
            texts[name] = hide_credentials(text, "(hidden)")
    texts[NOTES] = notes_text(conversion.notes)
    contents = conversion.copies | {name: text.encode() for name, text in texts.items()}
    refuse_existing(folder / name for name in contents)
    for name in contents:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    replace_files(folder, contents, [])
    return [folder / name for name in contents]


def notes_text(notes: list[Note]) -> str:
    sections = []
    for kind, heading in _HEADINGS.items():
        if lines := [f"  {note.at}\n    {note.text}\n" for note in notes if note.kind == kind]:
            sections.append(f"{heading}\n{''.join(lines)}")
    return "\n".join(sections)
