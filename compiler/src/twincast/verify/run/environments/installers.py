"""Runs the programs that set an environment up: uv, npm and the interpreters."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

from .processes import run_captured

_INSTALL_SECONDS = 600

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


def run_installer(command: list[str], folder: Path | None, failure: str) -> str:
    """What the command prints. `failure` opens the message if it does not succeed."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(_HIDDEN_FROM_INSTALLERS)
    }
    try:
        finished = run_captured(command, _INSTALL_SECONDS, folder, environment)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise InstallError(f"{failure}\n{error}") from None
    if finished.returncode != 0:
        raise InstallError(f"{failure}\n{finished.stderr.strip()}")
    return finished.stdout
