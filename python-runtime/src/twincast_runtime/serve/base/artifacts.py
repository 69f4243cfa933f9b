"""A result's pages and files outside the result: as files, and as MCP resources."""

from __future__ import annotations

import os
from binascii import a2b_base64
from typing import Any

from ...errors import UsageError
from ...protocol.result import Artifact
from ...values.json import digest
from ...values.media import extension_of, media_type_of
from ...values.text import printable
from .console import cause_of, print_error, write_stderr

_NOT_SAVED = "The {} was not saved. Use --artifacts DIR, or --json.\n"


def prepare_folder(folder: str | None) -> None:
    """Makes the folder before the run, so that nothing is spent on a page that cannot be kept."""
    if folder is None:
        return
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise UsageError(f"The folder {folder} cannot be made: {cause_of(error)}.") from None


def save_artifacts(artifacts: list[Artifact], folder: str | None, as_json: bool) -> bool:
    if folder is None:
        if artifacts and not as_json:
            write_stderr(_NOT_SAVED.format(_noun(artifacts[0])))
        return True
    for artifact in artifacts:
        content = artifact["content"]
        path = os.path.normpath(os.path.join(folder, _file_name(artifact)))
        try:
            with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(a2b_base64(content) if artifact.get("encoding") else content.encode())
        except OSError as error:
            print_error(f"The {_noun(artifact)} could not be saved as {path}: {cause_of(error)}.")
            return False
        title = f" ({printable(artifact['title'])})" if artifact.get("encoding") else ""
        write_stderr(f"Saved {path}{title}\n")
    return True


def as_resource(artifact: Artifact) -> dict[str, Any]:
    uri = f"twincast://artifacts/{_file_name(artifact)}"
    key = "blob" if artifact.get("encoding") else "text"
    resource = {"uri": uri, "mimeType": artifact["media_type"], key: artifact["content"]}
    return {"type": "resource", "resource": resource}


def _noun(artifact: Artifact) -> str:
    return "file" if artifact.get("encoding") else "page"


def _file_name(artifact: Artifact) -> str:
    """Named after its content, so that no model chooses a path and no file replaces another."""
    stem = digest(artifact["content"]).removeprefix("sha256:")[:16]
    if artifact.get("encoding"):
        kind = media_type_of(artifact["title"], artifact["media_type"], b"")
        return f"file-{stem}.{extension_of(kind)}"
    return f"report-{stem}.html"
