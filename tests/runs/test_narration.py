"""What the command tells a person at a terminal about a write whose reply was lost."""

import os
import subprocess
import sys

import pytest

SCENARIO = {
    "input": "Go.",
    "model": [{"call": {"send_note": {"to": "Kim", "text": "Hello"}}}, {"say": "Done."}],
    "tools": {"send_note": {"fault": "reset"}},
}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pty.")
def test_a_terminal_is_told_to_check_the_service(desk, engine):
    installed = desk.packages.installed
    environment = installed.environment(desk.variables)
    screen, terminal = os.openpty()
    with desk.play(SCENARIO), open(screen, "rb", 0) as shown, open(terminal, "wb", 0) as errors:
        command = [*installed.command(engine), "run", "Go."]
        subprocess.run(command, env=environment, stdin=errors, stderr=errors, check=True)
        assert b"send_note: unknown. It may have happened: check the service." in shown.read(4096)
