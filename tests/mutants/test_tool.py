"""The tool of `./noxw -s mutants`, on a few mutants of one small file of the Python engine."""

import json
from contextlib import closing

import pytest
import yaml

from mutants.cases import Suite
from mutants.comparison import Comparison, first_catch, loads
from mutants.population import in_drawn_order, python_mutants
from mutants.score import JUDGMENTS, Score
from mutants.workers import Worker


@pytest.fixture(scope="module")
def mutants():
    return python_mutants("values/keys.py")


def with_change(mutants, text):
    [mutant] = (each for each in mutants if text in each.change)
    return mutant


def test_a_mutant_is_caught_only_by_a_case_in_which_it_differs(scratch, plain_bundle, mutants):
    keys = {"plain": ["a_b"], "clashing": ["a_b", "aB"]}
    calls = {name: json.dumps(["camel_case_names", [own]]) for name, own in keys.items()}
    cases = [{"name": name, "call": call} for name, call in calls.items()]
    suite = Suite("keys", scratch.folder / "keys.json", False)
    suite.path.write_text(json.dumps({"cases": cases}), "utf-8")
    comparison = Comparison(scratch, [suite], plain_bundle)
    numbered_from_three = with_change(mutants, "+ «1 → 2»")
    forgetting = with_change(mutants, "taken.add(None)")
    broken = forgetting._replace(id="broken", text="(")

    with closing(Worker(None)) as worker:
        assert not loads(worker, broken)
        catches = {
            mutant: first_catch(worker, mutant, comparison.cases_for("python", mutant, mutants))
            for mutant in (numbered_from_three, forgetting)
        }

    assert len(comparison.cases_for("python", numbered_from_three, mutants)) == 1
    assert [case and case.name for case in catches.values()] == ["clashing", None]
    assert Score(catches, {}).share == 0.5
    assert forgetting.id in Score(catches, {}).report()
    assert Score(catches, {forgetting.id: "A reason."}).share == 1


def test_a_draw_follows_from_its_seed_alone(mutants):
    assert len({each.id for each in mutants}) == len(mutants)
    assert in_drawn_order(mutants, 1) == in_drawn_order(mutants[::-1], 1)
    assert in_drawn_order(mutants, 1) != in_drawn_order(mutants, 2)


def test_each_judgment_gives_its_change_and_a_reason():
    judgments = [
        each for own in yaml.safe_load(JUDGMENTS.read_bytes()).values() for each in own.values()
    ]
    assert judgments
    assert all(each["change"] and each["reason"] for each in judgments)
