"""Compares the engines on the suites: first as they are, and then with a mutant in one of them."""

import hashlib
import json
from collections import defaultdict
from contextlib import closing
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from fuzz.findings import problem_between

from .cases import Suite
from .layers import ENGINES
from .workers import Worker, shared_out

_TOOLS = [
    f"tests/mutants/{name}"
    for name in ("comparison.py", "python_worker.py", "node_worker.mjs", "layers.py", "stryker")
]
# A mutant may be this much slower than the engine, in CPU time, before it counts as hung.
_SLOWER = 20
_SPARE_SECONDS = 3
# Code that all runs pass would get them all, and they catch little there that a fixture has missed.
_GENERATED_SECONDS = 3


class Case(NamedTuple):
    """`expected` is the digest of what the other engine showed."""

    suite: Suite
    number: int
    name: str
    expected: str
    seconds: float


class Differs(Exception):
    """The engines differ, though neither has a mutant."""


class Comparison:
    """The engines agree on every case, and it is known which cases reach which mutant."""

    def __init__(self, cache, suites, bundle, jobs=1):
        self.bundles = {"python": None, "node": bundle}
        self._reaching = {engine: defaultdict(list) for engine in ENGINES}
        with closing(Worker(bundle)) as node:
            self._at_load = set(node.load(probes=True).get("reached", ()))

        def measure(suite, python, node):
            sources = [suite.path, *ENGINES.values(), *suite.players, *_TOOLS]
            workers = {"python": python, "node": node}
            return cache.value(
                f"measured-{suite.name}", sources, partial(_measured, workers, suite)
            )

        records = shared_out(jobs, suites, measure, *self.bundles.values())
        for suite in suites:
            self._add(suite, records[suite])

    def is_reached(self, engine, mutant):
        return mutant.probe in self._reaching[engine] or mutant.probe in self._at_load

    def cases_for(self, engine, mutant, mutants):
        """Fixtures come first, and cheap cases before costly ones.

        A mutant in a table or a constant gets the cases that reach any other in its file.
        """
        probes = [mutant.probe]
        if mutant.probe in self._at_load:
            probes = [each.probe for each in mutants if each.file == mutant.file]
        cases = {id(case): case for each in probes for case in self._reaching[engine].get(each, ())}
        ordered = sorted(cases.values(), key=lambda case: case.seconds)
        generated = [case for case in ordered if case.suite.is_generated]
        totals = accumulate(case.seconds for case in generated)
        affordable = max(sum(total <= _GENERATED_SECONDS for total in totals), 1)
        return [case for case in ordered if not case.suite.is_generated] + generated[:affordable]

    def _add(self, suite, records):
        for number, record in enumerate(records):
            for engine in ENGINES:
                seconds, reached = record[engine]
                case = Case(suite, number, record["name"], record["seen"], seconds)
                for probe in reached:
                    self._reaching[engine][probe].append(case)


def _measured(workers, suite):
    """Plays each case on both engines, and notes what it shows, costs and reaches."""
    for engine, worker in workers.items():
        if crash := worker.load(probes=True).get("crash"):
            raise Differs(f"The {engine} engine does not load.\n{crash}")
    records = []
    for number, case in enumerate(json.loads(suite.path.read_bytes())["cases"]):
        answers = {engine: worker.play(suite, number) for engine, worker in workers.items()}
        seen = [
            each.get("seen") or json.dumps(each, separators=(",", ":")) for each in answers.values()
        ]
        if problem := problem_between(*seen):
            raise Differs(f"{suite.name}, {case['name']}: {problem}")
        costs = {engine: [each["seconds"], each["reached"]] for engine, each in answers.items()}
        records.append({"name": case["name"], "seen": _digest(seen[0]), **costs})
    return records


def loads(worker, mutant):
    return "crash" not in worker.load(mutant)


def first_catch(worker, mutant, cases):
    """The first case in which the mutant differs from the other engine, crashes or hangs."""
    worker.load(mutant)
    for case in cases:
        if not _agrees(worker, case):
            if _is_to_blame(worker, mutant, case):
                return case
            worker.close()
            worker.load(mutant)
    return None


def _is_to_blame(worker, mutant, case):
    """Neither a slow machine nor an earlier mutant's leftovers may pass for a catch."""
    worker.load()
    if not _agrees(worker, case):
        worker.close()
        worker.load()
        if not _agrees(worker, case):
            return False
    worker.load(mutant)
    return not _agrees(worker, case)


def _agrees(worker, case):
    answer = worker.play(case.suite, case.number, _SPARE_SECONDS + _SLOWER * case.seconds)
    return "seen" in answer and _digest(answer["seen"]) == case.expected


def _digest(text):
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
