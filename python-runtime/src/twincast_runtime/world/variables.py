"""The values of `${NAME}`: finding them before a run, and filling them into a request."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ..errors import UsageError
from ..protocol.effects import Fields, FilePiece, Wire
from ..protocol.files import Contents, data_of, text_of
from ..spec import Variable, VariableContract
from ..values.json import canonical
from ..values.text import percent_encode, trim
from ..values.url import parse_base

# Bytes that are not UTF-8 reach Python as surrogates, and Node as U+FFFD.
_UNSENDABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff\ufffd]")


def read_variable(source: Mapping[str, str], name: str) -> str | None:
    """The trimmed value. Empty is unset, and so is `${NAME}` that a client did not expand."""
    value = trim(source.get(name) or "")
    return None if value in ("", f"${{{name}}}") else value


def resolve_variables(
    contracts: list[VariableContract], environ: Mapping[str, str], env: Mapping[str, str]
) -> dict[str, str]:
    """A run's values, or `UsageError`. `env` wins, and an unset optional variable is left out."""
    values: dict[str, str] = {}
    problems: list[str] = []
    for contract in contracts:
        name = contract["name"]
        if not isinstance(env.get(name), str | None):
            problems.append(f"{name} must be a string.")
            continue
        value = _find(contract, environ, env)
        problem = _missing(contract) if value is None else _malformed(contract, value)
        if problem is not None:
            problems.append(f"{name} {problem}")
        elif value is not None:
            values[name] = value
    if problems:
        raise UsageError("\n  ".join(["Set these variables and run again:", *problems]))
    return values


def fill(wire: Wire, values: Mapping[str, str], contents: Contents | None = None) -> str | None:
    """Fills in the variables and files. None when a variable is unset outside any field.

    A file's bytes that are not UTF-8 stand as surrogates, for `surrogateescape` to turn back.
    """
    pieces: list[str] = []
    for part in wire:
        piece = _fill_part(part, values, contents or {})
        if piece is None:
            return None
        pieces.append(piece)
    return "".join(pieces)


def _find(
    contract: VariableContract, environ: Mapping[str, str], env: Mapping[str, str]
) -> str | None:
    value = read_variable(env, contract["name"])
    if value is None and contract["scope"] == "process":
        value = read_variable(environ, contract["name"])
    return contract["default"] if value is None else value


def _missing(contract: VariableContract) -> str | None:
    if not contract["required"]:
        return None
    problem = "is not set."
    if contract["scope"] == "caller":
        problem = "is not set. It belongs to one run, so pass it in `env`."
    return f"{problem} ({contract['description']})" if contract["description"] else problem


def _malformed(contract: VariableContract, value: str) -> str | None:
    """Never quotes the value: even an address may hold a password."""
    if _UNSENDABLE.search(value):
        return "holds a line break, a control character or bytes that are not UTF-8."
    if contract["base_url"] and parse_base(value) is None:
        return (
            "must be an address such as https://example.com/v1: "
            "http or https, an ASCII host, and no quotes, user, query or fragment."
        )
    return None


def _fill_part(
    part: str | Variable | Fields | FilePiece, values: Mapping[str, str], contents: Contents
) -> str | None:
    if isinstance(part, str):
        return part
    if part["kind"] == "file":
        return _fill_file(part, contents)
    if part["kind"] == "fields":
        fields = [fill(field, values, contents) for field in part["fields"]]
        return part["separator"].join(field for field in fields if field is not None)
    value = values.get(part["name"])
    if value is None:
        return None
    match part["encoding"]:
        case "none":
            return value
        case "base":
            return value.rstrip("/")
        case "percent":
            return percent_encode(value)
        case "json":
            return canonical(value)[1:-1]


def _fill_file(piece: FilePiece, contents: Contents) -> str:
    """A model can write the mark of a file that the run lacks, which then stands for nothing."""
    if piece["id"] not in contents:
        return ""
    match piece["encoding"]:
        case "base64":
            return contents[piece["id"]]
        case "json":
            return canonical(text_of(contents, piece["id"]))[1:-1]
        case "bytes":
            return data_of(contents, piece["id"]).decode(errors="surrogateescape")
