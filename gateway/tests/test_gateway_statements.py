"""What runs ask of the database, alone and in a batch."""

import asyncio
from contextlib import closing, contextmanager

import pytest
from sqlalchemy import Engine, event
from support.bank import write_bank
from support.gateway import Site

from twincast_gateway.access.authenticator import Authenticator
from twincast_gateway.processes import ProcessParts
from twincast_gateway.runs.dispatch import InProcessDispatcher
from twincast_gateway.runs.service import RunService
from twincast_gateway.settings import SettingsFile
from twincast_gateway.store import content, transitions
from twincast_gateway.store.database import Database
from twincast_gateway.store.records import Run


@contextmanager
def recording_statements():
    """The first word of each statement, and of each commit."""
    words = []
    listeners = {
        "before_cursor_execute": lambda link, cursor, text, *_: words.append(text.split()[0]),
        "commit": lambda link: words.append("COMMIT"),
    }
    for name, listener in listeners.items():
        event.listen(Engine, name, listener)
    try:
        yield words
    finally:
        for name, listener in listeners.items():
            event.remove(Engine, name, listener)


@pytest.fixture
def database(tmp_path):
    with closing(Database(str(tmp_path / "gateway.db"))) as database:
        yield database


async def accept(database, callers):
    """A run for each entry, all at once. A caller may have two."""
    runs = [Run(f"{n}", "bank", "1.0.0", each, False, 0, 0) for n, each in enumerate(callers)]
    arrivals = [transitions.Arrival(run, f"first of {run.id}", 2, None) for run in runs]
    calls = (database.call_together(transitions.accept, each) for each in arrivals)
    return await asyncio.gather(*calls, return_exceptions=True)


async def started(database, count):
    await accept(database, [f"caller-{number}" for number in range(count)])
    ids = [f"{number}" for number in range(count)]
    calls = (database.call_together(transitions.claim_new, (id, "here")) for id in ids)
    claimed = await asyncio.gather(*calls)
    assert [journal for _, journal in claimed] == [[f"first of {id}"] for id in ids]
    return [run for run, _ in claimed]


async def append(database, runs, lines):
    rows = [content.Addition(run, "journal", line) for run, line in zip(runs, lines, strict=True)]
    calls = (database.call_together(content.append, each) for each in rows)
    return await asyncio.gather(*calls, return_exceptions=True)


def test_a_run_of_three_turns_takes_seventeen_statements(bank, database, tmp_path):
    site = Site(tmp_path, {"workflows": {"bank": bank.settings("alice")}})
    site.deploy(write_bank(tmp_path))
    token, settings = site.token("alice", "bank"), SettingsFile(site.config)

    async def twice():
        """Nothing is done at intervals here. The first run also loads the snapshot."""
        parts = ProcessParts(database, settings, "here", 1)
        dispatcher = InProcessDispatcher(parts.executor)
        service = RunService(
            database, settings, parts.catalog, parts.feeds, parts.runners, dispatcher
        )
        authenticator = Authenticator(database, settings)
        for _ in range(2):
            words.clear()
            caller = await authenticator.admit(f"Bearer {token}")
            snapshot = await service.workflow(caller, "bank")
            run = await service.start(caller, snapshot, "balance pay:1:counted")
            run = await service.wait(run, 60, [].append)
            await service.collect(run)
            assert run.summary["usage"]["model_calls"] == 3
        await authenticator.close()
        await parts.runners.close()

    with recording_statements() as words:
        asyncio.run(twice())
    assert " ".join(words).split(" COMMIT ") == [
        "SELECT",  # The token
        "SELECT",  # The current version
        "BEGIN INSERT INSERT",  # The lock, the run, and the journal's first line
        "UPDATE SELECT",  # The claim
        *["INSERT"] * 6,  # Three turns, two calls, and the write's intent
        "UPDATE DELETE INSERT",  # The outcome in the journal's place
        "DELETE COMMIT",  # The caller collects it
    ]


def test_the_lines_of_many_runs_share_a_statement_and_a_commit(tmp_path):
    async def test(database):
        runs = await started(database, 20)
        words.clear()
        assert await append(database, runs, [f"line of {run.id}" for run in runs]) == [True] * 20
        assert words == ["INSERT", "COMMIT"]
        assert await database.read(content.read_journal, "7") == ["first of 7", "line of 7"]

    with recording_statements() as words, closing(Database(str(tmp_path / "db"))) as database:
        asyncio.run(test(database))


def test_a_line_that_is_refused_leaves_the_others_of_its_batch_stored_once(database):
    async def test():
        good, superseded, bad = runs = await started(database, 3)
        await database.call(transitions.claim, superseded.id, 1, True, "there", 9)
        assert await append(database, [good, superseded], ["a", "b"]) == [True, False]
        stored, failure = await append(database, [good, bad], ["c", "\ud800"])
        assert stored is True and isinstance(failure, UnicodeError)
        journals = [await database.read(content.read_journal, run.id) for run in runs]
        assert [journal[1:] for journal in journals] == [["a", "c"], [], []]

    asyncio.run(test())


def test_the_limit_on_concurrent_runs_holds_within_a_batch(database):
    answers = asyncio.run(accept(database, ["alice", "alice", "bob", "alice"]))
    assert answers[:3] == [True] * 3 and answers[3].code == "too_many_runs"


@pytest.mark.parametrize("held", [transitions.claim_new, content.append], ids=["claim", "reply"])
def test_a_shutdown_waits_for_the_batch_that_a_run_is_in(bank, database, tmp_path, held):
    """Otherwise the run would seem to have crashed, or would lose the reply to its write."""
    site = Site(tmp_path, {"workflows": {"bank": bank.settings("alice")}})
    site.deploy(write_bank(tmp_path))
    token, settings = site.token("alice", "bank"), SettingsFile(site.config)
    call_together, is_held = database.call_together, asyncio.Event()

    async def late(work, item, **options):
        await asyncio.sleep(0.2)
        return await call_together(work, item, **options)

    async def holding(work, item, **options):
        is_reply = work is content.append and options["is_durable"] and '"reply"' in item[2]
        if work is not held or not (is_reply or work is transitions.claim_new):
            return await call_together(work, item, **options)
        batch.append(asyncio.create_task(late(work, item, **options)))
        is_held.set()
        return await asyncio.shield(batch[0])

    async def shut_down():
        parts = ProcessParts(database, settings, "here", 1)
        dispatcher = InProcessDispatcher(parts.executor)
        service = RunService(
            database, settings, parts.catalog, parts.feeds, parts.runners, dispatcher
        )
        authenticator = Authenticator(database, settings)
        caller = await authenticator.admit(f"Bearer {token}")
        await service.start(caller, await service.workflow(caller, "bank"), "pay:1:counted")
        await asyncio.wait_for(is_held.wait(), 60)
        await dispatcher.drain(0)
        assert await batch[0]
        assert await database.call(transitions.release_orphans, "here") == 0
        await authenticator.close()
        await parts.runners.close()

    batch = []
    database.call_together = holding
    asyncio.run(shut_down())
