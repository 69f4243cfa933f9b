"""Turns a file into passages, each of which makes sense when a model sees it alone."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from twincast_runtime.values.json import JsonError, parse
from twincast_runtime.values.template import as_text

from .....diagnostics import Diagnostic, Severity
from .....source.foreign.problem import Problem
from ....base.context import Context
from ....base.credentials import find_credential
from .documents import convert, read_plain
from .documents.formats import PLAIN
from .files import CorpusFile
from .markdown import sections
from .pieces import pieces

Passage: TypeAlias = tuple[str, str]
# A source, a title and a body.
_Part: TypeAlias = tuple[str, str, str]

_TITLE_CHARACTERS = 300
_RECORD = 'Write one object a line, such as {"text": "…", "source": "faq/12"}.'
_CREDENTIAL_FIX = "Remove it, unless it is only an example."


def read_passages(context: Context, file: CorpusFile) -> list[Passage]:
    warnings: list[Problem] = []
    read = _plain_parts if file.format in PLAIN else _converted_parts
    try:
        parts = list(read(file, warnings))
    except Problem as problem:
        context.diagnostics.append(_diagnostic(file, problem, "error"))
        return []
    context.diagnostics += [_diagnostic(file, warning, "warning") for warning in warnings]
    return [
        (source, f"{_shortened(title)}\n\n{piece}" if title else piece)
        for source, title, body in parts
        for piece in pieces(body)
    ]


def _plain_parts(file: CorpusFile, warnings: list[Problem]) -> Iterator[_Part]:
    text = read_plain(file.path)
    # Only a warning, since manuals are full of example keys.
    if (start := find_credential(text)) is not None:
        cause = "This looks like a credential, and every package will carry it."
        number = text.count("\n", 0, start) + 1
        warnings.append(Problem("literal-credential", cause, _CREDENTIAL_FIX, number))
    if file.format == "markdown":
        yield from ((file.source, title, body) for title, body in sections(text))
    elif file.format == "lines":
        for number, line in enumerate(text.split("\n"), start=1):
            if line.strip():
                yield _record(file, number, line)
    else:
        yield file.source, "", text


def _converted_parts(file: CorpusFile, warnings: list[Problem]) -> Iterator[_Part]:
    parts = convert(file.path, file.format, warnings)
    for title, body in parts:
        if find_credential(body) is not None:
            place = f"`{_shortened(title)}`" if title else "The file"
            cause = f"{place} has what looks like a credential, and every package will carry it."
            warnings.append(Problem("literal-credential", cause, _CREDENTIAL_FIX))
            break
    for title, body in parts:
        # Contracts set whole clauses in a heading's style, and a title is shortened.
        yield file.source, title, body if title == _shortened(title) else f"{title}\n\n{body}"


def _record(file: CorpusFile, number: int, line: str) -> _Part:
    try:
        record = parse(line)
    except JsonError as error:
        cause = f"The line cannot be read: {error}."
        raise Problem("invalid-record", cause, _RECORD, number) from None
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        cause = "The line is not an object with a string under `text`."
        raise Problem("invalid-record", cause, _RECORD, number)
    source, title = (
        "" if record.get(key) is None else as_text(record[key]) for key in ("source", "title")
    )
    return source or file.source, title, record["text"]


def _shortened(title: str) -> str:
    return title[:_TITLE_CHARACTERS]


def _diagnostic(file: CorpusFile, problem: Problem, severity: Severity) -> Diagnostic:
    place = str(file.path), problem.line, 1
    return Diagnostic(problem.code, *place, problem.cause, problem.fix, severity)
