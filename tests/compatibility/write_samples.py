"""Has the installed twincast write its samples. Run it in the environment of a release.

    python tests/compatibility/write_samples.py shared-fixtures/releases/VERSION

shared-fixtures/releases/README.md says what must be in that folder first.
"""

import json
import os
import shutil
import sqlite3
import sys
import tempfile
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.packages import ENGINES, WORKFLOWS, installed_packages
from support.remote import serving_package
from support.signing import make_key

from compatibility.samples import (
    CALLER,
    NAME,
    PROGRAM_SCENARIOS,
    SESSION,
    Programs,
    Samples,
    evaluate_application,
    output_of,
    serving,
    workflow_keys,
)

_LISTINGS = ("workflows", f"history {NAME}", "token list", "runs")


def main(folder):
    samples = Samples(folder)
    if samples.built.exists():
        sys.exit(f"{samples.built} exists, and samples are never rewritten. Name a new folder.")
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        write_lock(samples)
        write_built(samples, work / "dist")
        write_bundle(samples, work / "dist", work / "bundle.zip")
        expected = {
            "inspect": samples.result_of("python", "inspect"),
            "paused": write_paused_journals(samples, work),
            "finished": write_finished_journal(samples),
            "conversation": write_conversation(samples),
            "gateway": write_database(samples, work),
        }
        write_program_output(samples, work)
        write_application(Samples(folder / "application"), work / "application")
    write_lines(folder / "workflow-keys.txt", sorted(workflow_keys()))
    for name, value in expected.items():
        text = json.dumps(value, ensure_ascii=False, indent=2)
        write_lines(folder / "expected" / f"{name}.json", [text])


def write_lock(samples):
    """Any package will do as the MCP server that is reached by its URL."""
    serve = serving_package(installed_packages(WORKFLOWS / "judge"), "node")
    with serve() as (url, token), patch.dict(os.environ, EXPERT_URL=url, EXPERT_TOKEN=token):
        output_of("twincast", "lock", samples.workflow)


def write_built(samples, dist):
    output_of("twincast", "verify", samples.workflow, "--out", dist, "--explore=0")
    shutil.copytree(dist, samples.built, ignore=shutil.ignore_patterns("engine"))


def write_bundle(samples, dist, bundle):
    """The scenario gives the one journal that has MCP calls."""
    scenario = samples.workflow / "scenarios" / "research.yaml"
    output_of("twincast", "bundle", dist, "--out", bundle, "--scenarios", scenario)
    with zipfile.ZipFile(bundle) as archive:
        journals = json.loads(archive.read("bundle.json"))["journals"]
        archive.extractall(samples.folder / "bundle", ["bundle.json", *journals])


def write_paused_journals(samples, work):
    (samples.folder / "journals").mkdir()
    expected = {}
    for engine, scenario in zip(ENGINES, ("refund", "hand-over"), strict=True):
        journal = samples.folder / "journals" / f"paused-by-{engine}.jsonl"
        with samples.playing(scenario) as playback:
            paused = samples.run(engine, playback)
            shutil.copyfile(paused["pending"]["journal"], journal)
        with samples.playing(scenario) as playback:
            copy = shutil.copy(journal, work)
            result = samples.result_of(engine, "resume", copy, "--approve", playback=playback)
        expected[engine] = {"scenario": scenario, "attempts": playback.attempts(), "result": result}
    return expected


def write_finished_journal(samples):
    journal = samples.folder / "journals" / "finished.jsonl"
    with samples.playing("refund") as playback:
        samples.run("node", playback, "--session", SESSION, "--journal", journal)
        return samples.result_of("python", "resume", journal, "--approve", playback=playback)


def write_conversation(samples):
    """Each engine writes a turn. What is expected is the result of a third."""
    options = ["--session", SESSION]
    with samples.playing("conversation") as playback:
        for engine, question in zip(ENGINES, ("제 주문은 A-1001입니다.", "And?"), strict=True):
            samples.run(engine, replace(playback, input={"question": question}), *options)
        shutil.copytree(playback.conversations, samples.folder / "conversations")
        return samples.run("python", playback, *options)


def write_database(samples, work):
    """It has a finished run, and a paused one in the same conversation."""
    site = samples.gateway_site(work)
    site.report("deploy", work / "dist", "--by", "operator")
    token = site.token(CALLER, NAME)
    with samples.playing("conversation") as playback, serving(site, playback) as replica:
        finished = replica.caller(token, NAME).call(input=playback.input, session=SESSION)
    with samples.playing("refund") as playback, serving(site, playback) as replica:
        ticket, _ = replica.caller(token, NAME).question(input=playback.input, session=SESSION)
    with closing(sqlite3.connect(site.db)) as database:
        write_lines(samples.folder / "gateway" / "gateway.sql", database.iterdump())
    listings = {words: site.report(*words.split()) for words in _LISTINGS}

    with samples.playing("refund") as playback, serving(site, playback) as replica:
        resumed = replica.caller(token, NAME).answer(ticket, "accept")["structuredContent"]
    return {
        "token": token,
        "ticket": ticket,
        "listings": listings,
        "finished": finished,
        "resumed": resumed,
        "attempts": playback.attempts(),
    }


def write_program_output(samples, work):
    programs = Programs(samples, work / "project")
    for scenario in PROGRAM_SCENARIOS:
        python, node = (
            programs.rows(engine, scenario, tempfile.mkdtemp(dir=work)) for engine in ENGINES
        )
        assert python == node, (python, node)
        write_rows(samples, f"program-{scenario}", python)


def write_application(samples, work):
    dist = work / "dist"
    output_of("twincast", "verify", samples.workflow, "--out", dist, "--explore=0")
    evaluate_application(samples, "--min-pass=0.5", "--out", dist)
    key = make_key(work, "releases@example.com")
    output_of("twincast", "sign", dist, "--key", key.private)
    shutil.copytree(dist, samples.built, ignore=shutil.ignore_patterns(".*"))
    shutil.copyfile(key.allowed, samples.folder / "allowed_signers")

    programs, state = Programs(samples, work / "project"), samples.folder / "state"
    state.mkdir()
    for engine in ENGINES:
        programs.run(engine, [state], work)
    python, node = (
        programs.run(engine, [shutil.copytree(state, work / engine)], work) for engine in ENGINES
    )
    assert python == node, (python, node)
    write_rows(samples, "program", python)


def write_rows(samples, name, rows):
    lines = [json.dumps(row, ensure_ascii=False) for row in rows]
    write_lines(samples.folder / "expected" / f"{name}.jsonl", lines)


def write_lines(path, lines):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes("".join(f"{line}\n" for line in lines).encode())


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
