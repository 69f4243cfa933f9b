"""Makes what the engine's judge is given: a judge from a case's criteria, and a run's evidence."""

from __future__ import annotations

from functools import partial
from typing import Any, cast

from twincast_runtime.host.judging import Evidence
from twincast_runtime.spec import Criterion, Judge
from twincast_runtime.values.redaction import Redaction
from twincast_runtime.values.work import finish

from ...freeze.agent.judge import freeze_grader, rubrics_of
from ...freeze.base.templates import ordered_json, text
from ...freeze.providers.frozen import repurposed
from ...source.judge import JudgeSection
from ..case import Case
from ..records import Run
from .standard import Standard, defaults_of

_THRESHOLD: float = JudgeSection.model_fields["threshold"].default
_HISTORY = "The conversation before the input, which is material too: {messages}\n\n"


def case_rubrics(case: Case) -> dict[str, str]:
    return rubrics_of(cast(list[Criterion], case.criteria))


def case_judge(standard: Standard, case: Case, evidence: list[Evidence]) -> Judge:
    names = [each.tool for each in evidence]
    criteria = [_at_any_depth(each, names) for each in cast(list[Criterion], case.criteria)]
    judge: Judge = {"threshold": _THRESHOLD, "retries": 0, "criteria": criteria, "grader": None}
    if (rubrics := case_rubrics(case)) and (model := standard["model"]):
        grader = freeze_grader(rubrics, partial(repurposed, model, defaults=defaults_of(standard)))
        if case.history:
            messages = [
                {"role": each.role, "content": redacted(standard, each.content)}
                for each in case.history
            ]
            history = _HISTORY.format(messages=ordered_json(messages))
            grader["question"] = text([history, *grader["question"]["parts"]])
        judge["grader"] = grader
    return judge


def evidence_of(run: Run) -> list[Evidence]:
    return [
        Evidence(call["name"], call.get("value"), call["args"], call.get("shown"))
        for call in run["calls"]
        if call["status"] == "ok"
    ]


def redacted(standard: Standard, value: Any) -> Any:
    """An input as the standard's workflow would show it to a model."""
    for redactors in standard["redactors"]:
        value = finish(Redaction(redactors).redacting(value))
    return value


def _at_any_depth(criterion: Criterion, called: list[str]) -> Criterion:
    """Gives a criterion's tools the qualified names under which they were called.

    Listing each call under both its names would show the judge's model every result twice.
    """

    def named(tool: str) -> list[str]:
        return [name for name in called if f"/{name}".endswith(f"/{tool}")] or [tool]

    if criterion["kind"] == "used_tool":
        return {**criterion, "tool": named(criterion["tool"])[0]}
    if criterion["kind"] == "cites":
        return {**criterion, "tools": [name for tool in criterion["tools"] for name in named(tool)]}
    return criterion
