"""Runs: coming back for one, cancelling, approving, and what is kept afterwards."""

import asyncio
import json
import os
import signal
import sys
from pathlib import Path

import pytest
from mcp_types import ElicitResult
from support.bank import MODEL_KEY, write_bank
from support.gateway import Session, Site, eventually
from support.loop_workflow import write_loop
from support.remote import ERAS, Endpoint, over_http

from twincast_gateway.store import records
from twincast_runtime.pipeline import Pipeline
from twincast_runtime.snapshot import Snapshot


def stored_bytes(site):
    return b"".join(path.read_bytes() for path in Path(site.db).parent.glob("gateway.db*"))


def record_of(site, run_id):
    return site.report("runs", run_id)


def test_a_record_holds_the_facts_and_no_content(site, gateway, alice):
    result = alice.call(input="balance 비밀-문장")
    assert result["final_output"] == 'v1.0.0 turn 1: balance 비밀-문장 {"owner":"alice"}'
    record = record_of(site, result["run_id"])
    assert record.pop("started_at") <= record.pop("finished_at")
    assert record == {
        "run_id": result["run_id"],
        "workflow": "bank",
        "version": "1.0.0",
        "caller": "alice",
        "state": "finished",
        "stop_reason": "completed",
        "error_code": None,
        "tools_used": [{"name": "balance", "status": "ok"}],
        "criteria_applied": [],
        "usage": {"model_calls": 2, "input_tokens": 20, "output_tokens": 2},
        "spec_digest": result["spec_digest"],
        "trace_digest": result["trace_digest"],
    }
    traces = ["비밀".encode(), json.dumps("비밀")[1:-1].encode()]
    eventually(lambda: not any(trace in stored_bytes(site) for trace in traces))
    assert not any(trace.decode() in gateway.output() for trace in traces)
    assert "keep_content" in site.command("runs", result["run_id"], "--journal").stderr


def test_a_name_that_the_model_made_up_is_content(site, gateway, alice):
    result = alice.call(input="guess:0:card_4111")
    assert result["tools_used"] == [{"name": "card_4111", "status": "invalid"}]
    assert record_of(site, result["run_id"])["tools_used"] == [{"name": "", "status": "invalid"}]
    assert "card_4111" not in gateway.output()


def test_a_run_survives_a_dropped_connection_and_its_answer_is_collected_once(site, bank, alice):
    run_id = alice.start_and_hang_up(input="hold:dropped")
    eventually(lambda: bank.held["dropped"])
    for secret in (MODEL_KEY, "account-key-of-alice", alice.token):
        assert secret.encode() not in stored_bytes(site)
    bank.release("dropped")
    eventually(lambda: record_of(site, run_id)["state"] == "finished")

    assert alice.call(run_id=run_id, input="", session=None)["final_output"].endswith("dropped")
    again = alice.reply({"run_id": run_id})
    assert again["isError"]
    assert again["structuredContent"]["stop_reason"] == "completed"
    assert again["structuredContent"]["error"]["code"] == "answer_erased"


def test_kept_content_can_be_read_again_and_replayed(site, gateway, alice, tmp_path):
    caller = gateway.caller(alice.token, "audited")
    result = caller.call(input="balance pay:5:audit")
    assert caller.call(run_id=result["run_id"]) == result

    journal = tmp_path / "run.jsonl"
    journal.write_text(site.command("runs", result.pop("run_id"), "--journal").stdout)
    frozen = write_bank(tmp_path, name="audited")
    assert (
        asyncio.run(Pipeline(Snapshot(frozen.spec, frozen.digest)).replay(str(journal))) == result
    )


def test_a_run_that_timed_out_while_computing_replays_to_the_same_result(site, gateway, tmp_path):
    frozen = write_loop(tmp_path, "endless", 60_000, "limits: {seconds: 0.1}")
    site.deploy(frozen)
    result = gateway.caller(site.token("alice", "endless"), "endless").call(input="x")
    assert result["stop_reason"] == "timeout"
    journal = tmp_path / "run.jsonl"
    journal.write_text(site.command("runs", result.pop("run_id"), "--journal").stdout)
    assert '"type":"overrun"' in journal.read_text()
    pipeline = Pipeline(Snapshot(frozen.spec, frozen.digest))
    assert asyncio.run(pipeline.replay(str(journal))) == result


def test_conversations_belong_to_their_caller(alice, bob):
    turns = [each.call(input="Hi", session="s\0")["final_output"] for each in (alice, alice, bob)]
    assert turns == [f"v1.0.0 turn {number}: Hi" for number in (1, 2, 1)]


@pytest.mark.parametrize("who", ["caller", "operator"])
def test_cancelling_stops_the_spending(site, bank, alice, who):
    run_id = alice.start_and_hang_up(input=f"balance hold:{who} pay:1:{who}")
    eventually(lambda: bank.held[who])
    if who == "operator":
        site.report("runs", run_id, "--cancel")
    result = alice.call(run_id=run_id, cancel=who == "caller")
    assert (result["stop_reason"], len(result["tools_used"])) == ("cancelled", 1)
    eventually(lambda: who in bank.abandoned)
    assert who not in bank.transfers


def test_a_client_in_a_session_cancels_with_a_notification(site, bank, alice):
    async def call_and_cancel():
        async with over_http(Endpoint(alice.url, alice.token), "legacy") as client:
            call = asyncio.create_task(client.call_tool("run_workflow", {"input": "hold:notified"}))
            await asyncio.to_thread(eventually, lambda: bank.held["notified"])
            call.cancel()
            await asyncio.to_thread(eventually, lambda: "notified" in bank.abandoned)

    asyncio.run(call_and_cancel())
    eventually(lambda: site.report("runs", "--limit=1")[0]["stop_reason"] == "cancelled")


def test_an_answer_waits_for_a_client_whose_session_lost_its_connection(site, bank, alice):
    with Session(alice).calling(input="hold:lost"):
        eventually(lambda: bank.held["lost"])
    run_id = site.report("runs", "--limit=1")[0]["run_id"]
    alice.call(input="By this run's end the gateway has seen the connection close.")
    bank.release("lost")
    eventually(lambda: record_of(site, run_id)["state"] == "finished")
    assert alice.call(run_id=run_id)["final_output"].endswith("hold:lost")


@pytest.mark.parametrize("era", ERAS)
def test_each_call_is_approved_or_denied_by_elicitation(bank, alice, era):
    questions, progress = [], []

    async def elicited(context, params):
        questions.append(params.message)
        return ElicitResult(action="accept" if "yes" in params.message else "decline", content={})

    async def progressed(count, total, message):
        progress.append(message)

    async def call():
        endpoint = Endpoint(alice.url, alice.token)
        async with over_http(endpoint, era, elicitation_callback=elicited) as client:
            arguments = {"input": f"pay:100:yes{era} pay:200:no{era}"}
            return await client.call_tool("run_workflow", arguments, progress_callback=progressed)

    result = asyncio.run(call()).structured_content
    assert [tool["status"] for tool in result["tools_used"]] == ["ok", "blocked"]
    assert len(questions) == 2
    assert [each for each in bank.transfers if each.endswith(era)] == [f"yes{era}"]
    assert progress[0] == f"run_id {result['run_id']}"
    assert "calling transfer" in progress


def test_only_its_callers_answer_to_its_question_approves_a_call(site, bank, alice, bob):
    paused = alice.call(input="pay:100:first pay:100:second")
    run_id = paused["run_id"]
    assert paused["stop_reason"] == "approval_required"
    assert paused["pending"]["args"] == {"amount": 100, "reference": "first"}
    assert alice.call(run_id=run_id, approve=True)["error"]["code"] == "bad_arguments"

    ticket, question = alice.question(run_id=run_id)
    assert "first" in question
    assert bob.answer(ticket, "accept")["structuredContent"]["error"]["code"] == "not_found"
    assert alice.answer(ticket, "cancel")["structuredContent"] == paused
    assert "first" not in bank.transfers

    assert alice.answer(ticket, "accept")["resultType"] == "input_required"
    assert alice.answer(ticket, "accept")["structuredContent"]["error"]["code"] == "not_paused"
    assert alice.call(run_id=run_id, cancel=True)["tools_used"][0]["status"] == "ok"
    assert record_of(site, run_id)["stop_reason"] == "cancelled"
    assert [each for each in bank.transfers if each in ("first", "second")] == ["first"]


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"cancel": True},
        {"run_id": 7},
        {"run_id": "a" * 32, "input": "Hi"},
        {"input": 1, "x": 1},
    ],
)
def test_arguments_that_ask_for_nothing_or_for_two_things_are_refused(alice, arguments):
    assert alice.call(**arguments)["error"]["code"] == "bad_arguments"


def test_runs_outlive_a_kill_and_a_stop_and_no_write_is_sent_twice(bank, tmp_path):
    site = Site(tmp_path, {"workflows": {"bank": bank.settings("alice")}})
    site.deploy(write_bank(tmp_path))
    token = site.token("alice", "bank")
    inputs = ["pay:1:before-kill hold:killed", "pay:1:hold:unanswered"]
    with site.serving("--wait", "0", "--runners", "1") as first:
        resumed, unknown = (first.caller(token, "bank").call(input=each) for each in inputs)
        assert resumed["stop_reason"] is None
        eventually(lambda: bank.held["killed"] and bank.held["unanswered"])
        if sys.platform == "linux":
            # Even a runner that is stuck goes with its gateway.
            os.kill(first.runners()[0], signal.SIGSTOP)
        first.kill()

    with site.serving("--runners", "1", env={"TWINCAST_GRACE_SECONDS": "0"}) as second:
        caller = second.caller(token, "bank")
        assert caller.finish(unknown["run_id"])["stop_reason"] == "outcome_unknown"
        assert "transfer may have happened" in record_of(site, unknown["run_id"])["warning"]
        eventually(lambda: bank.held["killed"] == 2)
        with caller.stream({"run_id": resumed["run_id"]}, meta={"progressToken": 1}) as waiting:
            second.stop()
            assert b"has not ended yet" in waiting.read()
    (waiting,) = site.query(records.read_runs, [resumed["run_id"]])
    assert (waiting.state, waiting.crashes) == ("queued", 1)

    bank.release("killed")
    with site.serving("--runners", "1") as third:
        result = third.caller(token, "bank").finish(resumed["run_id"])
    assert (result["stop_reason"], result["usage"]["model_calls"]) == ("completed", 2)
    assert bank.transfers.count("before-kill") == bank.transfers.count("hold:unanswered") == 1
