"""Checks that packages hold nothing but their snapshot, by building them again from it.

Builds are reproducible, so whoever has read the snapshot and trusts twincast has read all that
runs. Only the twincast that made a package can make its bytes again.
"""

from dataclasses import dataclass, replace
from pathlib import Path

from packaging.version import InvalidVersion, Version

from twincast import interpreters
from twincast.emit.build import built_files
from twincast.emit.carried import carried_digests
from twincast.emit.reading import Dist, is_package, read_dist, read_package
from twincast.emit.release import RELEASE_FILE, hash_content
from twincast.emit.tarball import workflow_tarball
from twincast.emit.wheel import workflow_wheel
from twincast.phrases import printable
from twincast.snapshot import Frozen, load_snapshot
from twincast_runtime.host import VERSION


@dataclass(frozen=True)
class Rebuilt:
    """A snapshot, and what building it again has shown about the files that it came from.

    `altered` names the files that it does not build. `unchecked` says what could not be compared.
    """

    frozen: Frozen
    altered: str | None = None
    unchecked: str | None = None
    by_this_version: bool = True


def read_rebuilt(path: Path) -> Rebuilt:
    """Reads what `read_snapshot` does. A workflow or a spec.json has no code to compare."""
    if (path / RELEASE_FILE).is_file():
        return rebuild_dist(read_dist(path))
    return _rebuild_package(path) if is_package(path) else Rebuilt(load_snapshot(path))


def rebuild_dist(dist: Dist) -> Rebuilt:
    release, folder = dist.release, dist.release.folder
    if not _is_this_version(release.engine_version):
        return _by_another_version(dist.frozen, folder, release.engine_version)
    frozen, unchecked = _with_known_interpreters(dist.frozen, folder)
    _, files = built_files(frozen, folder, mcpb=release.mcpb is not None)
    expected = {name: hash_content(content) for name, content in files.items()}
    found = {**release.hashes, RELEASE_FILE: hash_content((folder / RELEASE_FILE).read_bytes())}
    names = [name for name in found | expected if found.get(name) != expected.get(name)]
    # The list of hashes differs whenever another file does.
    names = [name for name in names if name != RELEASE_FILE] or names
    return Rebuilt(dist.frozen, _altered([folder / name for name in names]), unchecked)


def _rebuild_package(path: Path) -> Rebuilt:
    packaged = read_package(path)
    if not _is_this_version(packaged.engine_version):
        return _by_another_version(packaged.frozen, path, packaged.engine_version)
    frozen, unchecked = _with_known_interpreters(packaged.frozen, path)
    _, content = (workflow_wheel if path.suffix.lower() == ".whl" else workflow_tarball)(frozen)
    is_same = content == path.read_bytes()
    return Rebuilt(packaged.frozen, _altered([] if is_same else [path]), unchecked)


def _is_this_version(version: object) -> bool:
    try:
        return Version(str(version)) == Version(VERSION)
    except InvalidVersion:
        return False


def _by_another_version(frozen: Frozen, path: Path, version: object) -> Rebuilt:
    unchecked = printable(
        f"Whether {path} is what its snapshot builds could not be checked: it says that twincast "
        f"{version} built it, and this is {VERSION}. Check it with that version."
    )
    return Rebuilt(frozen, unchecked=unchecked, by_this_version=False)


def _with_known_interpreters(frozen: Frozen, path: Path) -> tuple[Frozen, str | None]:
    """Each build of twincast has its own Python, so an interpreter may be unknown and yet sound."""
    ours = replace(frozen, interpreters=interpreters.FOLDER)
    known = carried_digests(ours)
    others = [name for name, digest in carried_digests(frozen).items() if digest != known[name]]
    if not others:
        return ours, None
    return frozen, (
        f"The interpreter for {' and '.join(others)} in {path} could not be checked, because it "
        "is not the one in this build of twincast. All other code was compared."
    )


def _altered(paths: list[Path]) -> str | None:
    if not paths:
        return None
    return (
        f"{', '.join(map(str, paths))} {'is' if len(paths) == 1 else 'are'} not what the snapshot "
        f"builds with twincast {VERSION}, so there may be code that the snapshot does not show. "
        "Do not install it. `twincast build` makes the true files from spec.json."
    )
