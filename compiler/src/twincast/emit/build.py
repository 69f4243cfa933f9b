"""A build: every file is made in memory, and only then is the output folder touched."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from twincast.emit.errors import EmitError
from twincast.emit.folder import replace_files
from twincast.emit.release import (
    ENGINE_FOLDER,
    RELEASE_FILE,
    SPEC_FILE,
    Release,
    hash_content,
    read_release,
)
from twincast.emit.tarball import engine_tarball, workflow_tarball
from twincast.emit.wheel import engine_wheel, workflow_wheel
from twincast.freeze.package import python_version
from twincast.snapshot import Frozen
from twincast_runtime.version import VERSION


def build(frozen: Frozen, out: Path) -> Release:
    spec, package = frozen.spec, frozen.spec["package"]
    wheel_file, wheel = workflow_wheel(frozen)
    tarball_file, tarball = workflow_tarball(frozen)
    files = {SPEC_FILE: frozen.text.encode(), wheel_file: wheel, tarball_file: tarball}
    if package["engine"] == "dependency":
        for name, content in (engine_wheel(), engine_tarball()):
            files[f"{ENGINE_FOLDER}/{name}"] = content

    release = Release(
        folder=out,
        name=spec["name"],
        version=spec["version"],
        spec_digest=frozen.digest,
        engine_version=VERSION,
        command=package["command"],
        pypi=package["pypi"],
        python_version=python_version(spec["version"]),
        module=package["module"],
        npm=package["npm"],
        wheel_file=wheel_file,
        tarball_file=tarball_file,
        hashes={path: hash_content(content) for path, content in files.items()},
    )
    _write(out, files | {RELEASE_FILE: release.to_bytes()})
    return release


def _write(out: Path, files: Mapping[str, bytes]) -> None:
    try:
        stale = [path for path in _earlier_files(out) if path not in files]
        replace_files(out, files, stale)
    except OSError as error:
        raise EmitError(
            f"Cannot write {error.filename2 or error.filename or out}: {error.strerror}. "
            "Nothing was changed. Correct that, or name another folder with --out."
        ) from error
    if any(path.startswith(f"{ENGINE_FOLDER}/") for path in stale):
        with suppress(OSError):  # It stays if anything else is in it.
            (out / ENGINE_FOLDER).rmdir()


def _earlier_files(out: Path) -> list[str]:
    """What the last build wrote here. A file that has changed since is no longer ours."""
    if not (out / RELEASE_FILE).exists():
        return []
    return [
        path
        for path, digest in read_release(out).hashes.items()
        if (out / path).is_file() and hash_content((out / path).read_bytes()) == digest
    ]
