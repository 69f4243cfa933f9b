"""Installs a wheel and a tarball into empty environments, and says how to start what they hold."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from uv import find_uv_bin

from twincast_runtime.errors import UsageError
from twincast_runtime.spec import Package

from .bytecode import lend_bytecode

Engine: TypeAlias = Literal["python", "node"]
ENGINES: tuple[Engine, ...] = ("python", "node")

_OLDEST_NODE = (20, 19)
_INSTALL_SECONDS = 600
_GET_NODE = "Install Node 20.19 or newer, with npm, from https://nodejs.org and put it on PATH."

# No program starts on Windows without these.
_WINDOWS_VARIABLES = ("COMSPEC", "PATHEXT", "SYSTEMDRIVE", "SYSTEMROOT", "WINDIR")

# An installer keeps the user's index, cache and certificates, but nothing that would load other
# code into it or send the files somewhere else.
_HIDDEN_FROM_INSTALLERS = (
    "CONDA_PREFIX",
    "NODE_OPTIONS",
    "NODE_PATH",
    "PYTHON",
    "UV_PYTHON",
    "UV_SYSTEM_PYTHON",
    "UV_VENV_SEED",
    "VIRTUAL_ENV",
)


class InstallError(Exception):
    """A package could not be installed. The message names the cause and the fix."""


@dataclass(frozen=True)
class Node:
    executable: Path
    npm: Path


@dataclass(frozen=True)
class Installed:
    """Both packages, each alone in an environment under `root`."""

    root: Path
    package: Package
    node: Path

    @property
    def python(self) -> Path:
        """The interpreter that can import the wheel's module."""
        return self._script("python")

    @property
    def npm_prefix(self) -> Path:
        """The folder from which a Node script can import the tarball's package."""
        return self.root / "npm"

    @property
    def workdir(self) -> Path:
        """An empty folder for children to run in."""
        return self.root / "work"

    def command(self, engine: Engine) -> list[str]:
        """The package's command, as its installer made it."""
        name = self.package["command"]
        if engine == "python":
            return [str(self._script(name))]
        modules = self.npm_prefix / "node_modules"
        if sys.platform != "win32":
            return [str(modules / ".bin" / name)]
        # There npm's launcher is a batch file, and cmd.exe would interpret the arguments.
        folder = modules / self.package["npm"]
        launchers = json.loads((folder / "package.json").read_bytes())["bin"]
        script = launchers if isinstance(launchers, str) else launchers[name]
        return [str(self.node), str(folder / script)]

    def environment(self, variables: Mapping[str, str] | None = None) -> dict[str, str]:
        """A child's whole environment: `variables`, and nothing of the user's."""
        home = str(self.root / "home")
        scratch = str(self.root / "tmp")
        return {
            **{name: os.environ[name] for name in _WINDOWS_VARIABLES if name in os.environ},
            **dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), home),
            **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), scratch),
            "PATH": os.pathsep.join([str(self.python.parent), str(self.node.parent), os.defpath]),
            **(variables or {}),
        }

    def _script(self, name: str) -> Path:
        if sys.platform == "win32":
            return self.root / "venv" / "Scripts" / f"{name}.exe"
        return self.root / "venv" / "bin" / name


def find_node() -> Node:
    node = shutil.which("node")
    if node is None:
        raise UsageError(f"Node is needed to run the tarball, and is not on PATH. {_GET_NODE}")
    # A version manager's shim needs the user's environment, so ask for the program behind it.
    question = [node, "-p", "process.versions.node + ' ' + process.execPath"]
    answer = _run(question, Path(node).parent, f"{node} does not start. {_GET_NODE}")
    version, executable = answer.strip().split(" ", 1)
    if tuple(int(part) for part in version.split(".")[:2]) < _OLDEST_NODE:
        raise UsageError(f"{node} is Node {version}, which is too old. {_GET_NODE}")
    npm = shutil.which("npm")
    if npm is None:
        raise UsageError(f"npm is needed to install the tarball, and is not on PATH. {_GET_NODE}")
    return Node(Path(executable), Path(npm))


def install(package: Package, files: Sequence[Path], root: Path) -> Installed:
    """Installs `files` (the wheel, the tarball and any engine packages) under the empty `root`."""
    node = find_node()
    installed = Installed(root.resolve(), package, node.executable)
    for name in ("home", "npm", "tmp", "work"):
        (installed.root / name).mkdir(parents=True)
    wheels = [str(file.resolve()) for file in files if file.suffix == ".whl"]
    tarballs = [str(file.resolve()) for file in files if file.suffix == ".tgz"]
    with ThreadPoolExecutor() as pool:
        jobs = [
            pool.submit(_install_wheels, installed, wheels),
            pool.submit(_install_tarballs, installed, tarballs, node.npm),
        ]
        for job in jobs:
            job.result()
    return installed


def _install_wheels(installed: Installed, wheels: list[str]) -> None:
    uv = find_uv_bin()
    create = [uv, "venv", "--quiet", "--no-project", "--python", sys.executable, "venv"]
    _run(create, installed.root, "A virtual environment could not be made.")
    # Bytecode is left to the first import, which compiles a fraction of what is installed.
    add = [uv, "pip", "install", "--quiet", "--no-compile-bytecode"]
    _run(
        [*add, "--python", str(installed.python), *wheels],
        installed.root,
        "The wheel could not be installed. Its dependencies come from the package index: name a "
        "mirror with UV_DEFAULT_INDEX, or set UV_OFFLINE=1 to use only what is cached.",
    )
    venv = str(installed.root / "venv")
    lend_bytecode(Path(sysconfig.get_path("purelib", "venv", {"base": venv, "platbase": venv})))


def _install_tarballs(installed: Installed, tarballs: list[str], npm: Path) -> None:
    (installed.npm_prefix / "package.json").write_text('{"private": true}\n', encoding="utf-8")
    # With an empty cache, `--offline` proves that the tarball needs nothing but itself.
    places = ["--prefix", str(installed.npm_prefix), "--cache", str(installed.root / "npm-cache")]
    flags = ["--offline", "--no-global", "--bin-links", "--no-audit", "--no-fund"]
    _run(
        [str(npm), "install", *places, *flags, "--no-update-notifier", *tarballs],
        installed.npm_prefix,
        "The tarball could not be installed.",
    )


def _run(command: list[str], folder: Path, failure: str) -> str:
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(_HIDDEN_FROM_INSTALLERS)
    }
    try:
        finished = subprocess.run(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_INSTALL_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise InstallError(f"{failure}\n{error}") from None
    if finished.returncode != 0:
        raise InstallError(f"{failure}\n{finished.stderr.strip()}")
    return finished.stdout
