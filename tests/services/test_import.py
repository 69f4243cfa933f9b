"""What xgen-harness wrote imports, locks, and gives two packages that agree."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

EXPORTS = Path(__file__).parents[2] / "shared-fixtures" / "xgen"
CALCULATOR = """
from mcp.server import MCPServer

server = MCPServer("calc")


@server.tool()
def add(a: float, b: float) -> float:
    return a + b


server.run()
"""


@pytest.mark.parametrize("name", ["minimal", "guard", "main", "extra"])
def test_an_export_passes_check_and_verify(name, tmp_path):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def twincast(*arguments):
        done = subprocess.run(
            [sys.executable, "-m", "twincast", *arguments],
            cwd=tmp_path,
            env={**os.environ, "PATH": path, "CALC_TOKEN": "token-for-the-test"},
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stdout + done.stderr

    twincast("import", EXPORTS / f"{name}.spec.json", "--out", ".")
    if name == "main":
        (tmp_path / "calc_server.py").write_text(CALCULATOR)
        twincast("lock", ".")
    twincast("check", ".")
    twincast("verify", ".")
