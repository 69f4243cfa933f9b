"""The answer while it is written. Whatever a client is shown adds up to the run's own text."""

import asyncio
import os
import signal
import sys
from contextlib import asynccontextmanager, closing

import pytest
from sqlalchemy import select
from support.gateway import Site, messages_in, read_until, text_after, text_events
from support.scribe import write_scribe

from twincast.snapshot import load_snapshot
from twincast_gateway.access.caller import Caller
from twincast_gateway.processes import ProcessParts
from twincast_gateway.runs.service import RunService
from twincast_gateway.settings import SettingsFile
from twincast_gateway.store import tables
from twincast_gateway.store.database import Database

RESET = {"type": "text_reset"}
CHATTY = """\
twincast: 1
name: chatty
version: 1.0.0
model: {provider: openai-compatible, name: scribe, base_url: "${LLM_URL}", stream: true}
input_schema: {type: array}
graph:
  nodes:
    many:
      each: input
      graph:
        nodes:
          a: {value: "{{ item }}"}
          b: {value: "{{ a }}"}
          c: {value: "{{ b }}"}
        output: "{{ c }}"
    answer: {prompt: Do it., input: "say:Still.", after: many}
  output: "{{ answer }}"
"""


def watch_to_end(caller, **arguments):
    with caller.watching(**arguments) as messages:
        *told, last = messages
    return told, last["result"]["structuredContent"]


def test_text_arrives_while_it_is_written_and_is_withdrawn_before_a_call(writer, scribe):
    seen, script = [], "say:Wait. hold:first call:fetch say:Here say:. hold:second say:Done."
    with writer.watching(input=script) as messages:
        read_until(text_events(messages), "Wait.", seen)
        scribe.release("first")
        read_until(text_events(messages), "Here.", seen)
        scribe.release("second")
        *told, last = messages
    assert seen[:2] == [{"type": "text_delta", "text": "Wait."}, RESET]
    assert told[0]["params"]["message"] == "Done."
    answer = last["result"]["structuredContent"]["final_output"]
    assert text_after([*seen, *text_events(told)]) == answer == "Here.Done."


def test_many_deltas_are_joined_and_crowd_out_no_event(writer):
    told, result = watch_to_end(writer, input="count:10000")
    assert text_after(text_events(told)) == result["final_output"]
    assert result["final_output"].endswith("9998.9999.")
    assert len(told) < 2000
    assert told[-1]["params"]["message"] == "stage finalize"


def test_a_client_that_comes_back_keeps_nothing_twice(writer, scribe):
    seen = []
    with writer.watching(input="say:One. hold:back say:Two.") as messages:
        run_id = next(messages)["params"]["message"].removeprefix("run_id ")
        read_until(text_events(messages), "One.", seen)
    with writer.watching(run_id=run_id) as messages:
        read_until(text_events(messages), "One.", seen)
        scribe.release("back")
        seen += text_events(messages)
    assert text_after(seen) == "One.Two."


def test_a_resumed_run_shows_only_its_answer(writer):
    told, paused = watch_to_end(writer, input="say:Asking. call:send say:Sent.")
    assert (paused["stop_reason"], text_after(text_events(told))) == ("approval_required", "")
    ticket, _ = writer.question(run_id=paused["run_id"])
    answered = {"requestState": ticket, "inputResponses": {"approval": {"action": "accept"}}}
    response = writer.post({}, elicits=True, meta={"progressToken": 1}, **answered)
    assert text_after(text_events(messages_in(response.text.splitlines()))) == "Sent."


def test_a_text_too_long_to_keep_is_withdrawn_and_not_cut(writer, scribe):
    seen = []
    with writer.watching(input="say:Long hold:long fill:260000") as messages:
        read_until(text_events(messages), "Long", seen)
        scribe.release("long")
        *told, last = messages
    assert list(text_events(told))[-1] == RESET
    assert len(last["result"]["structuredContent"]["final_output"]) == 260_004


def test_text_goes_on_after_events_are_omitted(site, gateway, tmp_path):
    (tmp_path / "workflow.yaml").write_text(CHATTY, "utf-8")
    site.deploy(load_snapshot(tmp_path))
    chatty = gateway.caller(site.token("alice", "chatty"), "chatty")
    told, result = watch_to_end(chatty, input=[0] * 700)
    assert "node answer" not in [each["params"]["message"] for each in told]
    assert text_after(text_events(told)) == result["final_output"] == "Still."


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_the_text_of_an_attempt_that_died_is_withdrawn(scribe, tmp_path):
    site = Site(tmp_path, {"workflows": {"scribe": scribe.settings()}})
    site.deploy(write_scribe(tmp_path))
    seen = []
    with site.serving("--runners", "1") as gateway:
        writer = gateway.caller(site.token("alice", "scribe"), "scribe")
        with writer.watching(input="say:One. hold:dies say:Two.") as messages:
            read_until(text_events(messages), "One.", seen)
            os.kill(gateway.runners()[0], signal.SIGKILL)
            read_until(text_events(messages), "", seen)
            scribe.release("dies")
            seen += text_events(messages)
    assert text_after(seen) == "One.Two."


class LosingDispatcher:
    async def dispatch(self, run):
        """The test has another process's parts carry the run out."""


@asynccontextmanager
async def two_processes(site):
    """A service that only follows runs, its parts, and the parts that carry runs out."""
    settings = SettingsFile(site.config)
    with closing(Database(site.db)) as database:
        here, there = (ProcessParts(database, settings, name, 1) for name in ("here", "there"))
        async with there.running(has_peers=False):
            parts = (here.catalog, here.feeds, here.runners, LosingDispatcher())
            yield RunService(database, settings, *parts), here, there


def test_text_reaches_another_process_in_few_rows_that_go_with_the_run(scribe, tmp_path):
    site = Site(tmp_path, {"workflows": {"scribe": scribe.settings()}})
    site.deploy(write_scribe(tmp_path))
    steps = [f"say:{number}. hold:row{number}" for number in range(40)]
    script = " ".join(["say:Wait. hold:rows call:fetch", *steps, "say:End."])

    def text_rows(connection):
        query = select(tables.content.c.text).where(tables.content.c.kind == "text")
        return list(connection.scalars(query))

    async def test():
        async with asyncio.timeout(120), two_processes(site) as (service, here, there):
            alice, seen = Caller("alice", ["scribe"]), []

            async def pass_on(text):
                while text_after(seen) != text:
                    await there.executor.publish_events()
                    await here.feeds.poll()
                    await asyncio.sleep(0.005)

            run = await service.start(alice, await service.workflow(alice, "scribe"), script)
            working = asyncio.create_task(there.executor.execute(run.id, run.leg, again=False))
            following = asyncio.create_task(service.wait(run, 120, seen.append))
            await pass_on("Wait.")
            scribe.release("rows")
            text = ""
            for number in range(40):
                await pass_on(text := f"{text}{number}.")
                rows = await here.database.read(text_rows)
                assert (0 < len(rows) <= 32, "Wait" in "".join(rows)) == (True, False)
                scribe.release(f"row{number}")
            # The end is never published, so it must come from the outcome.
            await working
            await here.feeds.poll()
            assert text_after(seen) == (await following).outcome.result()["final_output"]
            assert seen.count(RESET) == 1
            assert await here.database.read(text_rows) == []

    asyncio.run(test())
