"""Host values, which the shared vectors cannot express."""

from enum import Enum

import pytest

from twincast_runtime.values.json import JsonError, adopt, parse

Colour = Enum("Colour", {"RED": "red"}, type=str)
CYCLE = []
CYCLE.append(CYCLE)


def test_a_host_value_becomes_what_its_text_would():
    adopted = adopt({"a": (1.0, -0.0, 1e20, True, Colour.RED), "\ud800": "\udc00"})
    parsed = parse('{"a": [1.0, -0.0, 1e20, true, "red"], "\\ud800": "\\udc00"}')
    assert repr(adopted) == repr(parsed)
    assert repr(adopted) == repr({"a": [1, 0, 10**20, True, "red"], "\ufffd": "\ufffd"})


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (float("nan"), "not finite"),
        ([10**400], "too large"),
        ({1: 2}, "key 1"),
        ({"a": b""}, "type bytes"),
        ({1}, "type set"),
        (CYCLE, "64 levels"),
    ],
)
def test_what_is_not_json_is_refused(value, cause):
    with pytest.raises(JsonError, match=cause):
        adopt(value)
