"""Keeps `./noxw -s drift` in step with the engines, without running all of it."""

import pytest
from support.packages import ROOT

from drift.plants import NODE, PLANTS, VECTORS
from drift.run import catch, copy_tree


def test_every_plant_applies_exactly_once():
    counts = {
        each.name: (ROOT / each.path).read_text("utf-8").count(each.before) for each in PLANTS
    }
    assert {name: count for name, count in counts.items() if count != 1} == {}


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="git lists the files to copy")
def test_a_copy_of_the_tree_builds_and_its_tests_catch_a_plant(tmp_path):
    plant = next(
        each for each in PLANTS if each.likeliest == VECTORS and each.path.startswith(NODE)
    )
    catcher = catch(copy_tree(tmp_path / "tree"), plant, quick=True)
    assert "test_engine_gives_the_expected_answer" in catcher
