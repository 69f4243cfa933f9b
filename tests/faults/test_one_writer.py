"""Threads of one process that share a journal or a conversation, and what reaches the disk."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from faults.servers import PATIENCE
from support.packages import ENGINES

HERE = Path(__file__).parent
PAY = json.dumps({"calls": [["pay", {"how": "well"}]]})

posix_only = pytest.mark.skipif(os.name != "posix", reason="Needs POSIX links and folders.")
both_engines = pytest.mark.parametrize("engine", ENGINES)


@pytest.fixture
def play(packages, variables, service, engine, tmp_path):
    """Plays rounds of simultaneous calls, in `tmp_path`."""
    installed = packages.installed
    names = installed.package
    command = {
        "python": [installed.python, HERE / "threads.py", names["module"]],
        "node": [installed.node, HERE / "threads.mjs", installed.npm_prefix, names["npm"]],
    }[engine]
    state = {"TWINCAST_STATE_DIR": str(tmp_path / "new" / "state")}
    service.writes.clear()

    def run(*rounds):
        printed = subprocess.check_output(
            [*command, json.dumps(rounds)],
            env=installed.environment(variables | state),
            cwd=tmp_path,
            timeout=PATIENCE,
        )
        return json.loads(printed)

    return run


def pause(journal):
    return [["run", PAY, {"journal": journal}]]


def resume(*journals, **options):
    return [["resume", journal, options] for journal in journals]


def admitted(outcomes):
    return [outcome for outcome in outcomes if "is in use by another run" not in outcome]


@both_engines
def test_of_threads_that_resume_one_journal_exactly_one_writes(play, service, tmp_path):
    rounds = play(*[pause("run.jsonl"), resume(*["run.jsonl"] * 3)] * 10)["rounds"]
    assert list(map(admitted, rounds)) == [["approval_required"], ["completed"]] * 10
    assert len(service.writes) == 10
    assert [path.name for path in tmp_path.iterdir()] == ["run.jsonl"]


@posix_only
@both_engines
def test_a_journal_has_one_writer_by_whatever_path(play, service, tmp_path):
    (tmp_path / "runs" / "below").mkdir(parents=True)
    (tmp_path / "shortcut").symlink_to("runs/below")
    (tmp_path / "latest").symlink_to("runs/run.jsonl")
    # Where the path through the shortcut leads, if `..` is taken away before the link is followed.
    (tmp_path / "run.jsonl").touch()
    (tmp_path / "runs" / "run.jsonl").touch()
    os.link(tmp_path / "runs" / "run.jsonl", tmp_path / "runs" / "same.jsonl")
    paths = ["runs/run.jsonl", "latest", "shortcut/../run.jsonl", "runs/same.jsonl"]
    rounds = play(pause("latest"), resume(*paths))["rounds"]
    assert (admitted(rounds[1]), len(service.writes)) == (["completed"], 1)


@posix_only
@both_engines
def test_a_journal_with_a_hard_link_elsewhere_is_refused(play, service, tmp_path):
    (tmp_path / "other").mkdir()
    play(pause("run.jsonl"))
    os.link(tmp_path / "run.jsonl", tmp_path / "other" / "run.jsonl")
    [outcomes] = play(resume("run.jsonl", "other/run.jsonl"))["rounds"]
    assert all("has a hard link in another folder" in outcome for outcome in outcomes)
    assert service.writes == []


@pytest.mark.parametrize("engine", ["node"])
def test_the_claim_of_a_terminated_worker_is_cleared(play, tmp_path):
    """Python cannot terminate a thread."""
    report = play(pause("run.jsonl"), resume("run.jsonl", terminate=True), resume("run.jsonl"))
    assert report["rounds"] == [["approval_required"], ["terminated"], ["completed"]]
    assert [path.name for path in tmp_path.iterdir()] == ["run.jsonl"]


@posix_only
@both_engines
def test_every_folder_that_gains_a_name_is_synced(play, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "dangling").symlink_to("own/run.jsonl")
    rounds = [pause("dangling"), pause(None), [["run", "Hi", {"session": "kept"}]]]
    synced = play(*rounds)["synced"]
    made = [path for path in (tmp_path, *tmp_path.rglob("*")) if not path.is_symlink()]
    assert len(made) == 9
    assert [path for path in made if str(path.stat().st_ino) not in synced] == []


@both_engines
def test_threads_that_share_a_conversation_lose_no_turn(play, tmp_path):
    inputs = [[f"{turn}.{thread} " * 300 for thread in range(3)] for turn in range(4)]
    play(*([["run", text, {"session": "kept"}] for text in texts] for texts in inputs))
    [conversation] = tmp_path.rglob("*.jsonl")
    stored = [json.loads(line)["input"] for line in conversation.read_bytes().split(b"\n") if line]
    assert sorted(stored) == [text for texts in inputs for text in texts]
