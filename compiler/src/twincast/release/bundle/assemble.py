"""Puts a bundle together in memory. Every path in it is relative, and nothing in it has a time."""

import hashlib
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from twincast.emit.archives import write_zip
from twincast.emit.evaluation_file import EVALUATION_FILE, Evaluated
from twincast.emit.reading import read_package
from twincast.emit.render import encoded, json_document, render
from twincast.release.bundle import install
from twincast.release.bundle.components import (
    Environment,
    environment_by_names,
    read_tarball,
    read_wheel,
)
from twincast.release.bundle.journals import record_journals
from twincast.release.bundle.sbom import components_of, licence_files, write_sbom
from twincast.release.bundle.servers import collect_servers, left_to_provide, started_commands
from twincast.release.bundle.targets import InstallTarget
from twincast.release.bundle.wheels import Wheelhouse, pinned_requirements
from twincast.snapshot import Frozen
from twincast.verify.generate.scenarios import generate
from twincast.verify.report.verification import VERIFICATION_FILE, Verified
from twincast.verify.scenario.load import find_scenarios
from twincast_runtime.host import UsageError

DIST = "dist"

# A Python from Debian or Ubuntu has no pip, not even for a new virtual environment.
_INSTALLER = "pip"
_LARGEST_ZIP = 2**31


class Bundle(NamedTuple):
    """A finished zip, and what the command reports about it."""

    content: bytes
    servers: list[str]
    journals: int
    to_provide: list[str]


def assemble(
    verified: Verified,
    evaluated: Evaluated | None,
    targets: Sequence[InstallTarget],
    scenarios: Path,
) -> Bundle:
    release = verified.release
    frozen = read_package(release.wheel, verified.files[release.wheel_file]).frozen
    spec = frozen.spec
    journals = _journals(frozen, verified, scenarios)
    with tempfile.TemporaryDirectory(prefix="twincast-") as folder:
        wheelhouse = Wheelhouse(Path(folder))
        pythons = {target.name: _python(verified, target, wheelhouse) for target in targets}
        servers = collect_servers(spec, targets, wheelhouse, Path(folder))
    node = _node(verified)
    environments = [*pythons.values(), node]
    environments += [each for server in servers for each in server.environments]
    components = components_of(environments)
    to_provide = list(left_to_provide(spec, servers))

    texts = {
        install.SCRIPT: Path(install.__file__).read_text("utf-8"),
        "README.md": render(
            "bundle/README.md",
            spec=spec,
            digest=frozen.digest,
            targets=targets,
            servers=servers,
            to_provide=to_provide,
            evaluated=evaluated,
        ),
        "sbom.cdx.json": write_sbom(release, frozen, environments),
        f"{DIST}/{VERIFICATION_FILE}": json_document(verified.record),
        **licence_files(components),
        **journals,
    }
    installers = {}
    for name, python in pythons.items():
        wheels = {wheel.name: wheel for wheel in python.components}
        installers[name] = wheels.pop(_INSTALLER).path
        texts[f"requirements/{name}.txt"] = pinned_requirements(list(wheels.values()))
    for server in servers:
        texts |= {f"{server.folder}/{name}": text for name, text in server.files.items()}
    files = encoded(texts)
    files |= {f"{DIST}/{path}": content for path, content in verified.files.items()}
    files |= {each.path: each.content for each in components}
    if evaluated:
        files[f"{DIST}/{EVALUATION_FILE}"] = evaluated.content

    manifest: install.Manifest = {
        "format": install.FORMAT,
        "name": release.name,
        "version": release.version,
        "spec_digest": release.spec_digest,
        "command": release.command,
        "npm": release.npm,
        "pip_by_target": installers,
        "tarballs": [each.path for each in node.components],
        "servers": [
            {
                "registry": server.registry,
                "package": server.pin,
                "folder": server.folder,
                "commands": started_commands(spec, server),
            }
            for server in servers
        ],
        "required_variables": [
            each["name"] for each in spec["variables"] if each["required"] and not each["default"]
        ],
        "to_provide": to_provide,
        "journals": list(journals),
        "interpreters": list(release.interpreters),
        "files": sorted(files),
    }
    files[install.MANIFEST] = json_document(manifest).encode()
    return Bundle(_zip(files), [server.pin for server in servers], len(journals), to_provide)


def _journals(frozen: Frozen, verified: Verified, scenarios: Path) -> dict[str, str]:
    """The self-test's journals, from the author's scenarios or else from generated ones."""
    record = verified.record
    written = find_scenarios(frozen.spec, scenarios)
    journals = record_journals(frozen, written, record)
    if not journals:
        seed, count = record.get("seed", 0), record.get("explore")
        generated = generate(frozen, seed=seed, count=count, written=written)
        journals = record_journals(frozen, generated, record)
    if not journals:
        raise UsageError(
            "The self-test needs a scenario that was verified and that scripts every reply, and "
            f"{scenarios} has none. Name the scenarios with --scenarios, or run "
            f"`twincast verify {frozen.folder}`, which generates some."
        )
    return journals


def _python(verified: Verified, target: InstallTarget, wheelhouse: Wheelhouse) -> Environment:
    own = [read_wheel(*file) for file in _packages(verified, verified.release.wheel_file)]
    return environment_by_names(own[0], [*own, *wheelhouse.collect(target, _INSTALLER, own)])


def _node(verified: Verified) -> Environment:
    own = [read_tarball(*file) for file in _packages(verified, verified.release.tarball_file)]
    return environment_by_names(own[0], own)


def _packages(verified: Verified, name: str) -> list[tuple[str, bytes]]:
    """The workflow's package, then the engine's of the same kind if there is one."""
    engines = [path for path in verified.files if path != name and path.endswith(Path(name).suffix)]
    return [(f"{DIST}/{path}", verified.files[path]) for path in (name, *engines)]


def _zip(files: Mapping[str, bytes]) -> bytes:
    if sum(map(len, files.values())) > _LARGEST_ZIP:
        raise UsageError(
            f"The bundle would hold more than {_LARGEST_ZIP >> 30} GiB. "
            "Make one for each --platform and --python."
        )
    ordered = dict(sorted(files.items()))
    sums = "".join(
        f"{hashlib.sha256(data).hexdigest()}  {path}\n" for path, data in ordered.items()
    )
    return write_zip({install.SUMS: sums.encode(), **ordered})
