"""Builds the Node engine once a session, so that no test packages an outdated one."""

import subprocess
from pathlib import Path

import pytest

BUILD_SCRIPT = Path(__file__).parents[1] / "node-runtime" / "scripts" / "build.mjs"


def pytest_sessionstart(session):
    if hasattr(session.config, "workerinput"):  # pytest-xdist's controller has built it.
        return
    built = subprocess.run(["node", BUILD_SCRIPT], capture_output=True, encoding="utf-8")
    if built.returncode != 0:
        pytest.exit(f"The Node engine does not build:\n{built.stderr}", returncode=1)
