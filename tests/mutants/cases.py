"""Records what CI gives both engines as suites: files of cases that either can play again.

A suite has the vectors of one kind, the scenarios of one workflow or the runs of one seed.
"""

import json
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from fuzz import campaign, test_engines
from fuzz.python_engine import PythonEngine
from fuzz.twins import effects
from providers import test_bent_replies
from support.golden import shared_workflows

from twincast.freeze.tools.rag.corpus.alphabet import alphabet
from twincast_runtime.values.json import canonical

from .layers import ROOT
from .players.code import recording_code
from .scenarios import record_scenarios

FIXTURES = ROOT / "shared-fixtures"
_RECORDERS = ["compiler/src", "python-runtime/src"]
_SCENARIO_PLAYERS = ("tests/mutants/players/scenario.py", "tests/mutants/players/scenario.ts")
# The seeds are recorded in this many parts, each with a Node process of its own.
_SHARES = 4


class Suite(NamedTuple):
    """`players` are the files outside the engines on which the outcomes of its cases depend."""

    name: str
    path: Path
    is_generated: bool
    players: tuple[str, ...] = ()


def all_suites(cache, jobs):
    seeds = (*test_engines.SEEDS, *test_engines.APPLICATION_SEEDS)
    with ProcessPoolExecutor(jobs) as pool:
        shares = [seeds[start::_SHARES] for start in range(_SHARES)]
        generated = pool.map(partial(generated_suites, cache), shares)
        scenarios = pool.map(partial(scenario_suite, cache), shared_workflows())
        return [*vector_suites(cache), *scenarios, *chain.from_iterable(generated)]


def vector_suites(cache):
    vectors = json.loads((FIXTURES / "vectors.json").read_bytes())["vectors"]
    urls = json.loads((FIXTURES / "world/urls.json").read_bytes())["cases"]
    bent = test_bent_replies
    replies = {name: ["decode_reply", sent] for name, sent in bent.SENT.items()}
    jumbled = {name: replies.pop(name) for name in bent.SENT if name.startswith("seed ")}
    for text in bent.ANSWERS:
        replies[text] = ["answer_in", [bent.TAGS, text]]
    for text, _ in bent.THOUGHTS["streamed"]:
        replies[f"streamed {text}"] = ["answer_in_pieces", [bent.TAGS, bent.cuttings(text)]]
    kinds = {
        "vectors": {each["id"]: [each["op"], each["input"]] for each in vectors},
        "urls": {each["name"]: [each["op"], each["input"]] for each in urls},
        "replies": replies,
        "jumbled-replies": jumbled,
    }
    for name, calls in kinds.items():
        cases = [{"name": name, "call": json.dumps(call)} for name, call in calls.items()]
        suite = {"alphabet": alphabet(), "cases": cases}
        sources = [FIXTURES / "vectors.json", FIXTURES / "world", FIXTURES / "providers"]
        path = cache.file(name, [*sources, *_RECORDERS, __file__], partial(json.dumps, suite))
        yield Suite(name, path, calls is jumbled, ("tests/suites",))


def scenario_suite(cache, folder):
    name = f"workflow-{folder.name}"
    sources = [folder, *_RECORDERS, *_SCENARIO_PLAYERS, "tests/mutants/scenarios.py"]
    path = cache.file(name, sources, lambda: json.dumps(record_scenarios(folder)[0]))
    return Suite(name, path, False, _SCENARIO_PLAYERS)


def generated_suites(cache, seeds):
    sources = ["tests/fuzz", *_RECORDERS]
    recorded = cache.value(f"seeds-from-{seeds[0]}", sources, partial(_record_generated, seeds))
    return [
        Suite(name, cache.file(name, sources, partial(json.dumps, suite)), True, ("tests/fuzz",))
        for name, suite in recorded.items()
    ]


def _record_generated(seeds):
    """Runs the fuzzer as its test does, and keeps each play that it compares."""
    suites = {}
    with patch.object(campaign, "PythonEngine", partial(_Recorder, suites)):
        tally = campaign.try_seeds(seeds, test_engines.RUNS, until_finding=True)
    if tally.findings:
        sys.exit(f"The engines differ with no mutant. Mend that first.\n{tally.findings[0]}")
    return suites


class _Recorder(PythonEngine):
    def __init__(self, suites, frozen, environ):
        super().__init__(frozen, environ)
        self._cases = None
        # The workflow's other form, with `concurrency: 1`, is played on one engine alone.
        if frozen.folder.name.isdigit():
            self._cases = []
            suite = {"spec": frozen.text, "digest": frozen.digest, "environ": environ}
            suites[f"seed-{frozen.folder.name}"] = suite | {"cases": self._cases}

    async def play(self, script, outside):
        code = {}
        with nullcontext() if self._cases is None else recording_code(code):
            seen, journal = await super().play(script, outside)
        if self._cases is not None:
            # With the turns that it recalled, a play needs none of those before it.
            recalled = [] if script["turns"] else effects(journal, "recall")
            turns = script["turns"] or canonical(recalled[0]["reply"]["turns"] if recalled else [])
            name, whole = f"play {len(self._cases) + 1}", json.dumps(script | {"turns": turns})
            self._cases.append({"name": name, "script": whole, "code": code})
        return seen, journal
