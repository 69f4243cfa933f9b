"""The formats that a corpus may hold, and what each needs."""

from __future__ import annotations

from importlib.util import find_spec

MAX_BYTES = 64 * 1024 * 1024

FORMATS = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "text",
    ".jsonl": "lines",
    ".csv": "csv",
    ".tsv": "csv",
    ".pdf": "pdf",
    ".docx": "docx",
    ".pptx": "pptx",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
}
# These are indexed as they are written. Each of the others has a module here that converts it.
PLAIN = ("markdown", "text", "lines")

_LIBRARIES = {
    "pdf": ("pypdfium2", "pdfplumber"),
    "docx": ("lxml", "mammoth", "selectolax", "webencodings"),
    "pptx": ("pptx",),
    "xlsx": ("lxml", "openpyxl"),
    "html": ("selectolax", "webencodings"),
}


def is_installed(format_name: str) -> bool:
    return all(find_spec(library) for library in _LIBRARIES.get(format_name, ()))
