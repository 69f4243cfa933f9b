"""Each limit of a run, at its value and one past it."""

import json

import pytest
from faults.servers import UNKNOWN, ending
from faults.service import MIB, nested
from support.packages import ENGINES

TOO_LARGE = "The reply is larger than 16777216 bytes."
NOT_JSON = ("error", "The tool failed. A value that had to be JSON is not.")


def test_an_input_may_have_one_mebibyte_of_utf_8(twins):
    text = "가" * (MIB // 3) + "a" * (MIB % 3)
    assert ending(twins.run(text)) == ("completed", None)
    assert ending(twins.run(text + "a")) == ("invalid_input", "input_too_large")


def test_a_models_reply_may_unpack_to_sixteen_mebibytes(twins):
    how = "sized_gzip"
    assert twins.run({"how": how, "size": 16 * MIB})["final_output"] == "well"
    assert ending(twins.run({"how": how, "size": 16 * MIB + 1})) == ("model_error", "too_large")


@pytest.mark.parametrize(
    ("tool", "status", "verdict"),
    [("pick", "error", "The tool failed."), ("act", "unknown", UNKNOWN)],
    ids=["read", "write"],
)
def test_a_tools_reply_may_have_sixteen_mebibytes(twins, tool, status, verdict):
    assert twins.use(tool, how="sized", size=16 * MIB) == ("ok", "well")
    assert twins.use(tool, how="sized", size=16 * MIB + 1) == (status, f"{verdict} {TOO_LARGE}")


def test_a_model_is_shown_fifty_thousand_characters_of_a_result(twins):
    shown = "🙂" * 50_000
    assert twins.use("fetch", how="text", size=50_000) == ("ok", shown)
    notice = "\n[Cut here. The whole text has 50001 characters.]"
    assert twins.use("fetch", how="text", size=50_001) == ("ok", shown + notice)


def test_each_takes_ten_thousand_items(twins):
    status, text = twins.use("count", input=[7] * 10_000)
    assert (status, json.loads(text)) == ("ok", [7] * 10_000)
    sentence = "The workflow stopped with budget_exceeded. The node all has more than 10000 items."
    assert twins.use("count", input=[7] * 10_001) == ("error", sentence)


@pytest.mark.parametrize(
    ("depth", "expected"),
    [
        (64, ("completed", None)),
        *((depth, ("invalid_input", "input_not_json")) for depth in (65, 300, 100_000)),
    ],
)
def test_an_input_may_be_nested_64_deep(twins, depth, expected):
    assert ending(twins.finish(twins.start(nested(depth)))) == expected


def test_the_line_around_a_batch_input_is_not_counted_in_its_depth(packages, variables):
    lines = "".join(f'{{"input": {nested(depth)}}}\n' for depth in (64, 65, 100_000))
    python, node = (
        packages.run(engine, "batch", "-", variables=variables, stdin=lines) for engine in ENGINES
    )
    assert (python.stdout, python.stderr) == (node.stdout, node.stderr)
    refused = ("invalid_input", "input_not_json")
    endings = [ending(json.loads(line)) for line in python.stdout.splitlines()]
    assert endings == [("completed", None), refused, refused]
    assert python.stderr.count("nested too deeply") == 2


def test_a_reply_may_be_nested_64_deep(twins):
    assert twins.run({"how": "nested", "size": 64})["final_output"] == "well"
    assert twins.use("pick", how="nested", size=64) == ("ok", "well")
    for depth in (65, 100_000):
        result = twins.run({"how": "nested", "size": depth})
        assert ending(result) == ("model_error", "malformed_reply")
        assert twins.use("pick", how="nested", size=depth) == NOT_JSON
