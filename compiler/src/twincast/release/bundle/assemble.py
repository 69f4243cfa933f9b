"""Puts a bundle together in memory. Every path in it is relative, and nothing in it has a time."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from twincast.emit.archives import write_zip
from twincast.emit.evaluation_file import EVALUATION_FILE, Evaluated
from twincast.emit.reading import read_package
from twincast.emit.release import Release, attestations
from twincast.emit.render import encoded, json_document, render
from twincast.folders import temporary_folder
from twincast.release.bundle import gateway, install
from twincast.release.bundle.components import (
    Environment,
    environment_by_names,
    read_tarball,
    read_wheel,
)
from twincast.release.bundle.fixed import fixed_texts
from twincast.release.bundle.journals import record_journals
from twincast.release.bundle.sbom import components_of, licence_files, write_sbom
from twincast.release.bundle.servers import (
    BundledServer,
    collect_servers,
    left_to_provide,
    started_commands,
)
from twincast.release.bundle.targets import InstallTarget
from twincast.release.bundle.wheels import Wheelhouse, pinned_requirements
from twincast.release.trust.statement import STATEMENT_FILE, signed_statement
from twincast.snapshot import Frozen
from twincast.verify.generate.scenarios import generate
from twincast.verify.report.verification import Verified
from twincast.verify.scenario.load import find_scenarios
from twincast_runtime.host import UsageError
from twincast_runtime.spec import Spec

DIST = install.DIST

# A Python from Debian or Ubuntu has no pip, not even for a new virtual environment.
_INSTALLER = "pip"


class Bundle(NamedTuple):
    """A finished zip, and what the command reports about it.

    `unverified` names the workflow's dependencies that `verify` did not install.
    """

    content: bytes
    servers: list[str]
    journals: int
    to_provide: list[str]
    unverified: list[str]
    has_statement: bool


class _Collected(NamedTuple):
    """What is installed, for each target by its name where that matters."""

    pythons: dict[str, Environment]
    node: Environment
    servers: list[BundledServer]
    gateways: dict[str, Environment]

    @property
    def environments(self) -> list[Environment]:
        of_servers = [each for server in self.servers for each in server.environments]
        return [*self.pythons.values(), self.node, *of_servers, *self.gateways.values()]


def assemble(
    verified: Verified,
    evaluated: Evaluated | None,
    targets: Sequence[InstallTarget],
    scenarios: Path,
    *,
    with_gateway: bool,
    progress: Callable[[str], None],
) -> Bundle:
    release = verified.release
    frozen = read_package(release.wheel, verified.files[release.wheel_file]).frozen
    spec = frozen.spec
    progress("Playing the scenarios for the self-test")
    journals = _journals(frozen, verified, scenarios)
    collected = _collect(spec, verified, targets, with_gateway, progress)
    progress("Writing the zip")
    components = components_of(collected.environments)
    to_provide = list(left_to_provide(spec, collected.servers))
    dist, unverified = _dist_files(verified, evaluated), _unverified(verified, collected)
    readme = render(
        "bundle/README.md",
        spec=spec,
        digest=frozen.digest,
        targets=targets,
        servers=collected.servers,
        to_provide=to_provide,
        evaluated=evaluated,
        with_gateway=with_gateway,
        unverified=unverified,
        is_signed=STATEMENT_FILE in dist,
    )
    texts = {
        **fixed_texts(spec),
        "README.md": readme,
        "sbom.cdx.json": write_sbom(release, frozen, collected.environments),
        **licence_files(components),
        **journals,
        **_lists_of_packages(collected),
    }
    files = encoded(texts) | {f"{DIST}/{path}": content for path, content in dist.items()}
    files |= {each.path: each.content for each in components}
    manifest = _manifest(spec, release, collected, to_provide, list(journals), sorted(files))
    files[install.MANIFEST] = json_document(manifest).encode()
    pins = [server.pin for server in collected.servers]
    return Bundle(_zip(files), pins, len(journals), to_provide, unverified, STATEMENT_FILE in dist)


def _collect(
    spec: Spec,
    verified: Verified,
    targets: Sequence[InstallTarget],
    with_gateway: bool,
    progress: Callable[[str], None],
) -> _Collected:
    own = [read_wheel(*file) for file in _packages(verified, verified.release.wheel_file)]
    twincast = gateway.own_wheel() if with_gateway else None
    versions = verified.dependencies
    pythons, gateways = {}, {}
    with temporary_folder() as folder:
        wheelhouse = Wheelhouse(folder)
        for target in targets:
            progress(f"Collecting the dependencies for {target.name}")
            wheels = wheelhouse.collect(target, _INSTALLER, own, versions)
            pythons[target.name] = environment_by_names(own[0], [*own, *wheels])
            if twincast:
                progress(f"Collecting the gateway for {target.name}")
                wheels = wheelhouse.collect(target, gateway.REQUIREMENT, [twincast], versions)
                gateways[target.name] = environment_by_names(twincast, [twincast, *wheels])
        if any(spec["server_packages"].values()):
            progress("Collecting the MCP servers")
        servers = collect_servers(spec, targets, wheelhouse, folder)
    return _Collected(pythons, _node(verified), servers, gateways)


def _dist_files(verified: Verified, evaluated: Evaluated | None) -> dict[str, bytes]:
    folder, files = verified.release.folder, verified.files_with_record
    if evaluated:
        files[EVALUATION_FILE] = evaluated.content
    provenance = [path for name in verified.files for path in attestations(folder / name)]
    attested = {path.relative_to(folder).as_posix(): path.read_bytes() for path in provenance}
    return files | attested | signed_statement(folder, files)


def _unverified(verified: Verified, collected: _Collected) -> list[str]:
    """Another platform or Python may need a package that the verifying machine did not."""
    wheels = (each for python in collected.pythons.values() for each in python.components)
    fetched = (each for each in wheels if not each.path.startswith(f"{DIST}/"))
    known = {*verified.dependencies, _INSTALLER}
    return sorted({f"{each.name}=={each.version}" for each in fetched if each.name not in known})


def _lists_of_packages(collected: _Collected) -> dict[str, str]:
    lists = {}
    for name, python in collected.pythons.items():
        wheels = [each for each in python.components if each.name != _INSTALLER]
        lists[install.requirements_of(name)] = pinned_requirements(wheels)
    for name, python in collected.gateways.items():
        lists[f"{install.GATEWAY}/{name}.txt"] = pinned_requirements(python.components)
    for server in collected.servers:
        lists |= {f"{server.folder}/{name}": text for name, text in server.files.items()}
    return lists


def _manifest(
    spec: Spec,
    release: Release,
    collected: _Collected,
    to_provide: list[str],
    journals: list[str],
    files: list[str],
) -> install.Manifest:
    return {
        "format": install.FORMAT,
        "name": release.name,
        "version": release.version,
        "spec_digest": release.spec_digest,
        "command": release.command,
        "npm": release.npm,
        "pip_by_target": {
            name: next(each.path for each in python.components if each.name == _INSTALLER)
            for name, python in collected.pythons.items()
        },
        "tarballs": [each.path for each in collected.node.components],
        "servers": [
            {
                "registry": server.registry,
                "package": server.pin,
                "folder": server.folder,
                "commands": started_commands(spec, server),
            }
            for server in collected.servers
        ],
        "required_variables": [
            each["name"] for each in spec["variables"] if each["required"] and not each["default"]
        ],
        "to_provide": to_provide,
        "journals": journals,
        "interpreters": list(release.interpreters),
        "gateway": bool(collected.gateways),
        "files": files,
    }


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


def _node(verified: Verified) -> Environment:
    own = [read_tarball(*file) for file in _packages(verified, verified.release.tarball_file)]
    return environment_by_names(own[0], own)


def _packages(verified: Verified, name: str) -> list[tuple[str, bytes]]:
    """The workflow's package, then the engine's of the same kind if there is one."""
    engines = [path for path in verified.files if path != name and path.endswith(Path(name).suffix)]
    return [(f"{DIST}/{path}", verified.files[path]) for path in (name, *engines)]


def _zip(files: Mapping[str, bytes]) -> bytes:
    if sum(map(len, files.values())) > install.LARGEST_BUNDLE:
        raise UsageError(
            f"The bundle would hold more than {install.LARGEST_BUNDLE >> 30} GiB. "
            "Make one for each --platform and --python."
        )
    ordered = dict(sorted(files.items()))
    sums = "".join(
        f"{hashlib.sha256(data).hexdigest()}  {path}\n" for path, data in ordered.items()
    )
    return write_zip({install.SUMS: sums.encode(), **ordered})
