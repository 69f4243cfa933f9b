"""An installed package with an MCP child: what `doctor` finds, and how long the child lives."""

import json
import socket
import subprocess
import time
from pathlib import Path

import pytest
from support.loopback import closed_address
from support.mcp_messages import MODERN
from support.packages import ENGINES, WORKFLOWS, installed_packages

UNRULY = Path(__file__).parents[1] / "world" / "mcp_programs" / "unruly.mjs"


@pytest.fixture
def clinic(command_of, model, tmp_path):
    def make(engine):
        command = command_of("clinic/workflow", engine)
        command.environment |= {
            "SERVER": str(UNRULY),
            "EVENTS": str(tmp_path / "events"),
            "TOKEN": "token-for-the-ward",
            "DIARY_URL": f"http://127.0.0.1:{model.server_port}",
            "TWINCAST_ALLOW_LOCAL": f"127.0.0.1:{model.server_port}",
        }
        return command

    return make


@pytest.fixture
def doctor(clinic):
    def run(*arguments, **env):
        python, node = (clinic(engine).run("doctor", *arguments, env=env) for engine in ENGINES)
        assert python.stdout.decode() == node.stdout.decode()
        assert (python.stderr, node.stderr, python.returncode) == (b"", b"", node.returncode)
        return python.returncode, python.stdout.decode()

    return run


def troubles(report):
    findings = json.loads(report)["findings"]
    return {f["name"]: (f["status"], f["message"]) for f in findings if f["status"] != "ok"}


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def is_running(pid):
    """An orphan that nobody reaps stays listed, as a zombie."""
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state.strip()[:1] not in (b"", b"Z")


def start_hanging(command, events):
    """Gives the MCP server in mid-run, and the id of the `node` under its child `sh`."""
    server = command.start("mcp")
    params = {"name": "run_workflow", "arguments": {"input": "wait"}, "_meta": MODERN}
    server.send({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    until(lambda: events.exists() and "hang" in events.read_text())
    pid = int(events.read_text().split()[0])
    assert is_running(pid)
    return server, pid


def test_a_healthy_package_passes_without_calling_a_model_or_a_tool(doctor, model, tmp_path):
    code, report = doctor()
    rows = [line.split()[:3] for line in report.splitlines()]
    assert (code, report.splitlines()[-1]) == (0, "No check failed.")
    assert rows[-4:-1] == [
        ["ok", "endpoint", "consult/model"],
        ["ok", "endpoint", "consult/book"],
        ["ok", "mcp", "ward"],
    ]
    assert "for-the" not in report
    assert model.requests == []
    assert (tmp_path / "events").read_text().split()[1::2] == ["started"] * 2


@pytest.mark.parametrize("engine", ENGINES)
def test_what_model_nodes_share_is_checked_once_and_each_is_listed(engine):
    packages = installed_packages(WORKFLOWS / "blocks")
    findings = json.loads(packages.run(engine, "doctor", "--json").stdout)["findings"]
    endpoints = [each["name"] for each in findings if each["kind"] == "endpoint"]
    assert endpoints == ["get_order", "refund", "model", "reply/model"]
    tools = json.loads(packages.run(engine, "inspect", "--json").stdout)["tools"]
    details = {tool["name"]: tool.get("detail") for tool in tools}
    assert (details["reply"], details["refunded/refund"]) == ("model node", None)


def test_every_missing_variable_is_named_and_the_rest_is_still_checked(doctor):
    with closed_address() as address:
        broken = {"TOKEN": None, "DIARY_URL": "diary", "LLM_URL": f"http://{address}"}
        code, report = doctor("--json", **broken)
    found = troubles(report)
    assert (code, json.loads(report)["ok"]) == (1, False)
    assert found.pop("TOKEN") == ("failed", "TOKEN is not set. (Token for the ward)")
    assert found.pop("DIARY_URL")[1].startswith("DIARY_URL must be an address")
    assert found.pop("consult/model")[1].startswith("Could not connect")
    assert found == {
        "consult/book": ("skipped", "Its address needs a variable."),
        "ward": ("skipped", "It needs TOKEN."),
    }


def test_a_changed_server_and_a_refused_address_are_found(doctor, tmp_path):
    changed = tmp_path / "changed.mjs"
    changed.write_text(UNRULY.read_text().replace('type: "object"', 'type: "object", title: "New"'))
    code, report = doctor("--json", SERVER=str(changed), TWINCAST_ALLOW_LOCAL=None)
    found = troubles(report)
    assert (code, list(found)) == (1, ["consult/book", "ward"])
    assert "TWINCAST_ALLOW_LOCAL" in found["consult/book"][1]
    assert "changed the input schema of about. Run `twincast lock`" in found["ward"][1]


def test_a_first_run_downloads_nothing_and_leaves_no_child(clinic, engine, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        address = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        finished = clinic(engine).run(
            "run", "hi", env={"HTTP_PROXY": address, "HTTPS_PROXY": address}
        )
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()
    pid = int((tmp_path / "events").read_text().split()[0])
    # The child's banner is in neither stream.
    assert (finished.returncode, finished.stdout) == (0, f"process {pid}\n".encode())
    assert finished.stderr == b"connecting with [secret]\n"
    assert not is_running(pid)


def test_closing_the_input_in_mid_run_ends_the_childs_whole_group(clinic, engine, tmp_path):
    server, pid = start_hanging(clinic(engine), tmp_path / "events")
    server.process.stdin.close()
    assert server.wait() == (0, b"")
    until(lambda: not is_running(pid), seconds=5)
    assert f"{pid} cancelled" in (tmp_path / "events").read_text()


def test_a_child_does_not_outlive_a_package_that_is_killed(clinic, engine, tmp_path):
    server, pid = start_hanging(clinic(engine), tmp_path / "events")
    server.process.kill()
    until(lambda: not is_running(pid))


def test_an_idle_child_does_not_keep_a_node_program_alive(clinic):
    command = clinic("node")
    installed = installed_packages(Path(__file__).with_name("workflows") / "clinic").installed
    program = 'import { run } from "clinic"; console.log((await run("hi")).final_output);'
    finished = subprocess.run(
        [installed.node, "--input-type=module", "-e", program],
        cwd=installed.npm_prefix,
        env=command.environment,
        capture_output=True,
        timeout=30,
    )
    assert finished.returncode == 0, finished.stderr
    until(lambda: not is_running(int(finished.stdout.split()[1])))
