"""The console's requests. tests/services/test_console.py drives its page in a browser."""

import json
import re

import httpx2
import pytest
from support.gateway import PATIENCE


@pytest.fixture(scope="module")
def api(gateway):
    with httpx2.Client(
        base_url=f"{gateway.url}/console/api/", timeout=PATIENCE, trust_env=False
    ) as client:
        yield client


def token_of(caller):
    return {"authorization": f"Bearer {caller.token}"}


def start(api, caller, text):
    response = api.post("runs", json={"workflow": "bank", "input": text}, headers=token_of(caller))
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
    assert frame.headers["content-security-policy"].startswith("sandbox allow-scripts; ")


def test_a_caller_sees_and_answers_only_their_own(api, alice, bob, bank):
    run_id = start(api, alice, "pay:100:console-own")
    leg = follow(api, alice, run_id)["leg"]
    assert api.get(f"runs/{run_id}").status_code == 401
    assert api.get(f"runs/{run_id}", headers=token_of(bob)).status_code == 404
    for action in ("approve", "cancel", "collect"):
        assert act(api, bob, run_id, action, leg).status_code == 404
    assert run_id not in api.get("runs", headers=token_of(bob)).text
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
    assert act(api, alice, run_id, "approve", first["leg"]).status_code == 409
    assert "console-second" not in bank.transfers


def test_looking_erases_nothing_and_collecting_does(api, alice):
    run_id = start(api, alice, "Looked at twice")
    for _ in range(2):
        assert "Looked at twice" in follow(api, alice, run_id)["result"]["output"]["text"]
    act(api, alice, run_id, "collect")
    erased = follow(api, alice, run_id)
    assert (erased["stop_reason"], erased["result"]) == ("completed", None)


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
