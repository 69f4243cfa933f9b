"""Finding a program: on PATH, else from conda-forge, in a cache outside the checkout."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

_MARKER = ".complete"

# An installer is to fetch its files, and neither look for updates nor report what it fetched.
_QUIET = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "NPM_CONFIG_AUDIT": "false",
    "NPM_CONFIG_UPDATE_NOTIFIER": "false",
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
}


class SetupError(Exception):
    """Something that a test needs could not be installed or started. The message says what."""


def cache_folder() -> Path:
    """Where downloads are kept between runs. Deleting it is always safe."""
    base = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(base, "twincast-tests")


def locked(name: str) -> FileLock:
    """Keeps two processes from installing the same thing at once."""
    cache_folder().mkdir(parents=True, exist_ok=True)
    return FileLock(cache_folder() / f"{name}.lock")


def cached(name: str, fill: Callable[[Path], None]) -> Path:
    """Return the cache's folder `name`, calling `fill` on it unless an earlier call finished.

    Environments record their own path, so they cannot be built elsewhere and renamed. A marker,
    written last, tells a complete folder from one that was interrupted.
    """
    folder = cache_folder() / name
    marker = folder / _MARKER
    with locked(name):
        if not marker.exists():
            if folder.exists():
                shutil.rmtree(folder)
            fill(folder)
            marker.touch()
    return folder


def discard(folder: Path) -> None:
    """Remove a cached folder. The marker goes first, in case this is interrupted."""
    (folder / _MARKER).unlink()
    shutil.rmtree(folder)


def run_step(purpose: str, *command: str | Path) -> None:
    """Run one slow step of a set-up, showing its output only if it fails."""
    print(f"{purpose} ...", flush=True)
    step = subprocess.run(
        command,
        env={**os.environ, **_QUIET},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if step.returncode != 0:
        raise SetupError(
            f"{purpose} failed with exit code {step.returncode}:\n{step.stdout[-4000:]}"
        )


def npm_packages(*packages: str) -> Path:
    """Return a cached folder whose node_modules holds `packages`, each given as NAME@VERSION."""
    wanted = " ".join(packages)

    def install(folder: Path) -> None:
        npm = shutil.which("npm")
        if not npm:
            raise SetupError(f"This needs {wanted}. Put npm on PATH.")
        folder.mkdir()
        options = ["--ignore-scripts", "--no-audit", "--no-fund"]
        run_step(f"Installing {wanted}", npm, "install", "--prefix", folder, *options, *packages)

    return cached(_folder_name("npm", wanted), install)


def find_program(name: str, *packages: str) -> Path:
    """Return the program `name` from PATH, or else from these conda-forge packages."""
    on_path = shutil.which(name)
    if on_path:
        return Path(on_path)
    try:
        return install_program(name, *packages)
    except SetupError as error:
        raise SetupError(f"{error}\nOr install {name} yourself, and put it on PATH.") from None


def install_program(name: str, *packages: str) -> Path:
    """Return the program `name` from conda-forge whatever PATH has, as when its version matters."""
    wanted = " ".join(packages)

    def install(prefix: Path) -> None:
        micromamba = shutil.which("micromamba")
        if not micromamba:
            raise SetupError(
                f"This needs {name}, from conda-forge's {wanted}, and there is no micromamba to "
                "install it with. Put micromamba on PATH."
            )
        options = ["--yes", "--override-channels", "--channel", "conda-forge"]
        purpose = f"Installing {wanted} from conda-forge"
        run_step(purpose, micromamba, "create", *options, "--prefix", prefix, *packages)

    prefix = cached(_folder_name("conda", wanted), install)
    # The first is the layout on Linux and macOS, the others on Windows.
    folders = [prefix / "bin", prefix / "Library" / "bin", prefix / "Scripts", prefix]
    program = shutil.which(name, path=os.pathsep.join(map(str, folders)))
    if not program:
        raise SetupError(f"conda-forge's {wanted}, installed in {prefix}, has no program {name}.")
    return Path(program)


def _folder_name(registry: str, wanted: str) -> str:
    return re.sub(r"[^\w.]+", "-", f"{registry} {wanted}").strip("-")
