"""What the page must know of a snapshot to put a run's calls and guards into words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from twincast.reach.spelling import variables_in
from twincast_runtime.host.intake import Wording
from twincast_runtime.spec import Spec, Tool, Workflow, tool_traits

from ..outcome import RunEvent

_RULE_FACTS = ("tool", "tools", "limit")
# The sentences for a model that say the same in every run, so the page has words of its own.
_FIXED_CAUSES = ("approve", "tool_args", "tool_result")


def explained(spec: Spec, event: RunEvent) -> dict[str, Any]:
    """The event, with a guard's rule, or with what a failed call depends on."""
    told: dict[str, Any] = {**event}
    if event["type"] == "guard":
        workflow = _workflow_at(spec, event["workflow"])
        guards: Sequence[Any] = workflow["guards"] if workflow else []
        rule: Any = next((each for each in guards if each["name"] == event["guard"]), {})
        return told | {fact: rule.get(fact) for fact in _RULE_FACTS}
    if event["type"] == "tool_result" and event["status"] != "ok" and not told.get("stop"):
        sentences = {Wording(spec).say(f"guard.{each}"): each for each in _FIXED_CAUSES}
        tool = _tool_named(spec, event["name"])
        variables = sorted(set(variables_in(_requests_of(tool)))) if tool else []
        return told | {"cause": sentences.get(told.get("message") or ""), "variables": variables}
    return told


def writes_in(spec: Spec, tools_used: Sequence[Mapping[str, str]]) -> dict[str, list[str]]:
    """The tools whose `writes` were carried out, and would be again if the run were repeated.

    A call is `blocked` also when a guard withholds its result, after it has run. So of the
    `unsure` ones, the record does not say whether they wrote. `callers` run a sub-workflow, and
    are `blocked` while a call inside it waits for approval.
    """
    writes, unsure, callers = [], [], []
    for name, status in dict.fromkeys((use["name"], use["status"]) for use in tools_used):
        tool = _tool_named(spec, name)
        if tool is not None and tool_traits(tool).workflow is not None:
            callers.append(name)
        elif tool is None or tool["read_only"]:
            continue
        elif status == "ok":
            writes.append(name)
        elif status == "blocked" and _may_withhold(spec, name):
            unsure.append(name)
    return {"writes": writes, "unsure": unsure, "callers": callers}


def _may_withhold(spec: Spec, name: str) -> bool:
    steps = name.split("/")
    callers = [_workflow_at(spec, "/".join(steps[:depth])) for depth in range(len(steps))]
    guards = [guard for workflow in callers if workflow for guard in workflow["guards"]]
    return any(guard["kind"] == "deny" and "tool_result" in guard["check"] for guard in guards)


def _tool_named(spec: Spec, name: str) -> Tool | None:
    """`name` is as a result gives it, such as `payouts/pay`."""
    path, _, own = name.rpartition("/")
    workflow = _workflow_at(spec, path)
    tools = workflow["tools"] if workflow else []
    return next((tool for tool in tools if tool["name"] == own), None)


def _workflow_at(spec: Spec, path: str) -> Workflow | None:
    if not path:
        return spec
    tool = _tool_named(spec, path)
    key = tool_traits(tool).workflow if tool else None
    return None if key is None else spec["workflows"][key]


def _requests_of(tool: Tool) -> list[object]:
    traits = tool_traits(tool)
    return [traits.request, traits.embed, traits.mcp]
