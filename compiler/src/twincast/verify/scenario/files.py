"""A file in a scenario: one that a run is given, that a reply brings or that is expected."""

from __future__ import annotations

import hashlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    SerializationInfo,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
)

from twincast_runtime.values.media import extension_of, is_textual, is_utf8, media_type_of

from ...source.document import KeyPath

_LARGEST_INLINE = 4096


class _Reading(NamedTuple):
    folder: Path
    paths: set[Path]
    owner: str = "scenario"


_reading: ContextVar[_Reading] = ContextVar("reading")


@contextmanager
def reading_from(folder: Path, paths: set[Path], owner: str = "scenario") -> Iterator[None]:
    """Inside, a file's path starts at `folder`, and each that is read is added to `paths`."""
    token = _reading.set(_Reading(folder, paths, owner))
    try:
        yield
    finally:
        _reading.reset(token)


class ScenarioFile(BaseModel):
    """A file's name and contents. One that is written as a path is read at once.

    `data` is in base64. Without `media_type`, the name and the bytes tell it.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str = Field(min_length=1)
    media_type: str = Field(default="", pattern=r"^[ -~]*$")
    text: str | None = None
    data: str | None = None

    @classmethod
    def of(cls, name: str, media_type: str, content: bytes) -> Self:
        if is_textual(media_type) and is_utf8(content):
            return cls(name=name, media_type=media_type, text=content.decode())
        return cls(name=name, media_type=media_type, data=b64encode(content).decode())

    def content(self) -> bytes:
        if self.text is not None:
            return self.text.encode(errors="replace")
        return b64decode("".join((self.data or "").split()), validate=True)

    def kind(self) -> str:
        """The media type that an engine takes the file for."""
        return media_type_of(self.name, self.media_type, self.content())

    def as_json(self) -> dict[str, str]:
        """As `batch` and the MCP tool take a file."""
        data = b64encode(self.content()).decode()
        return {"name": self.name, "media_type": self.media_type, "data": data}

    @model_validator(mode="before")
    @classmethod
    def _read(cls, written: Any) -> Any:
        keys = {"path": written} if isinstance(written, str) else written
        if not isinstance(keys, dict) or "path" not in keys:
            return keys
        if not isinstance(keys["path"], str) or keys.keys() & {"text", "data"}:
            raise ValueError("write the file's `path` as text, with no `text` or `data` beside it")
        folder, paths, owner = _reading.get(_Reading(Path(), set()))
        path = folder / keys["path"]
        if not path.is_file():
            raise ValueError(f"there is no file {path}. A path starts at the {owner}'s folder")
        try:
            data = b64encode(path.read_bytes()).decode()
        except OSError as error:
            raise ValueError(f"{path} cannot be read: {error.strerror}") from error
        paths.add(path.resolve())
        return {"name": path.name, "data": data} | {key: keys[key] for key in keys if key != "path"}

    @model_validator(mode="after")
    def _has_one_content(self) -> Self:
        if (self.text is None) == (self.data is None):
            raise ValueError("give the file one of `path`, `text` and `data`")
        try:
            self.content()
        except ValueError as error:
            raise ValueError("write `data` in base64, or use `text` or `path`") from error
        return self

    @model_serializer(mode="wrap")
    def _write(self, keys_of: SerializerFunctionWrapHandler, info: SerializationInfo) -> Any:
        """With a dictionary as its context, a large file goes there and only its path is left."""
        if info.context is None or len(content := self.content()) <= _LARGEST_INLINE:
            return keys_of(self)
        # In a file with the ending .json or .yaml, `verify` would look for a scenario.
        extension = "txt" if is_textual(self.kind()) else extension_of(self.kind())
        path = f"files/{hashlib.sha256(content).hexdigest()[:16]}.{extension}"
        info.context[path] = content
        return {"name": self.name, "media_type": self.media_type, "path": path}


def marked_places(value: Any, count: int) -> Iterator[tuple[KeyPath, int]]:
    """Each path in the value at which `{file: N}` names one of `count` files, with its index."""
    marks = [{"file": number} for number in range(1, count + 1)]
    listed = enumerate(value) if isinstance(value, list) else ()
    for key, inner in value.items() if isinstance(value, dict) else listed:
        if inner in marks:
            yield (key,), marks.index(inner)
        else:
            yield from (((key, *path), index) for path, index in marked_places(inner, count))
