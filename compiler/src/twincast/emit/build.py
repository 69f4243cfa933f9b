"""Builds a release: every file is made in memory, and only then is the output folder touched."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from twincast.emit.carried import carried_digests
from twincast.emit.errors import EmitError
from twincast.emit.folder import replace_files
from twincast.emit.mcpb import mcp_bundle
from twincast.emit.release import (
    ENGINE_FOLDER,
    MCPB_SUFFIX,
    RELEASE_FILE,
    SERVER_FILE,
    SPEC_FILE,
    Release,
    hash_content,
    read_release,
)
from twincast.emit.server_json import server_json
from twincast.emit.tarball import engine_tarball, workflow_tarball
from twincast.emit.wheel import engine_wheel, workflow_wheel
from twincast.freeze.spec.package import python_version
from twincast.snapshot import Frozen
from twincast_runtime.host import VERSION


def build(frozen: Frozen, out: Path, *, mcpb: bool = False) -> Release:
    """Writes the packages and release.json into `out`.

    A folder that has an MCP bundle keeps one, so that `verify` does not take it away.
    """
    earlier = _earlier_files(out)
    mcpb = mcpb or any(path.endswith(MCPB_SUFFIX) for path in earlier)
    release, files = built_files(frozen, out, mcpb=mcpb)
    _write(out, files, stale=[path for path in earlier if path not in files])
    return release


def built_files(frozen: Frozen, out: Path, *, mcpb: bool) -> tuple[Release, dict[str, bytes]]:
    """Every file of the build by its path from `out`, which is not touched."""
    spec, package = frozen.outline, frozen.outline["package"]
    # The tarball takes most memory to pack, so it goes first.
    tarball_file, tarball = workflow_tarball(frozen)
    wheel_file, wheel = workflow_wheel(frozen)
    files = {SPEC_FILE: frozen.content, wheel_file: wheel, tarball_file: tarball}
    if package["engine"] == "dependency":
        for name, content in (engine_wheel(), engine_tarball()):
            files[f"{ENGINE_FOLDER}/{name}"] = content
    if mcpb:
        files[f"{spec['name']}-{spec['version']}{MCPB_SUFFIX}"] = mcp_bundle(frozen)
    if package["mcp_name"]:
        files[SERVER_FILE] = server_json(spec).encode()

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
        interpreters=carried_digests(frozen),
    )
    return release, files | {RELEASE_FILE: release.to_bytes()}


def _write(out: Path, files: Mapping[str, bytes], stale: list[str]) -> None:
    try:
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
