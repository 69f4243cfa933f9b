"""Which of a model's failures say nothing about the workflow."""

import pytest

from twincast.evaluate.outages import is_outage
from twincast_runtime.protocol.providers.errors import reported_error
from twincast_runtime.protocol.providers.finishes import finish_of


@pytest.mark.parametrize(
    ("ending", "is_one"),
    [
        ("model_context_window_exceeded", False),
        ("MALFORMED_FUNCTION_CALL", False),
        ("error", True),
        ("insufficient_system_resource", True),
    ],
)
def test_a_bad_ending_is_an_outage_only_if_the_server_failed(ending, is_one):
    assert is_outage("model", finish_of(ending)) == is_one


@pytest.mark.parametrize(
    ("kind", "is_one"), [("overloaded_error", True), ("context_length_exceeded", False)]
)
def test_an_error_in_a_stream_is_an_outage_only_if_it_may_pass(kind, is_one):
    reply = reported_error({"error": {"type": kind, "message": "No."}})
    assert is_outage("model", reply) == is_one
