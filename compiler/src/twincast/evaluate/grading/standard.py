"""All that grading takes from a snapshot. It is saved, so that a later evaluation can use it."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any, TypedDict, cast

from pydantic_core import SchemaValidator, ValidationError

from twincast_runtime.spec import (
    Judge,
    Model,
    ModelUse,
    Price,
    Redactor,
    Spec,
    VariableContract,
    Workflow,
    tool_traits,
)
from twincast_runtime.values.json import digest, equal

from ...freeze.spec.shape import snapshot_shape
from ...source.mistakes import spell
from ...verify.scenario.endpoints import all_variables


class Standard(TypedDict):
    """The `judge` of a workflow's top agent, and the `model` that scores rubrics.

    `variables` are those that the model uses. `redactors` has a list for each guard that redacts
    the input, since what a workflow keeps from its models must not reach them through the judge.
    `unjudged` names the tools whose value is an answer that the judge does not see, and
    `inner_judges` is a digest of the sub-workflows' judges.
    """

    name: str
    version: str
    revision: int
    judge: Judge | None
    model: Model | None
    price: Price | None
    variables: list[VariableContract]
    redactors: list[list[Redactor]]
    unjudged: list[str]
    inner_judges: str


def standard_of(spec: Spec) -> Standard:
    use = next(_scoring_models(spec, spec), None)
    standard: Standard = {
        "name": spec["name"],
        "version": spec["version"],
        "revision": spec.get("revision", 1),
        "judge": spec["agent"]["judge"] if spec["agent"] else None,
        "model": use.model if use else None,
        "price": use.price if use else None,
        "variables": _variables_of(spec, use.model) if use else [],
        "redactors": [
            guard["redactors"]
            for guard in spec["guards"]
            if guard["kind"] == "redact" and "input" in guard["check"] and guard["tool"] is None
        ],
        "unjudged": sorted(
            tool["name"] for tool in spec["tools"] if tool["ends_run"] or tool_traits(tool).handoff
        ),
        "inner_judges": digest(sorted(map(digest, _inner_judges(spec)))),
    }
    return cast(Standard, json.loads(json.dumps(standard)))


def read_standard(value: object) -> Standard:
    """Raises ValueError unless the value has the shape that `standard_of` gives."""
    try:
        SchemaValidator(snapshot_shape(Standard)).validate_python(value)
    except ValidationError as failure:
        error = failure.errors()[0]
        raise ValueError(f"{spell(('judge', *error['loc']))}: {error['msg']}.") from None
    return cast(Standard, value)


def same_judge(a: Standard, b: Standard) -> bool:
    """Whether the two judges accept and reject the same answers."""
    return equal(judge_identity(a), judge_identity(b))


def judge_identity(standard: Standard) -> Any:
    """What decides the judge's verdicts, without what only tells a model of them."""
    judge = standard["judge"]
    if judge is None:
        return None
    criteria = [{**criterion, "reason": None} for criterion in judge["criteria"]]
    grader = judge["grader"]
    asked = grader and {**grader, "model": model_identity(grader["model"], standard)}
    return [judge["threshold"], criteria, asked, standard["unjudged"]]


def model_identity(model: Model, standard: Standard) -> Any:
    """Which models are asked, and how. Their prices and their patience change no reply."""
    models = [model, *(fallback["model"] for fallback in model.get("fallbacks", []))]
    return [[[each["provider"], each["request"]] for each in models], defaults_of(standard)]


def defaults_of(standard: Standard) -> dict[str, str]:
    variables = standard["variables"]
    return {each["name"]: each["default"] for each in variables if each["default"] is not None}


def _inner_judges(spec: Spec) -> Iterator[Any]:
    for workflow in spec["workflows"].values():
        if (agent := workflow["agent"]) and (judge := agent["judge"]):
            yield [judge["threshold"], judge["criteria"]]


def _scoring_models(spec: Spec, workflow: Workflow) -> Iterator[ModelUse]:
    """The models that could score a rubric, the best choice first."""
    if agent := workflow["agent"]:
        if agent["judge"] and (grader := agent["judge"]["grader"]):
            yield ModelUse("judge", grader["model"], agent["prices"]["judge"])
        yield ModelUse("judge", agent["model"], agent["prices"]["model"])
    traits = [tool_traits(tool) for tool in workflow["tools"]]
    for each in sorted(traits, key=lambda each: each.inline is None):
        if each.workflow:
            yield from _scoring_models(spec, spec["workflows"][each.workflow])


def _variables_of(spec: Spec, model: Model) -> list[VariableContract]:
    """An address that is optional for the workflow is required here, unless there is a fallback."""
    used = all_variables(model)
    needed = set() if "fallbacks" in model else all_variables(model["request"]["url"])
    return [
        {**variable, "required": variable["required"] or variable["name"] in needed}
        for variable in spec["variables"]
        if variable["name"] in used
    ]
