"""What guards read of a file: its name and any text, and never the id by which it is found."""

from __future__ import annotations

from ..protocol.files import Contents, File, as_file, keep_file, replacing_files, text_of
from ..spec import Redactor
from ..values.json import Json
from ..values.media import is_textual
from ..values.redaction import Redaction
from ..values.template import as_text
from ..values.work import Work


def with_files_read(value: Json, contents: Contents) -> Work[Json]:
    def read(file: File) -> Work[Json]:
        yield
        is_text = is_textual(file["media_type"])
        return [file["name"], text_of(contents, file["id"]) if is_text else None]

    return (yield from replacing_files(value, contents, read))


class FileRedaction(Redaction):
    """A redacted text is a new file. No journal holds that, since a replay makes it again."""

    def __init__(self, redactors: list[Redactor], contents: Contents) -> None:
        super().__init__(redactors)
        self._contents = contents

    def redacting(self, value: Json) -> Work[Json]:
        file = as_file(value, self._contents) if self._contents else None
        if file is None:
            return (yield from super().redacting(value))
        name = as_text((yield from super().redacting(file["name"])))
        text = text_of(self._contents, file["id"]) if is_textual(file["media_type"]) else ""
        changed = as_text((yield from super().redacting(text))) if text else text
        if changed == text:
            return {**file, "name": name}
        return keep_file(self._contents, name, file["media_type"], changed.encode())
