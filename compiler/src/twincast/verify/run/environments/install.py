"""Installs a wheel and a tarball into empty environments, and says how to start what they hold."""

from __future__ import annotations

import json
import os
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path
from typing import Literal, TypeAlias

from packaging.utils import canonicalize_name
from uv import find_uv_bin

from twincast_runtime.host.code import cache_folder
from twincast_runtime.spec import Package

from ....emit import engines
from ....emit.release import Release
from .bytecode import copy_bytecode
from .installers import run_installer
from .interpreters import find_node, find_npm, find_python

Engine: TypeAlias = Literal["python", "node"]
ENGINES: tuple[Engine, ...] = ("python", "node")

# No program starts on Windows without these.
_WINDOWS_VARIABLES = ("COMSPEC", "PATHEXT", "SYSTEMDRIVE", "SYSTEMROOT", "WINDIR")


@dataclass(frozen=True)
class Installed:
    """Both packages, each alone in an environment under `root`."""

    root: Path
    package: Package
    node: Path
    versions: Mapping[Engine, str]
    """Of each engine's interpreter, such as `3.12.1`."""

    @property
    def python(self) -> Path:
        """The interpreter that can import the wheel's module."""
        return self._script("python")

    @property
    def npm_prefix(self) -> Path:
        """The folder from which a Node script can import the tarball's package."""
        return self.root / "npm"

    @property
    def npm_package(self) -> Path:
        """The folder that the tarball was unpacked to."""
        return self.npm_prefix / "node_modules" / self.package["npm"]

    @property
    def workdir(self) -> Path:
        """An empty folder for children to run in."""
        return self.root / "work"

    def command(self, engine: Engine) -> list[str]:
        """The package's command, as its installer made it."""
        name = self.package["command"]
        if engine == "python":
            return [str(self._script(name))]
        if sys.platform != "win32":
            return [str(self.npm_prefix / "node_modules" / ".bin" / name)]
        # There npm's launcher is a batch file, and cmd.exe would interpret the arguments.
        folder = self.npm_package
        launchers = json.loads((folder / "package.json").read_bytes())["bin"]
        script = launchers if isinstance(launchers, str) else launchers[name]
        return [str(self.node), str(folder / script)]

    def environment(self, variables: Mapping[str, str] | None = None) -> dict[str, str]:
        """A child's whole environment: `variables`, and of the user's only twincast's cache."""
        home = str(self.root / "home")
        scratch = str(self.root / "tmp")
        environment = {
            **{name: os.environ[name] for name in _WINDOWS_VARIABLES if name in os.environ},
            **dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), home),
            **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), scratch),
            "PATH": os.pathsep.join([str(self.python.parent), str(self.node.parent), os.defpath]),
            "TWINCAST_CACHE_DIR": cache_folder(os.environ),
            **(variables or {}),
        }
        # npm's launcher takes the first `node` on PATH, which must be the chosen one on any PATH.
        environment["PATH"] = os.pathsep.join([str(self.root / "bin"), environment["PATH"]])
        return environment

    def dependencies(self) -> dict[str, str]:
        """The version of each package that the wheel brought from an index. Node needs none."""
        venv = self.root / "venv"
        folders = [*venv.glob("lib/*/site-packages"), venv / "Lib" / "site-packages"]
        own = {canonicalize_name(self.package["pypi"]), engines.NAME}
        found = distributions(path=list(map(str, folders)))
        versions = {str(canonicalize_name(each.name)): each.version for each in found}
        return {name: versions[name] for name in sorted(versions) if name not in own}

    def _script(self, name: str) -> Path:
        if sys.platform == "win32":
            return self.root / "venv" / "Scripts" / f"{name}.exe"
        return self.root / "venv" / "bin" / name


def install(
    package: Package,
    files: Sequence[Path],
    root: Path,
    *,
    python: str | Path | None = None,
    node: str | Path | None = None,
    wheelhouse: Path | None = None,
) -> Installed:
    """Installs `files` (the wheel, the tarball and any engine packages) under the empty `root`.

    `python` and `node` are paths or commands. The defaults are this Python and the Node on PATH.
    With a `wheelhouse`, the dependencies come from that folder and not from an index.
    """
    its_python, its_node = find_python(python), find_node(node)
    npm = find_npm(its_node)
    versions: dict[Engine, str] = {"python": its_python.version, "node": its_node.version}
    installed = Installed(root.resolve(), package, its_node.executable, versions)
    for name in ("bin", "home", "npm", "tmp", "work"):
        (installed.root / name).mkdir(parents=True)
    if sys.platform != "win32":
        (installed.root / "bin" / "node").symlink_to(installed.node)
    wheels = [str(file.resolve()) for file in files if file.suffix == ".whl"]
    wheels += ["--no-index", "--find-links", wheelhouse.as_uri()] if wheelhouse else []
    tarballs = [str(file.resolve()) for file in files if file.suffix == ".tgz"]
    with ThreadPoolExecutor() as pool:
        jobs = [
            pool.submit(_install_wheels, installed, wheels, its_python.executable),
            pool.submit(_install_tarballs, installed, tarballs, npm),
        ]
        for job in jobs:
            job.result()
    return installed


def install_release(
    package: Package,
    release: Release,
    files: Mapping[str, bytes],
    folder: Path,
    *,
    python: str | Path | None = None,
    node: str | Path | None = None,
) -> Installed:
    """Installs copies of the bytes that a record will name, which no later build can replace."""
    copies = []
    for path in (release.wheel, release.tarball, *release.engine_files):
        copies.append(folder / path.name)
        copies[-1].write_bytes(files[path.relative_to(release.folder).as_posix()])
    return install(package, copies, folder / "installed", python=python, node=node)


def _install_wheels(installed: Installed, wheels: list[str], python: Path) -> None:
    uv = find_uv_bin()
    create = [uv, "venv", "--quiet", "--no-project", "--python", str(python), "venv"]
    run_installer(create, installed.root, "A virtual environment could not be made.")
    # Bytecode is left to the first import, which compiles a fraction of what is installed.
    add = [uv, "pip", "install", "--quiet", "--no-compile-bytecode"]
    run_installer(
        [*add, "--python", str(installed.python), *wheels],
        installed.root,
        "The wheel could not be installed. Its dependencies come from the package index: name a "
        "mirror with UV_DEFAULT_INDEX, or set UV_OFFLINE=1 to use only what is cached.",
    )
    # Bytecode is of use only to the same minor version of Python.
    if installed.versions["python"].startswith(f"{sysconfig.get_python_version()}."):
        venv = str(installed.root / "venv")
        copy_bytecode(Path(sysconfig.get_path("purelib", "venv", {"base": venv, "platbase": venv})))


def _install_tarballs(installed: Installed, tarballs: list[str], npm: Path) -> None:
    (installed.npm_prefix / "package.json").write_text('{"private": true}\n', encoding="utf-8")
    # With an empty cache, `--offline` proves that the tarball needs nothing but itself.
    places = ["--prefix", str(installed.npm_prefix), "--cache", str(installed.root / "npm-cache")]
    flags = ["--offline", "--no-global", "--bin-links", "--no-audit", "--no-fund"]
    run_installer(
        [str(npm), "install", *places, *flags, "--no-update-notifier", *tarballs],
        installed.npm_prefix,
        "The tarball could not be installed.",
    )
