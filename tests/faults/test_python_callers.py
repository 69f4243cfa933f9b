"""The wheel among threads, callbacks and event loops, of which Node has no counterpart."""

import json
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def program(packages, variables, tmp_path):
    """Runs one of `callers.py`, which must exit by itself and print no warning."""
    installed = packages.installed

    def run(name):
        script = Path(__file__).with_name("callers.py")
        finished = subprocess.run(
            [installed.python, script, installed.package["module"], name],
            env=installed.environment(variables | {"TWINCAST_STATE_DIR": str(tmp_path)}),
            capture_output=True,
            encoding="utf-8",
            timeout=60,
        )
        assert (finished.returncode, finished.stderr) == (0, "")
        return json.loads(finished.stdout)

    return run


def test_blocked_approvals_do_not_hold_up_the_name_look_ups_of_other_runs(program):
    assert program("blocked_approvals") == ["well", "cancelled"]
