"""A graph's state, as both packages keep it with a conversation."""

import json
import shutil

import pytest

PRICES = {"look_up": {"json": {"customer": "kim", "price": 7}}, "check_address": {"text": "fine"}}
ORDER = {"id": "A-1", "boxes": []}


@pytest.fixture
def turn(side_by_side):
    """Takes a turn, which sets the price to 7."""
    shutil.rmtree(side_by_side.state / "conversations", ignore_errors=True)

    def take_turn(engine, **options):
        with side_by_side.play({"input": ORDER, "tools": PRICES}):
            return side_by_side.apis[engine].run(ORDER, **{"session": "chat", **options})

    return take_turn


def recalled_price(result):
    return result["final_output"]["prices"][0]


def add_line(pair, **members):
    [file] = pair.conversations()
    line = {"format": 1, "run_id": "other", "input": "", "output": "", **members}
    with file.open("a", encoding="utf-8") as lines:
        lines.write(json.dumps(line) + "\n")


def test_state_set_in_one_package_is_read_in_the_other(turn, engine, other_engine):
    assert recalled_price(turn(engine)) == 0
    assert recalled_price(turn(other_engine)) == 7


@pytest.mark.parametrize("options", [{"session": "another"}, {"session": None}, {"caller": "lee"}])
def test_another_conversation_starts_from_the_defaults(turn, engine, options):
    turn(engine)
    assert recalled_price(turn(engine, **options)) == 0


@pytest.mark.parametrize(
    ("stored", "price"), [({"price": 3, "gone": 1}, 3), ({"price": "three"}, 0), ({}, 0)]
)
def test_what_another_version_stored_is_kept_where_it_fits(
    side_by_side, turn, engine, stored, price
):
    turn(engine)
    add_line(side_by_side, state=stored)
    assert recalled_price(turn(engine)) == price


def test_a_state_that_is_no_object_is_damage(side_by_side, turn, engine):
    turn(engine)
    add_line(side_by_side, state=[7])
    assert turn(engine)["error"]["code"] == "history_corrupt"
