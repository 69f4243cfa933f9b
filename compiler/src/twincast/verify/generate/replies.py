"""Makes up single replies of services, models and judges, with the keys of a scenario file."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, TypeAlias

from twincast_runtime.spec import Criterion, Judge, Spec, Tool, Workflow, tool_traits
from twincast_runtime.values.json import Json, canonical
from twincast_runtime.values.template import as_text

from .constraints import PRESENT, ScopeConstraints
from .files import file_reply, may_return_a_file, returning_a_file
from .sampler import Constraint, Rank, Sampler
from .schemas import Schema, matching

Keys: TypeAlias = dict[str, Any]

# No dropped connections: the engines wait before they try a read again, which would cost seconds.
_FAILING_STATUSES = (400, 401, 404, 408, 422, 429, 500, 503)
_RETRIED_STATUSES = (408, 429, 502)

_HIT = {"text": {"type": "string"}, "source": {"type": "string"}, "score": {"type": "number"}}
_HITS = {
    "type": "array",
    "minItems": 1,
    "items": {"type": "object", "properties": _HIT, "required": list(_HIT)},
}
_NOT_BLANK = Constraint(Rank.DECLARED, matching("[A-Za-z0-9]"))


def service_reply(sampler: Sampler, tool: Tool, constraints: list[Constraint]) -> Keys:
    """A reply from which the tool gets a value that meets `constraints`."""
    traits = tool_traits(tool)
    select = traits.request["select"] if traits.request else None
    if traits.gives == "hits":
        constraints = [*constraints, Constraint(Rank.DECLARED, _HITS)]
    if select is not None:
        scope = ScopeConstraints(sampler)
        scope.through(select, [*constraints, PRESENT])
        whole = sampler.value(scope.take("$"))
        return file_reply(sampler, tool, whole) or {"json": whole}
    if tool.get("artifact") and may_return_a_file(tool):
        constraints = [*constraints, Constraint(Rank.NEEDED, returning_a_file(tool))]
    if not constraints and sampler.random.random() < 0.25:
        return {"text": sampler.text()}
    value = sampler.value([*constraints, Constraint(Rank.LIKELY, {"type": "object"})])
    if reply := file_reply(sampler, tool, value):
        return reply
    is_text = traits.mcp is not None and not isinstance(value, dict)
    return {"text": as_text(value)} if is_text else {"json": value}


def service_failure(sampler: Sampler, spec: Spec, tool: Tool) -> Keys:
    message = _error_message(sampler, spec)
    traits = tool_traits(tool)
    if traits.host or (traits.mcp and sampler.random.random() < 0.75):
        return {"error": message}
    return {"status": sampler.random.choice(_FAILING_STATUSES), "text": message}


def unclear_reply(sampler: Sampler, tool: Tool) -> Keys:
    """A reply that leaves the outcome of a write unknown."""
    if tool_traits(tool).host:
        return {"fault": "stall"}
    replies: list[Keys] = [{"fault": "reset"}, {"fault": "truncate", "text": sampler.text()}]
    if not tool_traits(tool).mcp:
        replies += [{"status": status, "text": sampler.text()} for status in (502, 504)]
    return sampler.random.choice(replies)


def model_failure(sampler: Sampler, spec: Spec) -> Keys:
    status = sampler.random.choice(_FAILING_STATUSES)
    refusal = {"status": status, "json": {"error": {"message": _error_message(sampler, spec)}}}
    failures: list[Keys] = [refusal, {"say": " "}, {"json": sampler.value([])}]
    return sampler.random.choice(failures)


def sometimes_retried(sampler: Sampler, reply: Keys) -> Keys:
    """Now and then puts a failed attempt before the reply. Only for a request that is retried."""
    if not (sampler.is_odd() and sampler.is_odd()):
        return reply
    return {"before": [{"status": sampler.random.choice(_RETRIED_STATUSES)}], **reply}


def answer(
    sampler: Sampler,
    workflow: Workflow,
    constraints: list[Constraint],
    checks: list[tuple[Criterion, bool]],
) -> Keys:
    """A model's final answer. Each check comes with whether the answer is to pass it."""
    shape = sampler.declared(workflow["output_schema"])
    is_json = workflow["output_kind"] == "json"
    documents = [
        sampler.adopt(check["schema"])
        for check, passes in checks
        if passes and check["kind"] == "schema" and check["parse"] and not is_json
    ]
    if documents:
        inner = [Constraint(Rank.DECLARED, each) for each in documents]
        inner += _check_constraints(sampler, {"allOf": documents}, checks, is_json=True)
        constraints = [
            *constraints,
            Constraint(Rank.NEEDED, {"const": canonical(sampler.value(inner))}),
        ]
    else:
        constraints = constraints + _check_constraints(
            sampler, shape.schema, checks, is_json=is_json
        )
    if not is_json:
        return {"say": as_text(sampler.value([*constraints, shape, _NOT_BLANK]))}
    text = canonical(sampler.value([*constraints, shape]))
    return {"say": f"```json\n{text}\n```" if sampler.is_odd() else text}


def grades(sampler: Sampler, judge: Judge, failing: Collection[str]) -> Keys:
    """A judge's reply. About half of the scores lie at the threshold or just under it."""
    threshold = judge["threshold"]
    low, high = (0, max(round(threshold - 0.01, 6), 0)), (threshold, 1)
    scores: dict[str, Json] = {
        criterion["name"]: sampler.random.choice(low if criterion["name"] in failing else high)
        for criterion in judge["criteria"]
        if criterion["kind"] == "rubric"
    }
    return {"scores": scores, "feedback": sampler.text()}


def _check_constraints(
    sampler: Sampler, shape: Schema, checks: list[tuple[Criterion, bool]], *, is_json: bool
) -> list[Constraint]:
    constraints = []
    for check, passes in checks:
        rank = Rank.NEEDED if passes else Rank.DECLARED
        if check["kind"] == "matches" or check["kind"] == "not_matches":
            found = sampler.somewhere(shape, matching(check["pattern"]))
            is_wanted = passes == (check["kind"] == "matches")
            constraints.append(Constraint(rank, found if is_wanted else {"not": found}))
        elif check["kind"] == "schema" and (is_json or not check["parse"]):
            schema = sampler.adopt(check["schema"])
            constraints.append(Constraint(rank, schema if passes else sampler.opposite(schema)))
    return constraints


def _error_message(sampler: Sampler, spec: Spec) -> str:
    """An error's text. It quotes a secret, as real services do, which the engines must remove."""
    secrets = [variable["name"] for variable in spec["variables"] if variable["secret"]]
    quoted = f" for ${{{sampler.random.choice(secrets)}}}" if secrets else ""
    return f"No {sampler.text()}{quoted}"
