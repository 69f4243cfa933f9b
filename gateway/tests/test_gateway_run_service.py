"""The layer under every surface, and the races and clocks that no client can arrange."""

import asyncio
import os
import signal
import sys
import time
from contextlib import closing

import pytest
from sqlalchemy.exc import OperationalError
from support.bank import write_bank
from support.gateway import Site, eventually

from twincast_gateway.access.caller import Caller
from twincast_gateway.processes import ProcessParts, open_service
from twincast_gateway.refusal import Refusal
from twincast_gateway.runners import process
from twincast_gateway.runners.process import RunnerError
from twincast_gateway.runs import upkeep
from twincast_gateway.runs.attempt import Attempt
from twincast_gateway.runs.message import Message
from twincast_gateway.runs.service import RunService
from twincast_gateway.settings import Settings, SettingsFile
from twincast_gateway.store import content, journals, transitions
from twincast_gateway.store.database import Database

ALICE, BOB = Caller("alice", ["bank"]), Caller("bob", ["bank"])

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


class LosingDispatcher:
    """A dispatcher that loses every run, as a process does that dies at that moment."""

    async def dispatch(self, run):
        pass


@pytest.fixture
def with_service(bank, tmp_path):
    """Runs `test(service, snapshot, parts)`. Only with `dispatching` are runs carried out."""
    site = Site(tmp_path, {"workflows": {"bank": bank.settings("alice", "bob")}})
    for name in ("bank", "other"):
        site.deploy(write_bank(tmp_path, name=name))

    async def perform(test, dispatching):
        settings = SettingsFile(site.config)
        with closing(Database(site.db)) as database:
            parts = ProcessParts(database, settings, "elsewhere", 1)
            async with (
                open_service(ProcessParts(database, settings, "here", 2), None) as (service, _),
                parts.running(has_peers=True),
            ):
                if not dispatching:
                    service = RunService(
                        database,
                        settings,
                        parts.catalog,
                        parts.feeds,
                        parts.runners,
                        LosingDispatcher(),
                    )
                await test(service, await service.workflow(ALICE, "bank"), parts)

    return lambda test, dispatching=False: asyncio.run(perform(test, dispatching))


async def result_of(service, run):
    outcome = (await service.find(ALICE, run.id)).outcome
    return outcome and outcome.result()


def test_a_caller_follows_approves_and_lists_their_runs(with_service):
    async def test(service, snapshot, parts):
        assert await service.workflows(ALICE) == [snapshot]
        events = []
        run = await service.wait(
            await service.start(ALICE, snapshot, "pay:100:desk"), 60, events.append
        )
        assert run.outcome.result()["pending"]["tool"] == "transfer"
        run = await service.wait(
            await service.answer(run, run.leg, approved=True), 60, events.append
        )

        retold = events[events.index({"type": "attempt", "attempt": 2}) :]
        assert {"type": "tool_result", "name": "transfer", "status": "ok"} in retold
        late = []
        await service.wait(await service.find(ALICE, run.id), 60, late.append)
        assert late == retold
        assert [each.record() for each in await service.recent(ALICE, 10)] == [run.record()]
        assert await service.recent(BOB, 10) == []
        with pytest.raises(Refusal, match="does not grant"):
            await service.find(Caller("alice", []), run.id)

    with_service(test, dispatching=True)


def test_events_reach_a_follower_in_another_process_as_they_happen(with_service, bank):
    async def test(service, snapshot, elsewhere):
        alone = RunService(
            elsewhere.database,
            elsewhere.settings,
            elsewhere.catalog,
            None,
            None,
            LosingDispatcher(),
        )
        run = await alone.start(ALICE, snapshot, "balance hold:watched")
        working = asyncio.create_task(elsewhere.executor.execute(run.id, run.leg, again=False))
        events = []

        def follow(event):
            events.append(event)
            if event["type"] == "tool_result":
                bank.release("watched")

        run = await service.wait(run, 60, follow)
        await working
        assert events == run.outcome.events()

    with_service(test, dispatching=True)


def test_an_attempt_that_was_given_up_for_dead_sends_no_write(with_service, bank):
    async def test(service, snapshot, parts):
        run = await service.start(ALICE, snapshot, "hold:zombie pay:1:zombie")
        attempts = []
        for count, again in enumerate([False, True], 1):
            attempts.append(asyncio.create_task(parts.executor.execute(run.id, run.leg, again)))
            await asyncio.to_thread(eventually, lambda count=count: bank.held["zombie"] == count)
        await parts.executor.execute(run.id, run.leg, again=False)
        bank.release("zombie")
        await asyncio.gather(*attempts)
        assert (await result_of(service, run))["stop_reason"] == "completed"
        assert (bank.held["zombie"], bank.transfers.count("zombie")) == (2, 1)

    with_service(test)


def test_what_has_waited_too_long_is_ended_or_erased(with_service, monkeypatch):
    async def test(service, snapshot, parts):
        async def carried_out(text):
            run = await service.start(ALICE, snapshot, text, "session")
            await parts.executor.execute(run.id, run.leg, again=False)
            return run

        async def after(days, **retention):
            later = time.time() + days * 86_400
            monkeypatch.setattr(time, "time", lambda: later)
            await upkeep.sweep(parts.database, Settings.model_validate({"retention": retention}))

        uncollected, paused = await carried_out("Hi"), await carried_out("pay:100:never")
        orphan = await service.start(ALICE, snapshot, "Hi")
        await parts.database.call(transitions.claim, orphan.id, orphan.leg, False, "dead", 1)
        await service.cancel(orphan)

        await after(0.5)
        assert await result_of(service, uncollected) is None
        assert (await result_of(service, orphan))["stop_reason"] == "cancelled"
        assert (await result_of(service, paused))["stop_reason"] == "approval_required"
        await after(31, record_days=10)
        assert (await result_of(service, paused))["error"]["code"] == "approval_expired"
        assert [run.id for run in await service.recent(ALICE, 10)] == [paused.id]
        assert "turn 1" in (await result_of(service, await carried_out("Hi")))["final_output"]

    with_service(test)


def test_an_orderly_stop_and_a_lost_database_are_no_crashes(with_service, bank, monkeypatch):
    async def test(service, snapshot, parts):
        run = await service.start(ALICE, snapshot, "hold:orderly")
        stopped = asyncio.create_task(parts.executor.execute(run.id, run.leg, again=False))
        await asyncio.to_thread(eventually, lambda: bank.held["orderly"])
        stopped.cancel()
        await asyncio.wait([stopped])
        bank.release("orderly")

        def fail(*arguments):
            raise OperationalError("INSERT", None, OSError("The server has gone."))

        with monkeypatch.context() as outage:
            outage.setattr(content, "append", fail)
            with pytest.raises(Refusal, match="cannot reach its database"):
                await parts.executor.execute(run.id, run.leg, again=True)
        await parts.executor.execute(run.id, run.leg, again=True)
        run = await service.find(ALICE, run.id)
        assert (run.summary["stop_reason"], run.attempt, run.crashes) == ("completed", 3, 0)

    with_service(test)


def test_a_run_whose_line_the_database_never_takes_is_ended(with_service, monkeypatch):
    async def test(service, snapshot, parts):
        def fail(*arguments):
            raise OperationalError("INSERT", None, OSError("The disk is full."))

        monkeypatch.setattr(content, "append", fail)
        run = await service.start(ALICE, snapshot, "Hi")
        for _ in range(9):
            with pytest.raises(Refusal, match="cannot reach its database"):
                await parts.executor.execute(run.id, run.leg, again=True)
        await parts.executor.execute(run.id, run.leg, again=True)
        error = (await result_of(service, run))["error"]
        assert (error["code"], "broke off 10 times" in error["message"]) == ("gave_up", True)

    with_service(test)


@posix_only
def test_a_runner_that_hangs_holds_up_only_its_own_caller(with_service):
    async def test(service, snapshot, parts):
        with service.runners.of("alice") as runner:
            hanging = await runner.do(os.getpid)
            os.kill(hanging, signal.SIGSTOP)
            try:
                held_up, other = [
                    await service.start(each, snapshot, "Hi") for each in (ALICE, BOB)
                ]
                assert (await service.wait(other, 60, [].append)).state == "finished"
                assert (await service.find(ALICE, held_up.id)).state == "running"
            finally:
                os.kill(hanging, signal.SIGCONT)
        assert (await service.wait(held_up, 60, [].append)).state == "finished"

    with_service(test, dispatching=True)


@posix_only
def test_a_runner_that_stays_silent_is_killed(with_service, monkeypatch):
    async def test(service, snapshot, parts):
        with parts.runners.of("alice") as runner:
            os.kill(await runner.do(os.getpid), signal.SIGSTOP)
            with monkeypatch.context() as hurried, pytest.raises(RunnerError):
                hurried.setattr(process, "_SILENT_SECONDS", 0)
                await runner.do(os.getpid)
            assert await runner.do(len, "again") == 5

    with_service(test)


def test_a_write_that_was_taken_back_is_sent_once_by_the_next_attempt(with_service, bank):
    async def test(service, snapshot, parts):
        database, append = parts.database, Attempt.append

        async def cancel_before_sending_and_die(attempt, line, durable):
            stored = await append(attempt, line, durable)
            if line.endswith('"intent"}'):
                attempt.cancel()
            elif line.endswith('"unsent"}'):
                raise RunnerError
            return stored

        run = await service.start(ALICE, snapshot, "pay:1:taken-back")
        with pytest.MonkeyPatch.context() as patch, pytest.raises(RunnerError):
            patch.setattr(Attempt, "append", cancel_before_sending_and_die)
            await parts.executor.execute(run.id, run.leg, again=False)
        assert journals.writes_of_last_leg(await database.read(content.read_journal, run.id)) == []
        assert "taken-back" not in bank.transfers
        await parts.executor.execute(run.id, run.leg, again=True)
        assert (await result_of(service, run))["tools_used"][0]["status"] == "ok"
        assert bank.transfers.count("taken-back") == 1

    with_service(test)


def test_an_answer_is_taken_back_by_a_worker_that_lacks_a_variable(with_service, bank, monkeypatch):
    async def test(service, snapshot, parts):
        async def carried_out(run):
            await parts.executor.execute(run.id, run.leg, again=False)
            return await service.find(ALICE, run.id)

        def lacking(*_):
            raise Refusal("not_configured", "Set ACCOUNT_KEY.")

        paused = await carried_out(await service.start(ALICE, snapshot, "pay:100:asked-twice"))
        queued = await service.answer(paused, paused.leg, approved=True)
        with monkeypatch.context() as patch:
            patch.setattr(parts.catalog, "prepare", lacking)
            again = await carried_out(queued)
        result = again.outcome.result()
        assert (again.state, again.decisions) == ("paused", {})
        assert result["pending"] == paused.outcome.result()["pending"]
        assert result["error"]["message"] == "Set ACCOUNT_KEY."
        assert "asked-twice" not in bank.transfers

        ended = await carried_out(await service.answer(again, again.leg, approved=True))
        assert ended.summary["stop_reason"] == "completed"
        assert bank.transfers.count("asked-twice") == 1

    with_service(test, dispatching=False)


def test_a_console_conversation_expires_with_the_turns(with_service, monkeypatch):
    async def test(service, snapshot, parts):
        asked = await service.ask(ALICE, Message(workflow="bank", input="Hi"))
        run, start = await service.wait(asked, 60, list), time.time()
        for days, count in [(29, 1), (31, 0)]:
            monkeypatch.setattr(time, "time", lambda days=days: start + days * 86_400)
            await upkeep.sweep(parts.database, Settings())
            assert len(await service.conversations.recent(ALICE, 10, None)) == count
            assert bool(await service.conversations.exchange(run)) == bool(count)

    with_service(test, dispatching=True)
