"""Files to and from a workflow, and what else of an application the gateway takes or refuses."""

import base64
import json

import pytest
from support.bank import write_bank
from support.gateway import Site, eventually
from support.scribe import PLAN, png, write_scribe

from twincast.snapshot import load_snapshot
from twincast_gateway.store import content
from twincast_runtime.host import UsageError

MIB = 2**20


def attached(data, name="photo.png"):
    return {"name": name, "data": base64.b64encode(data).decode()}


@pytest.mark.parametrize("size", [100, 7 * MIB], ids=["small", "over the usual body"])
def test_files_reach_the_model_and_come_back_as_blobs(writer, size):
    data, digest = png(size)
    reply = writer.reply({"input": "call:fetch files", "files": [attached(data)]})
    text, resource = reply["content"]
    assert text["text"] == digest
    assert resource["resource"]["mimeType"] == "text/html"
    assert base64.b64decode(resource["resource"]["blob"]) == PLAN


@pytest.mark.parametrize("padding", [0, 20_000], ids=["small", "large"])
def test_what_is_no_file_is_refused_and_no_path_is_read(writer, alice, tmp_path, padding):
    path = tmp_path / "own.png"
    path.write_bytes(png(100)[0])
    good = attached(png(100 + padding)[0])
    for bad in (str(path), {"name": "a.png", "data": "not base64"}):
        error = writer.call(input="files", files=[good, bad])["error"]
        assert (error["code"], "base64" in error["message"]) == ("bad_arguments", True)
    assert "unknown key" in alice.call(input="Hi", files=[good])["error"]["message"]
    assert writer.call(run_id="0" * 32, files=[good])["error"]["code"] == "bad_arguments"


def test_the_workflows_own_rule_holds(writer):
    error = writer.call(input="files", files=[attached(b"Notes", "notes.txt")])["error"]
    assert (error["code"], "notes.txt" in error["message"]) == ("file_type", True)
    run_id = writer.start_and_hang_up(input="call:send", files=None)
    assert writer.call(run_id=run_id, files=[], cancel=True)["run_id"] == run_id


def test_only_files_may_make_a_request_large(site, gateway, writer, alice):
    modest = gateway.caller(site.token("modest", "scribe"), "scribe")
    files = [{"name": "a.png", "data": "A" * 11 * MIB}]
    for caller, arguments, cause in [
        (modest, {"input": "", "files": files}, f"{10 * MIB} bytes. Send fewer or smaller files"),
        (alice, {"input": "", "files": files}, f"{8 * MIB} bytes. Send a smaller input"),
        (writer, {"input": "x" * 9 * MIB}, "Apart from its files"),
        (writer, {"input": "", "files": [[]] * 3 * MIB}, "Apart from its files"),
    ]:
        refused = caller.post(arguments)
        assert (refused.status_code, cause in refused.text) == (413, True)


def test_files_count_once_towards_their_callers_memory(site, gateway, scribe):
    modest = gateway.caller(site.token("modest", "scribe"), "scribe")
    data, digest = png(6 * MIB)
    arguments = {"input": "hold:once call:fetch files", "files": [attached(data)]}
    with modest.watching(**arguments) as first, modest.watching(**arguments) as second:
        eventually(lambda: scribe.held["once"] == 2)
        scribe.release("once")
        answers = [list(each)[-1]["result"]["content"][0]["text"] for each in (first, second)]
    assert answers == [digest, digest]


def test_files_outlast_a_pause_and_their_process_and_go_with_the_answer(scribe, tmp_path):
    site = Site(tmp_path, {"workflows": {"scribe": scribe.settings()}})
    site.deploy(write_scribe(tmp_path))
    token, (data, digest) = site.token("alice", "scribe"), png(MIB)
    with site.serving("--runners", "1") as first:
        writer = first.caller(token, "scribe")
        ticket, _ = writer.question(input="call:fetch call:send files", files=[attached(data)])
    run_id = ticket.partition(".")[0]
    journal = "".join(site.query(content.read_journal, run_id))
    assert [journal.count(attached(each)["data"]) for each in (data, PLAN)] == [1, 1]
    with site.serving("--runners", "1") as second:
        result = second.caller(token, "scribe").answer(ticket, "accept")["structuredContent"]
    assert result["final_output"] == digest
    assert base64.b64decode(result["artifacts"][0]["content"]) == PLAN
    assert site.query(content.read_journal, run_id) == []


def test_the_console_takes_files_under_the_same_limits(gateway, writer):
    api, headers = f"{gateway.url}/console/api", {"authorization": f"Bearer {writer.token}"}
    data, digest = png(7 * MIB)
    body = {"workflow": "scribe", "input": "files", "files": [attached(data)]}
    assert gateway.http.post(f"{api}/runs", json=body, headers=headers).status_code == 413
    run = gateway.http.post(f"{api}/runs?files_for=scribe", json=body, headers=headers).json()
    lines = gateway.http.get(f"{api}/runs/{run['run_id']}", headers=headers).text.splitlines()
    assert json.loads(lines[-1])["run"]["result"]["output"] == {"text": digest}


def test_a_workflow_with_host_functions_is_not_deployed(tmp_path):
    tools = {name: {"description": "Look.", "args": {}, "host": True} for name in ("ask", "look")}
    graph = {"nodes": {name: {"tool": name} for name in tools}, "output": "{{ ask }}{{ look }}"}
    workflow = {"twincast": 1, "name": "app", "version": "1.0.0", "tools": tools, "graph": graph}
    (tmp_path / "workflow.yaml").write_text(json.dumps(workflow), "utf-8")
    site = Site(tmp_path)
    with pytest.raises(UsageError, match=r"cannot run app 1\.0\.0.*: ask, look\..*--tools MODULE"):
        site.deploy(load_snapshot(tmp_path))
    assert site.report("workflows") == []


def test_a_setting_that_one_caller_cannot_have_is_refused_before_the_run(site, gateway, tmp_path):
    site.deploy(write_bank(tmp_path, name="rerouted"))
    caller = gateway.caller(site.token("alice", "rerouted"), "rerouted")
    error = caller.call(input="Hi")["error"]
    assert error["code"] == "not_configured"
    assert "`workflows.rerouted.caller_env.alice`" in error["message"]
    assert "TWINCAST_REROUTE cannot be set for one caller" in error["message"]
    assert site.report("runs", "--workflow", "rerouted") == []
