"""release.json: what a built folder holds. Verifying, publishing and bundling start from it."""

import glob
import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path

from twincast.emit.errors import EmitError, refuse_later
from twincast.emit.render import json_document
from twincast.folders import read_present
from twincast.source.files import has_workflow
from twincast_runtime.spec import Language

FORMAT = 1
RELEASE_FILE = "release.json"
SPEC_FILE = "spec.json"
SERVER_FILE = "server.json"
ENGINE_FOLDER = "engine"
MCPB_SUFFIX = ".mcpb"

# Listed files are installed, published and removed, so none may lie outside the folder.
LISTED_FILE = re.compile(rf"(?:{ENGINE_FOLDER}/)?\w[\w.+!-]*\.(?:whl|tgz|json|mcpb)")


@dataclass(frozen=True, kw_only=True)
class Release:
    """The names, versions and files of one build.

    `hashes` has every other file of the build, by its path from `folder`. `interpreters` has the
    digest of each one that the packages carry.
    """

    folder: Path = field(compare=False)
    name: str
    version: str
    spec_digest: str
    engine_version: str
    command: str
    pypi: str
    python_version: str
    module: str
    npm: str
    wheel_file: str
    tarball_file: str
    hashes: Mapping[str, str]
    interpreters: Mapping[Language, str] = field(default_factory=dict)

    @property
    def wheel(self) -> Path:
        return self.folder / self.wheel_file

    @property
    def tarball(self) -> Path:
        return self.folder / self.tarball_file

    @property
    def mcpb(self) -> Path | None:
        names = [path for path in self.hashes if path.endswith(MCPB_SUFFIX)]
        return self.folder / names[0] if names else None

    @property
    def server_json(self) -> Path | None:
        return self.folder / SERVER_FILE if SERVER_FILE in self.hashes else None

    @property
    def engine_files(self) -> list[Path]:
        """The engine's wheel and tarball; none when the packages have the engine inside."""
        return [self.folder / path for path in self.hashes if path.startswith(f"{ENGINE_FOLDER}/")]

    def to_json(self) -> dict[str, object]:
        stored = {each.name: getattr(self, each.name) for each in fields(self)}
        del stored["folder"]
        if not self.interpreters:  # An earlier twincast can then still read the file.
            del stored["interpreters"]
        return {"format": FORMAT, **stored}

    def to_bytes(self) -> bytes:
        return json_document(self.to_json()).encode()


def hash_content(content: bytes) -> str:
    return "sha256:" + hashlib.sha256(content).hexdigest()


def hash_files(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hash_content(content) for name, content in files.items()}


def attestations(path: Path) -> list[Path]:
    """The signed statements of provenance (PEP 740) that lie beside a file."""
    return sorted(path.parent.glob(f"{glob.escape(path.name)}.*.attestation"))


def is_dist(path: Path) -> bool:
    """Whether `path` is a built folder. One that holds a workflow too stands for the workflow."""
    return (path / RELEASE_FILE).exists() and not has_workflow(path)


def read_built_files(release: Release) -> dict[str, bytes]:
    """release.json, and each file that it lists and that is there."""
    return read_present(release.folder, [*release.hashes, RELEASE_FILE])


def read_release(dist: Path) -> Release:
    path, version = dist / RELEASE_FILE, None
    try:
        stored = json.loads(path.read_bytes())
        version = stored.get("engine_version")
        found = stored.pop("format")
        if found != FORMAT:
            refuse_later(path, version)
            raise EmitError(
                f"{path} has format {found}, and this twincast reads format {FORMAT}. "
                "Use the twincast that built it, or remove the file and build again."
            )
        release = Release(folder=dist, **stored)
        listed = [release.wheel_file, release.tarball_file, *release.hashes.keys()]
        if not all(LISTED_FILE.fullmatch(name) for name in listed):
            raise ValueError(listed)
    except OSError as error:
        raise EmitError(
            f"Cannot read {path}: {error.strerror}. Name a folder that `twincast build` wrote."
        ) from error
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        refuse_later(path, version)
        raise EmitError(
            f"{path} is not as `twincast build` writes it. Move it away, or use another folder."
        ) from error
    return release
