"""Removes credentials from all that an evaluation keeps."""

from __future__ import annotations

from base64 import b64decode, b64encode
from collections.abc import Iterable
from typing import Any

from twincast_runtime.host.storage import Recording
from twincast_runtime.values.media import is_utf8

from ..verify.record.credentials import Credentials
from ..verify.record.replies import texts_of_files
from .case import Case

_OF_A_CASE = {"input", "history", "state", "expected", "expect"}

# These hold what came from outside. The rest is twincast's own, and a short secret such as `node`
# must not change it.
_FOREIGN = {
    *("input", "expected", "history", "state", "caller", "models"),
    *("final_output", "draft", "artifacts", "pending", "message", "approvals", "requests"),
    *("args", "value", "shown", "actual", "live", "replayed"),
    *("text", "arguments", "structured", "parts", "detail", "files", "opaque"),
}


def credentials_of(secrets: Iterable[str], case: Case, recording: Recording | None) -> Credentials:
    content: list[Any] = [case.model_dump(include=_OF_A_CASE, exclude_unset=True)]
    if recording:
        content += [entry["reply"] for entry in recording.entries.values()]
        content += texts_of_files(recording)
    return Credentials(secrets, content)


def without(credentials: Credentials, record: Any) -> Any:
    """A record of a run, a case or a journal, with the credentials removed."""
    if isinstance(record, list):
        return [without(credentials, item) for item in record]
    if not isinstance(record, dict):
        return record
    return {
        key: credentials.remove(member) if key in _FOREIGN else without(credentials, member)
        for key, member in record.items()
    }


def contents_without(credentials: Credentials, contents: dict[str, str]) -> dict[str, str]:
    """Files by id, in base64. Only text can have something removed from it."""
    cleaned = dict(contents)
    for id, encoded in contents.items():
        if is_utf8(content := b64decode(encoded)):
            cleaned[id] = b64encode(credentials.remove(content.decode()).encode()).decode()
    return cleaned
