"""What a package carries: its snapshot, and the interpreters of its own code's languages."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Mapping
from importlib.resources.abc import Traversable
from typing import TYPE_CHECKING

from twincast import interpreters
from twincast_runtime.host.offsets import OFFSETS_SUFFIX
from twincast_runtime.spec import Language, languages_of

# The gateway's runners load this module, and have no use for the rest of the compiler.
if TYPE_CHECKING:
    from twincast.snapshot import Frozen

FOLDER = "interpreters"


def path_of(language: Language, name: str) -> str:
    """The path of an interpreter's file, from the folder that holds spec.json."""
    return f"{FOLDER}/{language}/{name}"


def snapshot_files(frozen: Frozen) -> dict[str, bytes]:
    offsets = {f"spec.json{OFFSETS_SUFFIX}": frozen.offsets} if frozen.offsets else {}
    return {"spec.json": frozen.content} | offsets


def carried_files(frozen: Frozen) -> dict[str, bytes]:
    return {
        path_of(language, name): content
        for language in languages_of(frozen.outline)
        for name, content in interpreters.files(language, frozen.interpreters).items()
    }


def carried_digests(frozen: Frozen) -> dict[Language, str]:
    return {
        language: interpreters.describe(language, frozen.interpreters)["digest"]
        for language in languages_of(frozen.outline)
    }


def folder_in_memory(files: Mapping[str, bytes]) -> Traversable:
    """A folder of interpreters for an engine, from files that are named by `path_of`."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for path, content in files.items():
            writer.writestr(path, content)
    return zipfile.Path(archive, f"{FOLDER}/")
