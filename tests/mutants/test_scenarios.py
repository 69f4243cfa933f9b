"""The shared scenarios on the source of both engines, with what `verify` does not compare.

That is every event, the debug log, which writes share an idempotency key, and the variations.
"""

import json
from contextlib import closing

import pytest
from fuzz.findings import problem_between
from support.golden import shared_workflows

from mutants.cases import Suite
from mutants.scenarios import record_scenarios
from mutants.workers import Worker


@pytest.fixture(scope="module")
def node(plain_bundle):
    with closing(Worker(plain_bundle)) as worker:
        assert "crash" not in worker.load()
        yield worker


@pytest.mark.parametrize("folder", shared_workflows(), ids=lambda path: path.name)
def test_the_engines_show_the_same_in_each_scenario_and_its_variations(folder, node, tmp_path):
    recorded, in_python = record_scenarios(folder)
    suite = Suite(folder.name, tmp_path / "suite.json", False)
    suite.path.write_text(json.dumps(recorded), "utf-8")

    assert in_python
    for number, (case, seen) in enumerate(zip(recorded["cases"], in_python, strict=True)):
        answer = node.play(suite, number)
        if problem := answer.get("crash") or problem_between(seen, answer["seen"]):
            pytest.fail(f"{case['name']}: {problem}", pytrace=False)
