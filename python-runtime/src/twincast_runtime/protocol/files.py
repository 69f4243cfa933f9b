"""Files in a run. A value holds only a small `File`, and the bytes lie apart in `Contents`.

So templates, guards and events handle a file like any JSON, and a journal holds its bytes once.
"""

from __future__ import annotations

import hashlib
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable
from typing import TypeAlias, TypedDict

from ..values.fields import members_at, text_at
from ..values.json import Json
from ..values.media import is_media_type
from ..values.work import Work, collecting

Contents: TypeAlias = dict[str, str]
"""The bytes of a run's files in base64, by id."""

_MEMBERS = {"id", "name", "media_type", "size"}


class File(TypedDict):
    """A file as a workflow sees it. `id` follows from the bytes, of which there are `size`."""

    id: str
    name: str
    media_type: str
    size: int


def file_id(data: bytes) -> str:
    return "file-" + hashlib.sha256(data).hexdigest()[:32]


def keep_file(contents: Contents, name: str, media_type: str, data: bytes) -> File:
    file = File(id=file_id(data), name=name, media_type=media_type, size=len(data))
    contents[file["id"]] = b2a_base64(data, newline=False).decode()
    return file


def data_of(contents: Contents, id: str) -> bytes:
    return a2b_base64(contents[id])


def text_of(contents: Contents, id: str) -> str:
    """A file's text, the same whichever system saved it."""
    return data_of(contents, id).decode("utf-8-sig", errors="replace").replace("\r\n", "\n")


def as_file(value: Json, contents: Contents) -> File | None:
    """The file that a value stands for, if the run has it. A model may have written the value."""
    id, name, kind = (text_at(value, key) for key in ("id", "name", "media_type"))
    if id not in contents or not is_media_type(kind) or not _MEMBERS.issuperset(members_at(value)):
        return None
    size = len(contents[id]) // 4 * 3 - contents[id][-2:].count("=")
    return File(id=id, name=name, media_type=kind, size=size)


def listed_files(value: Json, contents: Contents) -> list[File] | None:
    """The files of a value that is a file, null or a list of such values. None for any other."""
    if not isinstance(value, list):
        file = as_file(value, contents)
        return [file] if file else [] if value is None else None
    files: list[File] = []
    for item in value:
        if (inner := listed_files(item, contents)) is None:
            return None
        files += inner
    return files


def files_in(value: Json, contents: Contents) -> Work[list[File]]:
    """The files anywhere in a value, each once, in the order of their names."""
    found: dict[tuple[bytes, str, str], File] = {}

    def note(file: File) -> Work[Json]:
        yield
        found[file["name"].encode(), file["id"], file["media_type"]] = file
        return None

    yield from replacing_files(value, contents, note)
    return [found[key] for key in sorted(found)]


def replacing_files(
    value: Json, contents: Contents, replace: Callable[[File], Work[Json]]
) -> Work[Json]:
    if not contents or not isinstance(value, list | dict):
        return value
    yield
    if file := as_file(value, contents):
        return (yield from replace(file))
    inner = value if isinstance(value, list) else value.values()
    items = yield from collecting(replacing_files(item, contents, replace) for item in inner)
    return items if isinstance(value, list) else dict(zip(value, items, strict=True))
