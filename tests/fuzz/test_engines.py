"""A seeded slice of `./noxw -s fuzz -- --no-sockets`."""

import pytest

from fuzz.campaign import try_seeds

SEEDS = range(40)
DEPTH = {
    "stop reason": "completed criteria_unmet max_iterations budget_exceeded policy_blocked "
    "approval_required invalid_input invalid_output model_error tool_error",
    "guard": "deny redact only_after max_calls max_repeats approve",
    "node": "tool each repeat route value first",
    "tool kind": "http rag mcp workflow render",
    "request for": "model tools judge summary rewrite title fallback",
    "damaged journal": "refused replayed",
}


def test_the_engines_agree_on_generated_workflows_that_go_deep():
    tally = try_seeds(SEEDS)

    if tally.findings:
        pytest.fail(str(tally.findings[0]), pytrace=False)
    wanted = {(heading, name) for heading, names in DEPTH.items() for name in names.split()}
    assert wanted - tally.census.keys() == set()
