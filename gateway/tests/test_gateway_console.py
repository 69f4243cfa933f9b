"""The console's requests. tests/services/console drives its page in a browser."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from support.bank import write_bank
from support.gateway import PATIENCE

from twincast.snapshot import load_snapshot

OUTER = """
twincast: 1
name: discreet
version: 2.0.0
tools: {inner: {workflow: inner/workflow.yaml, description: The bank.}}
graph:
  nodes: {asked: {tool: inner, with: {input: "{{ input }}"}}}
  output: "{{ asked }}"
"""


@pytest.fixture(scope="module")
def api(gateway):
    with httpx2.Client(
        base_url=f"{gateway.url}/console/api/", timeout=PATIENCE, trust_env=False
    ) as client:
        yield client


def token_of(caller):
    return {"authorization": f"Bearer {caller.token}"}


def start(api, caller, text, **more):
    message = {"workflow": "bank", "input": text, **more}
    response = api.post("runs", json=message, headers=token_of(caller))
    assert response.status_code == 201, response.text
    return response.json()["run_id"]


def follow(api, caller, run_id):
    lines = api.get(f"runs/{run_id}", headers=token_of(caller)).text.splitlines()
    return json.loads(lines[-1])["run"]


def act(api, caller, run_id, action, leg=0):
    return api.post(f"runs/{run_id}", json={"action": action, "leg": leg}, headers=token_of(caller))


def test_the_page_needs_no_token_and_names_only_its_own_files(gateway):
    page = gateway.http.get(f"{gateway.url}/console", follow_redirects=True)
    assert page.url.path == "/console/"
    assert "script-src 'self';" in page.headers["content-security-policy"]
    named = re.findall(r'(?:href|src)="([^"]+)"', page.text)
    statuses = {gateway.http.get(f"{page.url}{name}").status_code for name in named}
    assert statuses == {200}
    assert gateway.http.get(f"{page.url}%2e%2e/routes.py").status_code == 404


def test_a_report_frame_is_sandboxed_even_when_opened_by_itself(gateway):
    frame = gateway.http.get(f"{gateway.url}/console/frame.html")
    assert frame.headers["content-security-policy"].startswith(
        "sandbox allow-scripts allow-downloads allow-modals; "
    )


def test_a_caller_sees_and_answers_only_their_own(api, alice, bob, bank):
    run_id = start(api, alice, "pay:100:console-own")
    leg = follow(api, alice, run_id)["leg"]
    assert api.get(f"runs/{run_id}").status_code == 401
    assert api.get(f"runs/{run_id}", headers=token_of(bob)).status_code == 404
    for action in ("approve", "cancel"):
        assert act(api, bob, run_id, action, leg).status_code == 404
    deleted = api.post("conversation/delete", json={"run": run_id}, headers=token_of(bob))
    assert deleted.status_code == 404
    for path in ("runs", "conversations", f"conversation?run={run_id}"):
        assert run_id not in api.get(path, headers=token_of(bob)).text
    listed = api.get("workflows", headers=token_of(bob)).json()
    assert (listed["caller"], [each["name"] for each in listed["workflows"]]) == ("bob", ["bank"])
    ungranted = api.post("runs", json={"workflow": "audited", "input": ""}, headers=token_of(bob))
    assert ungranted.status_code == 403
    assert "console-own" not in bank.transfers


def test_an_approval_counts_for_the_question_that_was_shown(api, alice, bank):
    run_id = start(api, alice, "pay:12345678901234567891:a\u202eb pay:100:console-second")
    first = follow(api, alice, run_id)
    shown = first["result"]["pending"]["args"]
    assert "12345678901234567891" in shown
    assert "a\\u202eb" in shown
    assert act(api, alice, run_id, "approve", first["leg"]).status_code == 200
    assert "console-second" in follow(api, alice, run_id)["result"]["pending"]["args"]
    again = act(api, alice, run_id, "approve", first["leg"])
    assert (again.status_code, "already approved" in again.text) == (409, True)
    assert "console-second" not in bank.transfers


def test_an_answer_stays_in_its_conversation_until_that_is_deleted(api, alice):
    run_id = start(api, alice, "Looked at twice")
    for _ in range(2):
        assert "Looked at twice" in follow(api, alice, run_id)["result"]["output"]["text"]
        alice.call(run_id=run_id)
    api.post("conversation/delete", json={"run": run_id}, headers=token_of(alice))
    erased = follow(api, alice, run_id)
    assert (erased["stop_reason"], erased["result"]) == ("completed", None)


def test_one_message_starts_one_run_for_each_caller_however_it_races(api, alice, bob, bank):
    with ThreadPoolExecutor(8) as pool:
        ids = set(pool.map(lambda _: start(api, alice, "pay:1:raced", key="a" * 32), range(8)))
    (run_id,) = ids
    assert follow(api, alice, run_id)["stop_reason"] == "completed"
    assert bank.transfers.count("raced") == 1
    assert start(api, bob, "Hi", key="a" * 32) != run_id


@pytest.mark.parametrize("is_inside", [False, True], ids=["at the top", "in a sub-workflow"])
def test_the_cause_of_a_failed_call_passes_the_output_guards(
    api, site, gateway, tmp_path, is_inside
):
    guard = "  - {redact: {pattern: sent, replacement: '[hidden]'}, check: [output]}\n"
    snapshot = write_bank(tmp_path / "inner", name="discreet", more=guard)
    if is_inside:
        (tmp_path / "workflow.yaml").write_text(OUTER, "utf-8")
        snapshot = load_snapshot(tmp_path)
    site.deploy(snapshot)
    caller = gateway.caller(site.token("alice", "discreet"), "discreet")
    run_id = start(api, caller, "pay:1:fail:quoted", workflow="discreet")
    lines = map(json.loads, api.get(f"runs/{run_id}", headers=token_of(caller)).text.splitlines())
    (message,) = [line["event"]["message"] for line in lines if "message" in line.get("event", {})]
    assert ("HTTP 401" in message, "[hidden]" in message, "sent" in message) == (True, True, False)


@pytest.mark.parametrize(
    ("host", "origin", "status"),
    [
        ("192.0.2.7:8000", "http://192.0.2.7:8000", 200),
        ("192.0.2.7:8000", "http://elsewhere.example", 403),
        ("192.0.2.7:8000", "null", 403),
        ("rebound.example", "http://rebound.example", 403),
    ],
)
def test_its_own_page_is_answered_and_no_other(api, alice, host, origin, status):
    headers = {**token_of(alice), "host": host, "origin": origin}
    assert api.get("workflows", headers=headers).status_code == status


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"{", 400), (b"\xff", 400), (b"[]", 400), (b'{"workflow": 1}', 400), (b" " * 9_000_000, 413)],
    ids=["broken", "binary", "list", "incomplete", "huge"],
)
def test_a_malformed_request_is_refused_in_words(api, alice, body, status):
    response = api.post("runs", content=body, headers=token_of(alice))
    assert response.status_code == status
    assert response.json()["error"]["message"].startswith("The request is ")
