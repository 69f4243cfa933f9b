"""What went wrong first in a run is named, before the expectations that it made fail."""

import pytest
from support.drawings import write_workflow

from twincast.snapshot import load_snapshot
from twincast.verify.run.runner import run_from_source
from twincast.verify.scenario import Scenario

MODEL = {"provider": "openai-compatible", "name": "small", "base_url": "${LLM_URL}"}
TOOLS = {"look": {"args": {"id": "string"}, "http": {"url": "${SHOP_URL}/{{ id }}"}}}
GUARDS = [{"deny": "secret", "tool": "look"}]
UNMET = {"requests": {"1.model.1": {"contains": "Busan"}}}
DONE = {"say": "Done."}


def looking(id):
    return {"call": {"look": {"id": id}}}


@pytest.fixture(scope="module")
def causes(tmp_path_factory):
    keys = {"model": MODEL, "prompt": "Help.", "tools": TOOLS, "guards": GUARDS}
    frozen = load_snapshot(write_workflow(tmp_path_factory.mktemp("flow"), **keys))

    def of(*model, expect=UNMET):
        scenario = Scenario.model_validate({"input": "Hi", "model": model, "expect": expect})
        [verdict] = run_from_source(frozen, {"only": scenario})
        assert not verdict.passed
        return verdict.causes

    return of


@pytest.mark.parametrize(
    ("replies", "cause"),
    [
        ([{"call": {"look": {}}}, DONE], "A call of `look` was not made"),
        ([looking("secret"), DONE], "The `deny` guard at guards[0] stepped in."),
        ([{"status": 400}], "The run ended with the error `"),
    ],
)
def test_what_the_scenario_does_not_expect_is_a_cause(causes, replies, cause):
    assert causes(*replies)[0].startswith(cause)


def test_what_it_expects_is_none(causes):
    assert causes({"status": 400}, expect=UNMET | {"stop_reason": "model_error"}) == []
    blocked = UNMET | {"tools_used": [{"name": "look", "status": "blocked"}]}
    assert causes(looking("secret"), DONE, expect=blocked) == []


def test_a_missing_reply_is_not_hidden_behind_the_failure_that_it_brings(causes):
    assert causes(looking("7")) == []


def test_code_that_raised_is_a_cause_and_a_scripted_fault_is_not(tmp_path):
    nodes = {
        "계산": {"javascript": "function main() { throw Error('No amount'); }", "on_error": 0},
        "조회": {"tool": "look", "with": {"id": "7"}, "on_error": 0},
    }
    graph = {"concurrency": 2, "nodes": nodes, "output": "{{ 계산 }}{{ 조회 }}"}
    frozen = load_snapshot(write_workflow(tmp_path, tools=TOOLS, graph=graph))
    played = {"input": "Hi", "tools": {"look": {"status": 400}}, "expect": {"final_output": "12"}}

    [verdict] = run_from_source(frozen, {"only": Scenario.model_validate(played)})

    [cause] = verdict.causes
    assert "tool.계산.1 failed" in cause and "No amount" in cause
