"""The wheel among threads, callbacks and event loops, of which Node has no counterpart."""

import json
import os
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
            [
                installed.python,
                "-Wdefault::ResourceWarning",
                script,
                installed.package["module"],
                name,
            ],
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


def test_a_callback_may_start_a_run(program):
    assert program("runs_inside_callbacks") == ["well", "well", '{"field":"well"}']


def test_a_callback_may_wait_for_a_run_on_another_thread(program):
    assert program("run_on_a_thread_that_a_callback_awaits") == "well"


def test_a_callback_may_not_close_its_pipeline(program):
    assert "Call it after the run" in program("close_inside_a_callback")


@pytest.mark.skipif(os.name != "posix", reason="Counts the entries of /dev/fd.")
def test_a_loop_that_is_closed_by_hand_leaves_no_descriptor_or_child(program):
    left = program("loops_closed_by_hand")
    assert left == [[left[0][0], False]] * 4


def test_a_run_that_was_abandoned_does_not_go_on_while_its_loop_closes(program, service):
    service.writes.clear()
    assert program("loop_closed_under_a_run") is True
    assert service.writes == []
