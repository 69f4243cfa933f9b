"""What code can reach from inside the installed packages."""

import json
import socket
from pathlib import Path

import pytest
from support.packages import ENGINES, installed_packages


@pytest.mark.parametrize("engine", ENGINES)
def test_code_reaches_no_file_socket_variable_or_earlier_call(engine, tmp_path):
    packages = installed_packages(Path(__file__).with_name("prying"))
    file = tmp_path / "private.txt"
    file.write_text("private")

    with socket.create_server(("127.0.0.1", 0)) as server:
        given = json.dumps({"file": file.as_posix(), "port": server.getsockname()[1]})
        finished = packages.run(engine, "run", given, "--json", variables={"PRIVATE": "private"})
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()

    assert finished.returncode == 0, finished.stdout + finished.stderr
    two_calls = [["itself"], ["itself"]]
    assert json.loads(finished.stdout)["final_output"] == [two_calls, two_calls]
    assert file.read_text() == "private"
