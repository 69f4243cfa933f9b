"""What grading takes from a snapshot: its judge and its model, and when those count as the same."""

import json
from functools import partial
from pathlib import Path

import pytest
from support.grading import KEY, MODEL, POLITE, SHIPPED

from twincast.evaluate.case import Case
from twincast.evaluate.grading import Grader, read_standard, same_judge, standard_of
from twincast.evaluate.grading.judges import case_judge
from twincast.freeze.agent.judge import freeze_grader
from twincast.freeze.base.context import Context
from twincast.freeze.providers import read_model
from twincast.freeze.workflow import freeze_workflow
from twincast.snapshot import load_snapshot
from twincast.source.document import read_document

FIXTURES = Path(__file__).parents[3] / "shared-fixtures" / "workflows"


def test_a_graphs_rubrics_are_scored_by_its_first_model_node(freeze):
    nodes = {
        name: {"prompt": "Go on.", "input": f"{{{{ {source} }}}}", "model": {"name": name}}
        for name, source in (("outline", "input"), ("draft", "outline"))
    }
    standard = standard_of(freeze(prompt=None, graph={"nodes": nodes, "output": "{{ draft }}"}))
    assert (standard["judge"], standard["model"]["name"]) == (None, "outline")
    assert [variable["name"] for variable in standard["variables"]] == ["LLM_KEY", "LLM_URL"]


def test_the_basis_changes_with_all_that_could_change_a_grade(freeze, make_case):
    named = MODEL | {"name": "${NAME}"}

    def basis(model=named, name="a", key=KEY, workflow_criteria=False, criteria=POLITE, **keys):
        standard = standard_of(freeze(model=model, judge={"criteria": SHIPPED}))
        environ = {"NAME": name, "LLM_KEY": key}
        grader = Grader(standard, workflow_criteria=workflow_criteria, environ=environ)
        return grader.basis(make_case(criteria, **keys))

    assert basis() == basis(key="another-key", id="two", line=9)
    assert basis(criteria=SHIPPED) == basis(criteria=SHIPPED, model=MODEL)
    changes = [{}, {"name": "b"}, {"model": MODEL}, {"workflow_criteria": True}, {"expected": None}]
    changes += [{"criteria": SHIPPED}, {"expect": {"error": None}}, {"input": "When?"}]
    assert len({basis(**change) for change in changes}) == len(changes)


@pytest.mark.parametrize(
    ("change", "is_same"),
    [
        ({"name": "other", "version": "2.0.0", "prompt": "Be rude."}, True),
        ({"judge": {"criteria": POLITE, "retries": 0}}, True),
        ({"model": MODEL | {"timeout": 5, "retries": 3, "price": None}}, True),
        ({"model": MODEL | {"name": "b"}, "judge": {"criteria": POLITE, "model": MODEL}}, True),
        ({"model": MODEL | {"name": "b"}}, False),
        ({"env": {"LLM_URL": {"default": "https://models.invalid/v1"}}}, False),
        ({"judge": {"criteria": POLITE, "threshold": 0.1}}, False),
        ({"judge": {"criteria": {"polite": {"rubric": "Anything goes."}}}}, False),
        ({"judge": None}, False),
    ],
)
def test_judges_are_the_same_if_they_would_decide_alike(freeze, change, is_same):
    old = {"judge": {"criteria": POLITE}}
    assert same_judge(standard_of(freeze(**old)), standard_of(freeze(**old | change))) is is_same


@pytest.mark.parametrize("change", [{"model": {}}, {"judge": []}, {"variables": None}, {"more": 1}])
def test_a_saved_standard_of_another_shape_is_refused(freeze, change):
    with pytest.raises(ValueError, match=next(iter(change))):
        read_standard(standard_of(freeze()) | change)


def grader_for(standard, criteria):
    case = Case(id="one", line=1, input="", criteria=criteria)
    return json.loads(json.dumps(case_judge(standard, case, [])["grader"]))


SERVERS = [
    {},
    *(
        {"dialect": name}
        for name in ("azure", "anthropic", "bedrock", "gemini", "deepseek", "local")
    ),
    {"name": "claude-opus", "stream": True},
    {"base_url": "https://api.deepseek.com/v1?a=b"},
    {"name": "${NAME}"},
    {"extra": {"tool_choice": "auto", "text": {"verbosity": "low"}, "output_config": {"a": 1}}},
]


@pytest.mark.parametrize("provider", ["openai-compatible", "openai", "anthropic"])
@pytest.mark.parametrize("own_judge", [None, {"criteria": {"other": {"rubric": "It is brief."}}}])
def test_a_cases_rubrics_are_asked_as_the_compiler_would_ask_them(freeze, provider, own_judge):
    first, *others = (MODEL | {"provider": provider} | server for server in SERVERS)
    sections = {
        "model": first | {"fallback": [*others, MODEL]},
        "env": {"NAME": {"default": "deepseek-chat"}},
        "prompt": "Keep <thinking> in the answer.",
        "tools": {"add": {"description": "Adds.", "code": {"python": "def main(): return 1"}}},
        "output_schema": {"type": "object", "properties": {"a": {"type": "string"}}},
    }
    compiled = freeze(**sections, judge={"criteria": POLITE})["agent"]["judge"]
    standard = standard_of(freeze(**sections, judge=own_judge))
    assert grader_for(standard, compiled["criteria"]) == compiled["grader"]


@pytest.mark.parametrize("folder", sorted(FIXTURES.iterdir()), ids=lambda folder: folder.name)
def test_so_are_they_with_the_model_of_each_shared_workflow(make_case, folder):
    file = folder / "workflow.yaml"
    context = Context(read_document(file), freeze_workflow)
    standard = standard_of(load_snapshot(file).spec)
    assert read_standard(standard) == standard
    for at in (("judge", "model"), ("model",)):
        if context.has(at) and not context.has(("graph",)):
            frozen = partial(read_model(context, at).freeze, context)
            compiled = json.dumps(freeze_grader({"polite": "It is polite."}, frozen))
            assert grader_for(standard, make_case(POLITE).criteria) == json.loads(compiled)
            break
