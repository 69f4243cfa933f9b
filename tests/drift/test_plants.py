"""Keeps `./noxw -s drift` in step with the engines, without running it."""

from support.packages import ROOT

from drift.plants import PLANTS


def test_every_plant_applies_exactly_once():
    counts = {
        each.name: (ROOT / each.path).read_text("utf-8").count(each.before) for each in PLANTS
    }
    assert {name: count for name, count in counts.items() if count != 1} == {}
