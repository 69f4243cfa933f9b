"""How a diagram names the tools and models that are called, and which diagram each leads to."""

from __future__ import annotations

from twincast_runtime.spec import Model, Spec, Tool, Workflow, models_of, tool_traits


class Callees:
    """The tools of one snapshot. `ids` has the diagram of each sub-workflow that gets one, by key.

    A model node that only asks its model gets none, since its box says it all.
    """

    def __init__(self, spec: Spec) -> None:
        self._workflows = workflows = spec["workflows"]
        tools = [tool for each in (spec, *workflows.values()) for tool in each["tools"]]
        inline = {traits.workflow for traits in map(tool_traits, tools) if traits.inline}
        keys = [key for key, each in workflows.items() if key not in inline or _has_parts(each)]
        self.ids = {key: f"w{number}" for number, key in enumerate(reversed(keys), 1)}

    def diagram_of(self, tool: Tool) -> str | None:
        return self.ids.get(tool_traits(tool).workflow or "")

    def kind_of(self, tool: Tool) -> str:
        traits = tool_traits(tool)
        if traits.code:
            return traits.code["language"]
        if traits.workflow is None:
            return tool["call_kind"]
        workflow = self._workflows[traits.workflow]
        if traits.inline:
            [main, *_] = models_of(workflow)
            return f"model {model_names(main.model)}"
        return f"{'handoff to' if traits.handoff else 'workflow'} {workflow['name']}"


def model_names(model: Model) -> str:
    fallbacks = [fallback["model"] for fallback in model.get("fallbacks", [])]
    return ", else ".join(each["name"] for each in (model, *fallbacks))


def _has_parts(workflow: Workflow) -> bool:
    return bool(workflow["tools"] or (workflow["agent"] and workflow["agent"]["judge"]))
