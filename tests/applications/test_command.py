"""The command and its MCP server with host functions, files and a streamed answer."""

import base64
import json
import os
import pty
import subprocess
import threading
from contextlib import contextmanager

import pytest

from .hotel import Reply, says

PICTURE = b"\x89PNG\r\n\x1a\n\xff"


@pytest.fixture
def start(packages, engine, variables, tmp_path):
    @contextmanager
    def start(*arguments, **streams):
        command = [*packages.installed.command(engine), *arguments]
        environment = packages.installed.environment(variables)
        with subprocess.Popen(command, env=environment, cwd=tmp_path, **streams) as process:
            try:
                yield process
            finally:
                process.kill()

    return start


def read_until(descriptor, text):
    seen = b""
    while text not in seen:
        seen += os.read(descriptor, 4096)
    return seen


def test_a_terminal_shows_the_answer_while_it_is_written_and_once(start, hotel, module):
    gate = threading.Event()
    hotel.play(says("RUDE "), says("Good ", gate, "day."))
    terminal, screen = pty.openpty()
    with start(
        "run", "Hi", "--tools", module, stdin=subprocess.DEVNULL, stdout=screen, stderr=screen
    ) as process:
        seen = read_until(terminal, b"Good ")
        gate.set()
        assert process.wait(30) == 0
        os.write(screen, b"END")
        seen += read_until(terminal, b"END")
    os.close(screen), os.close(terminal)
    lines = seen.decode().splitlines()
    assert [line for line in lines if not line.startswith("·")] == ["RUDE ", "Good day.", "END"]
    assert "· the text so far is withdrawn" in lines


def test_a_pipe_gets_only_the_result_whatever_a_function_prints(
    packages, engine, variables, hotel, module, tmp_path
):
    hotel.play(says("Wait. ", refund={"amount": 1}), says("Paid."))
    journal = str(tmp_path / "run.jsonl")
    paused = packages.run(
        engine, "run", "Hi", "--tools", module, "--journal", journal, variables=variables
    )
    done = packages.run(
        engine, "resume", journal, "--approve", "--tools", module, variables=variables
    )
    assert (paused.returncode, paused.stdout) == (3, "")
    assert (done.returncode, done.stdout, done.stderr) == (0, "Paid.\n", "refunding\n")
    assert packages.run(engine, "replay", journal).stdout == "Paid.\n"


def test_each_file_option_adds_a_file_whose_type_is_what_its_bytes_say(
    packages, engine, variables, hotel, module, tmp_path
):
    hotel.play(says("Seen."))
    (tmp_path / "PHOTO.JPG").write_bytes(PICTURE)
    (tmp_path / "stay.csv").write_bytes("\ufeffroom,guest\r\n7,김\r\n".encode())
    files = [
        word for name in ("PHOTO.JPG", "stay.csv") for word in ("--file", str(tmp_path / name))
    ]
    assert (
        packages.run(engine, "run", "Hi", "--tools", module, *files, variables=variables).stdout
        == "Seen.\n"
    )
    _, image, table, _ = hotel.requests[0].messages[-1]["content"]
    assert (
        image["image_url"]["url"] == f"data:image/png;base64,{base64.b64encode(PICTURE).decode()}"
    )
    assert table["text"].endswith("}\nroom,guest\n7,김\n") and str(tmp_path) not in table["text"]


@pytest.mark.parametrize(
    ("name", "size", "message"),
    [
        (
            "tool.exe",
            9,
            "tool.exe is of type application/octet-stream, and only these are taken: image/*",
        ),
        ("empty.pdf", 0, "The file empty.pdf is empty."),
        ("wide.csv", 9, "wide.csv is not UTF-8"),
        ("film.pdf", 2**33, "film.pdf is larger than 52428800 bytes"),
    ],
)
def test_a_file_that_is_not_taken_is_named(
    packages, engine, variables, module, tmp_path, name, size, message
):
    with open(tmp_path / name, "wb") as file:
        file.truncate(size)
    finished = packages.run(
        engine, "run", "Hi", "--tools", module, "--file", str(tmp_path / name), variables=variables
    )
    assert finished.returncode == 1
    assert finished.stderr.startswith("error: invalid_input: ") and message in finished.stderr


@pytest.mark.parametrize(
    ("source", "message"),
    [(None, "--tools cannot load"), ("", "lacks these functions: book, find_guest")],
)
def test_a_module_that_will_not_do_is_named(
    packages, engine, variables, module, tmp_path, source, message
):
    path = tmp_path / os.path.basename(module)
    if source is not None:
        path.write_text(source)
    finished = packages.run(engine, "run", "Hi", "--tools", str(path), variables=variables)
    assert finished.returncode == 2 and message in finished.stderr
    assert len(finished.stderr.splitlines()) == 1


def test_the_mcp_tool_takes_files_and_reports_deltas_as_progress(start, hotel, module):
    gate = threading.Event()
    broken = Reply(says("Bad ").pieces[:-1])
    hotel.play(says(find_guest={"email": "kim"}), broken, says("Good ", gate, "day."))
    data = base64.b64encode(PICTURE + bytes(12 * 2**20)).decode()
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
        "progressToken": 7,
    }
    arguments = {"input": "Hi", "files": [{"name": "a.png", "data": data}]}
    params = {"name": "run_workflow", "arguments": arguments, "_meta": meta}
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    events = []
    with start("mcp", "--tools", module, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdin.write(json.dumps(call).encode() + b"\n")
        server.stdin.flush()
        while "id" not in (message := json.loads(server.stdout.readline())):
            if event := message["params"].get("_meta", {}).get("twincast/event"):
                events.append((event["type"], message["params"]["message"]))
            if ("text_delta", "Good ") in events:
                gate.set()
    assert events == [
        ("text_delta", "Bad "),
        ("text_reset", "the text so far is withdrawn"),
        ("text_delta", "Good "),
        ("text_delta", "day."),
    ]
    assert message["result"]["content"][0]["text"] == "Good day."
    assert data.encode() in hotel.requests[0].body


def test_a_request_from_outside_cannot_name_a_path(packages, engine, variables, hotel, module):
    hotel.play()
    line = json.dumps({"input": "Hi", "files": [module]})
    finished = packages.run(
        engine, "batch", "-", "--tools", module, variables=variables, stdin=line
    )
    assert "data in base64" in finished.stderr and not hotel.requests
