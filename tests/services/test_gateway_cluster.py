"""Two replicas and two workers that share a real PostgreSQL and a real Temporal."""

import asyncio
import base64
import json
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import httpx2
import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from support.bank import MODEL_KEY, running_bank, write_bank
from support.gateway import Site, eventually, messages_in, read_until, text_after, text_events
from support.scribe import PLAN, png, running_scribe, write_scribe
from temporalio.client import Client

from services.postgres import postgres
from services.temporal import running_temporal
from twincast.snapshot import load_snapshot
from twincast_gateway.store import records
from twincast_gateway.store.tables import schema

RUNS = 500
CLIENTS = 60
# These are in the middle of a write, or of the model call after it, when the processes die.
CAUGHT = range(200, 240)
JOBS = 30
# On a busy machine, a run can wait minutes for the one worker that is left.
BACKLOG_SECONDS = 600


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with ExitStack() as stack:
        bank, db = stack.enter_context(running_bank()), stack.enter_context(postgres())
        scribe = stack.enter_context(running_scribe())
        temporal = stack.enter_context(running_temporal())
        limits = {"requests_per_minute": 100_000, "concurrent_runs": RUNS}
        settings = {
            "workflows": {
                "bank": bank.settings("alice", "busy", "crowd"),
                "scribe": scribe.settings(),
            },
            "limits": {**limits, "callers": {"busy": {"concurrent_runs": 3}}},
        }
        site = Site(tmp_path_factory.mktemp("site"), settings, db)
        starts = [
            *(site.serving("--temporal", temporal, "--wait", "5") for _ in range(2)),
            *(site.working("--temporal", temporal, "--jobs", str(JOBS)) for _ in range(2)),
        ]
        # All at once, so that they race to create the tables.
        with ThreadPoolExecutor(len(starts)) as pool:
            processes = list(pool.map(stack.enter_context, starts))
        site.deploy(write_bank(site.folder))
        yield SimpleNamespace(
            bank=bank,
            scribe=scribe,
            site=site,
            temporal=temporal,
            replicas=processes[:2],
            workers=processes[2:],
        )


def at_both(cluster, name):
    token = cluster.site.token(name, "bank")
    return [replica.caller(token, "bank") for replica in cluster.replicas]


def test_the_migrations_make_the_tables_that_the_code_expects(cluster):
    def compare(connection):
        return compare_metadata(MigrationContext.configure(connection), schema)

    assert cluster.site.query(compare) == []


def test_files_and_streamed_text_cross_replicas_and_workers(cluster, tmp_path):
    cluster.site.deploy(write_scribe(tmp_path))
    token, (data, digest) = cluster.site.token("alice", "scribe"), png(2**20)
    first, second = (replica.caller(token, "scribe") for replica in cluster.replicas)
    files = [{"name": "photo.png", "data": base64.b64encode(data).decode()}]
    script = "say:Wait. hold:a call:fetch call:send files hold:b say:."
    run_id, seen = first.start_and_hang_up(input=script, files=files), []
    with second.watching(run_id=run_id) as messages:
        read_until(text_events(messages), "Wait.", seen)
        cluster.scribe.release("a")
        read_until(text_events(messages), "", seen)
    ticket = eventually(lambda: first.reply({"run_id": run_id}, elicits=True).get("requestState"))
    answered = {"requestState": ticket, "inputResponses": {"approval": {"action": "accept"}}}
    with second.stream({}, elicits=True, meta={"progressToken": 1}, **answered) as response:
        messages = messages_in(response.iter_lines())
        read_until(text_events(messages), digest, seen)
        cluster.scribe.release("b")
        *told, last = messages
    result = last["result"]["structuredContent"]
    assert text_after([*seen, *text_events(told)]) == result["final_output"] == f"{digest}."
    assert base64.b64decode(result["artifacts"][0]["content"]) == PLAN


def test_workers_take_an_interpreter_from_the_database(cluster, tmp_path):
    node = {"python": "def main(text): return text.upper()", "with": {"text": "{{ input }}"}}
    graph = {"nodes": {"loud": node}, "output": "{{ loud }}"}
    workflow = {"twincast": 1, "name": "shout", "version": "1.0.0", "graph": graph}
    (tmp_path / "workflow.yaml").write_text(json.dumps(workflow), "utf-8")
    cluster.site.deploy(load_snapshot(tmp_path))
    token = cluster.site.token("alice", "shout")
    for replica in cluster.replicas:
        caller = replica.caller(token, "shout")
        run_id = caller.start_and_hang_up(input="straße")
        assert caller.finish(run_id)["final_output"] == "STRASSE"


def test_a_run_is_followed_approved_continued_and_cancelled_at_any_replica(cluster):
    here, there = at_both(cluster, "alice")
    paused = here.finish(here.start_and_hang_up(input="pay:100:across hold:across", session="s"))
    ticket, _ = there.question(run_id=paused["run_id"])
    with ThreadPoolExecutor(2) as pool:
        answers = pool.map(lambda caller: caller.answer(ticket, "accept"), [here, there])
        assert sorted(answer["isError"] for answer in answers) == [False, True]

    with there.stream({"run_id": paused["run_id"]}, meta={"progressToken": 1}) as response:
        told = (message["params"]["message"] for message in messages_in(response.iter_lines()))
        assert "transfer: ok" in told
    cluster.bank.release("across")
    assert here.finish(paused["run_id"])["stop_reason"] == "completed"
    assert cluster.bank.transfers.count("across") == 1

    second = there.finish(there.start_and_hang_up(input="Hi", session="s"))
    assert "turn 2" in second["final_output"]

    run_id = here.start_and_hang_up(input="hold:unwanted")
    eventually(lambda: cluster.bank.held["unwanted"])
    there.call(run_id=run_id, cancel=True)
    assert there.finish(run_id)["stop_reason"] == "cancelled"
    eventually(lambda: "unwanted" in cluster.bank.abandoned)


def test_a_session_that_one_replica_opened_is_answered_by_the_other(cluster):
    here, there = at_both(cluster, "alice")
    headers = {
        "authorization": f"Bearer {here.token}",
        "accept": "application/json, text/event-stream",
    }

    def ask(caller, method, params):
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return cluster.replicas[0].http.post(caller.url, headers=headers, json=body)

    client = {"name": "test", "version": "1"}
    opening = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
    headers["mcp-session-id"] = ask(here, "initialize", opening).headers["mcp-session-id"]
    response = ask(there, "tools/call", {"name": "run_workflow", "arguments": {"input": "Hi"}})
    (message,) = messages_in(response.text.split("\n"))
    assert "run_id" in message["result"]["structuredContent"]


def test_the_limit_on_concurrent_runs_holds_across_replicas(cluster):
    with ThreadPoolExecutor(12) as pool:
        results = list(
            pool.map(lambda each: each.call(input="hold:limit"), at_both(cluster, "busy") * 6)
        )
    cluster.bank.release("limit")
    assert Counter(each.get("error", {}).get("code") for each in results) == {
        None: 3,
        "too_many_runs": 9,
    }


def test_a_run_outlives_the_loss_of_every_connection_to_the_database(cluster):
    here, _ = at_both(cluster, "alice")
    run_id = here.start_and_hang_up(input="pay:1:cut hold:cut")
    eventually(lambda: cluster.bank.held["cut"])
    with psycopg.connect(cluster.site.db) as connection:
        connection.execute(
            "SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity"
            " WHERE pid <> pg_backend_pid() AND backend_type = 'client backend'"
        )
    cluster.bank.release("cut")
    assert here.finish(run_id)["stop_reason"] == "completed"
    assert cluster.bank.transfers.count("cut") == 1


def input_of(number):
    if number not in CAUGHT:
        return f"pay:1:crowd-{number}"
    return f"pay:1:hold:kill:crowd-{number}" if number % 2 else f"pay:1:crowd-{number} hold:kill"


def test_every_run_ends_and_no_write_repeats_when_a_worker_and_a_replica_are_killed(cluster):
    """It comes last, since it leaves one replica and one worker."""
    bank, (doomed, surviving) = cluster.bank, at_both(cluster, "crowd")
    killed = threading.Event()

    def see_through(number):
        """None when the replica died before it named the run. The client does not ask twice."""
        caller = surviving if number % 4 < 2 or killed.is_set() else doomed
        messages = []
        with (
            suppress(httpx2.TransportError),
            caller.stream({"input": input_of(number)}, meta={"progressToken": 1}) as response,
        ):
            for message in messages_in(response.iter_lines()):
                messages.append(message)
        if not messages:
            assert caller is doomed
            return None
        result = messages[-1].get("result", {}).get("structuredContent", {})
        run_id = messages[0]["params"]["message"].removeprefix("run_id ")
        return result if result.get("stop_reason") else surviving.finish(run_id, BACKLOG_SECONDS)

    with ThreadPoolExecutor(CLIENTS) as pool:
        pending = pool.map(see_through, range(RUNS))
        try:
            eventually(lambda: bank.held["kill"] == len(CAUGHT), BACKLOG_SECONDS)
            cluster.workers[0].kill()
            cluster.replicas[0].kill()
        finally:
            killed.set()
            bank.release("kill")
        results = list(pending)
        # What the dead replica never answered is asked for anew, under another reference.
        unanswered = results.count(None)
        results += pool.map(see_through, range(RUNS, RUNS + unanswered))

    def ended():
        runs = cluster.site.query(lambda link: records.list_runs(link, 2 * RUNS, caller="crowd"))
        return all(run.state == "finished" for run in runs) and runs

    runs = eventually(ended, BACKLOG_SECONDS)
    reasons = Counter(run.summary["stop_reason"] for run in runs)
    retried = sum(run.attempt > 1 for run in runs)
    print(f"{len(runs)} runs, {retried} retried, {unanswered} calls unanswered: {dict(reasons)}")
    assert len(runs) >= RUNS
    assert set(reasons) <= {"completed", "outcome_unknown"}
    assert len(CAUGHT) - JOBS <= retried and reasons["outcome_unknown"] <= retried

    writes = Counter(each.rpartition(":")[2] for each in bank.transfers if "crowd" in each)
    assert set(writes.values()) == {1}
    for number, result in enumerate(results):
        if result and result["stop_reason"] == "completed":
            assert writes[f"crowd-{number}"] == 1

    histories = asyncio.run(histories_of(cluster.temporal, runs))
    assert all(run.id.encode() in history for run, history in zip(runs, histories, strict=True))
    for text in ("crowd", "pay:", "balance", MODEL_KEY, "account-key", surviving.token):
        assert not any(text.encode() in history for history in histories), text


async def histories_of(address, runs):
    client = await Client.connect(address)
    histories = []
    for run in runs:
        history = await client.get_workflow_handle(f"twincast-{run.id}-1").fetch_history()
        histories.append(b"".join(event.SerializeToString() for event in history.events))
    return histories
