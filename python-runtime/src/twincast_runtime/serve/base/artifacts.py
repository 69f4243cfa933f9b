"""A result's pages outside the result: as files, and as MCP resources."""

from __future__ import annotations

import os
from typing import Any

from ...errors import UsageError
from ...protocol.result import Artifact
from ...values.json import digest
from .console import cause_of, print_error, write_stderr

_NOT_SAVED = "The page was not saved. Use --artifacts DIR, or --json.\n"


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
            write_stderr(_NOT_SAVED)
        return True
    for artifact in artifacts:
        path = os.path.normpath(os.path.join(folder, _file_name(artifact)))
        try:
            with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(artifact["content"].encode())
        except OSError as error:
            print_error(f"The page could not be saved as {path}: {cause_of(error)}.")
            return False
        write_stderr(f"Saved {path}\n")
    return True


def as_resource(artifact: Artifact) -> dict[str, Any]:
    uri = f"twincast://artifacts/{_file_name(artifact)}"
    resource = {"uri": uri, "mimeType": artifact["media_type"], "text": artifact["content"]}
    return {"type": "resource", "resource": resource}


def _file_name(artifact: Artifact) -> str:
    """Named after its content, so that no model chooses a path and no page replaces another."""
    return f"report-{digest(artifact['content']).removeprefix('sha256:')[:16]}.html"
