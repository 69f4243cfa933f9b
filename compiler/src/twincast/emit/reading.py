"""Takes the snapshot and its interpreters out of a built folder, a wheel or a tarball.

Nothing in them is trusted, executed or written to disk.
"""

import gzip
import io
import json
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, NamedTuple, TypeVar, get_args

from packaging.version import InvalidVersion, Version

from twincast import interpreters
from twincast.diagnostics import WorkflowError
from twincast.emit import carried, embedded
from twincast.emit.errors import EmitError, refuse_later
from twincast.emit.release import RELEASE_FILE, SPEC_FILE, Release, hash_content, read_release
from twincast.freeze.spec.saved import MAX_SNAPSHOT_BYTES, parse_saved_spec
from twincast.snapshot import Frozen, as_frozen, load_snapshot
from twincast_runtime.host.code import DESCRIPTION, MODULE
from twincast_runtime.spec import Language, languages_of

MAX_PACKAGE_BYTES = MAX_SNAPSHOT_BYTES + 32 * 1024 * 1024
"""Packed or unpacked: a snapshot of the greatest size, with room for all else."""

_MAX_TAR_MEMBERS = 10_000
_WHEEL, _TARBALL = ".whl", ".tgz"
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    gzip.BadGzipFile,
    zlib.error,
    EOFError,
    RuntimeError,  # What zipfile raises for an encrypted member.
    ValueError,
)
_CARRIED = [
    carried.path_of(language, name)
    for language in get_args(Language)
    for name in interpreters.FILES
]
_Found = TypeVar("_Found")


@dataclass(frozen=True)
class Packaged:
    """What a wheel or a tarball holds.

    `engine_version` is the engine that the package holds or requires, as semver or PEP 440.
    """

    frozen: Frozen
    engine_version: str


@dataclass(frozen=True)
class Dist:
    """A built folder whose files are all as `release` lists them, and all hold `frozen`."""

    release: Release
    frozen: Frozen


class _Contents(NamedTuple):
    snapshot: bytes
    engine_version: str
    carried: dict[str, bytes]
    embedded: bytes | None = None
    """None in a wheel, and in a tarball of release 0.1.0, which run spec.json itself."""


def read_snapshot(path: Path) -> Frozen:
    """The snapshot of a built folder, a wheel, a tarball, or what `load_snapshot` takes."""
    if path.is_dir():
        return read_dist(path).frozen if (path / RELEASE_FILE).exists() else load_snapshot(path)
    return read_package(path).frozen if is_package(path) else load_snapshot(path)


def is_package(path: Path) -> bool:
    return path.suffix.lower() in (_WHEEL, _TARBALL) and not path.is_dir()


def read_dist(folder: Path) -> Dist:
    release = read_release(folder)
    for name in dict.fromkeys(
        [SPEC_FILE, release.wheel_file, release.tarball_file, *release.hashes]
    ):
        if hash_content(_read_file(folder / name)) != release.hashes.get(name):
            raise EmitError(f"{folder / name} has changed since it was built. Build again.")
    try:
        frozen = load_snapshot(folder / SPEC_FILE)
    except WorkflowError:
        refuse_later(folder, release.engine_version)
        raise
    spec, package = frozen.outline, frozen.outline["package"]
    held = (frozen.digest, spec["name"], spec["version"], package["pypi"], package["npm"])
    if held != (release.spec_digest, release.name, release.version, release.pypi, release.npm):
        raise EmitError(f"{folder / RELEASE_FILE} describes another snapshot. Build again.")
    for path in (release.wheel, release.tarball):
        read = read_package(path)
        packaged = read.frozen
        if read.engine_version not in _spellings(release.engine_version):
            raise EmitError(f"{path} has another engine than {RELEASE_FILE} says. Build again.")
        if packaged.digest != frozen.digest:
            raise EmitError(f"{path} holds another snapshot than {SPEC_FILE}. Build again.")
        if carried.carried_digests(packaged) != release.interpreters:
            raise EmitError(f"{path} holds other interpreters than {RELEASE_FILE}. Build again.")
    return Dist(release, replace(frozen, interpreters=packaged.interpreters))


def read_package(path: Path, content: bytes | None = None) -> Packaged:
    """Reads a wheel or a tarball. With `content`, `path` only says which it is, and names it."""
    suffix = path.suffix.lower()
    if suffix not in (_WHEEL, _TARBALL):
        raise EmitError(f"{path} is neither a wheel ({_WHEEL}) nor an npm tarball ({_TARBALL}).")
    read = _read_wheel if suffix == _WHEEL else _read_tarball
    try:
        snapshot, engine_version, files, copy = read(
            path, _read_file(path) if content is None else content
        )
        text = snapshot.decode()
    except _DAMAGE as error:
        raise EmitError(f"{path} is damaged: {error}. Download or build it again.") from None
    try:
        spec = parse_saved_spec(text, path / SPEC_FILE)
    except WorkflowError:
        refuse_later(path, engine_version)
        raise
    frozen = replace(as_frozen(spec, path.parent, []), interpreters=carried.folder_in_memory(files))
    if copy is not None and not embedded.is_copy_of(frozen, copy):
        raise EmitError(
            f"{path} is damaged: its {embedded.FILE} holds another snapshot than its {SPEC_FILE}. "
            "Download or build it again."
        )
    _check_interpreters(path, frozen, files)
    return Packaged(frozen, engine_version)


def _spellings(version: object) -> set[str]:
    """A version as npm and as Python write it."""
    with suppress(InvalidVersion):
        return {str(version), str(Version(str(version)))}
    return set()


def _check_interpreters(path: Path, frozen: Frozen, files: dict[str, bytes]) -> None:
    """Each must be whole and have the digest that it states, by which it is stored and cached."""
    for language in languages_of(frozen.outline):
        found = {
            name: files.get(carried.path_of(language, name), b"") for name in interpreters.FILES
        }
        is_whole = all(found.values())
        if not is_whole or _stated_digest(found[DESCRIPTION]) != hash_content(found[MODULE]):
            raise EmitError(
                f"{path} is damaged: its interpreter for {language} is missing or has changed. "
                "Download or build it again."
            )


def _stated_digest(description: bytes) -> object:
    try:
        return json.loads(description)["digest"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None


def _read_wheel(path: Path, content: bytes) -> _Contents:
    with zipfile.ZipFile(io.BytesIO(content)) as wheel:

        def read(pattern: str) -> list[bytes]:
            names = [name for name in wheel.namelist() if re.fullmatch(pattern, name)]
            if len(names) > 1:
                raise _foreign(path)
            return [_read_bounded(path, wheel.open(name)) for name in names]

        snapshot = _only(path, read(r"[^/]+/spec\.json"))
        engine = b"".join(read(r"[^/]+/_engine/version\.py"))
        metadata = _only(path, read(r"[^/]+\.dist-info/METADATA")).partition(b"\n\n")[0]
        files = {name: file for name in _CARRIED for file in read(f"[^/]+/{re.escape(name)}")}
    inside = re.findall(rb'(?m)^VERSION = "(.+)"$', engine)
    required = re.findall(rb"(?m)^Requires-Dist: twincast-runtime==(.+)$", metadata)
    return _Contents(snapshot, _only(path, inside + required).decode(), files)


def _read_tarball(path: Path, content: bytes) -> _Contents:
    unpacked = _read_bounded(path, gzip.GzipFile(fileobj=io.BytesIO(content)))
    names = (SPEC_FILE, embedded.FILE, "snapshot.cjs", "package.json", *_CARRIED)
    wanted = {f"package/{name}": name for name in names}
    found: dict[str, bytes] = {}
    with tarfile.open(fileobj=io.BytesIO(unpacked), mode="r:") as tarball:
        for count, member in enumerate(tarball):
            if count == _MAX_TAR_MEMBERS or wanted.get(member.name) in found:
                raise _foreign(path)
            if member.name in wanted and member.isfile() and (file := tarball.extractfile(member)):
                found[wanted[member.name]] = _read_bounded(path, file)
    match json.loads(found.pop("package.json", b"null")):
        case {"dependencies": {"twincast-runtime": str(engine_version)}} if SPEC_FILE in found:
            copy = found.get(embedded.FILE, b"" if "snapshot.cjs" in found else None)
            files = {name: found[name] for name in _CARRIED if name in found}
            return _Contents(found[SPEC_FILE], engine_version, files, copy)
    raise _foreign(path)


def _read_file(path: Path) -> bytes:
    try:
        return _read_bounded(path, path.open("rb"))
    except OSError as error:
        raise EmitError(f"Cannot read {path}: {error.strerror}.") from None


def _read_bounded(path: Path, file: IO[bytes] | gzip.GzipFile) -> bytes:
    with file:
        content = file.read(MAX_PACKAGE_BYTES + 1)
    if len(content) > MAX_PACKAGE_BYTES:
        limit = MAX_PACKAGE_BYTES >> 20
        raise EmitError(f"{path} holds more than {limit} MiB, which no twincast package does.")
    return content


def _only(path: Path, found: Iterable[_Found]) -> _Found:
    match list(found):
        case [one]:
            return one
    raise _foreign(path)


def _foreign(path: Path) -> EmitError:
    return EmitError(
        f"{path} is not a workflow's package. Name a wheel or tarball that `twincast build` wrote."
    )
