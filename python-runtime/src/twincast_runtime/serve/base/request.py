"""The object that asks for a run: a line of a batch, or the arguments of the MCP tool."""

from __future__ import annotations

from typing import NamedTuple

from ...errors import UsageError
from ...options import GivenFile
from ...spec import Spec
from ...values.fields import text_at, value_at
from ...values.json import Json
from ...world.files import from_base64


class Request(NamedTuple):
    input: Json
    session: str | None
    caller: str | None
    files: list[GivenFile]


def read_request(value: Json, optional: list[str]) -> Request:
    """Checks the object. `optional` has the keys allowed beside `input`; null or "" is unset."""
    if not isinstance(value, dict) or "input" not in value:
        raise UsageError('Expected an object with the key "input".')
    known = ["input", *optional]
    if any(key not in known for key in value):
        raise UsageError(f"There is an unknown key. The keys are: {', '.join(known)}.")
    session, caller = _identifier(value, "session"), _identifier(value, "caller")
    return Request(value["input"], session, caller, _files(value.get("files")))


def file_keys(spec: Spec) -> list[str]:
    """The key for files, if the workflow takes any."""
    return ["files"] if "files" in spec else []


def _identifier(members: dict[str, Json], key: str) -> str | None:
    value = members.get(key)
    if value is not None and not isinstance(value, str):
        raise UsageError(f'"{key}" must be a string.')
    return value or None


def _files(value: Json) -> list[GivenFile]:
    """Never a path: whoever sends the request must not choose a file of this machine."""
    files: list[GivenFile] = []
    for item in value if isinstance(value, list) else [] if value is None else [None]:
        name, data = text_at(item, "name"), from_base64(value_at(item, "data"))
        if not name or data is None:
            raise UsageError(
                '"files" must be a list of {name, media_type, data}, with data in base64.'
            )
        files.append({"name": name, "media_type": text_at(item, "media_type"), "data": data})
    return files
