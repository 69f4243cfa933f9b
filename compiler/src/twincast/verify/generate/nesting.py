"""A workflow at its place in a snapshot, with the tools that it uses and the guards on those."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from twincast_runtime.spec import Criterion, Guard, Spec, Tool, Workflow, tool_traits

from ..scenario.steps import criteria_of
from .graph_map import GraphMap, within


@dataclass(frozen=True, eq=False)
class NestedWorkflow:
    """A workflow, with the `tool` of the `caller` that runs it. The top workflow has neither."""

    spec: Spec
    workflow: Workflow
    caller: NestedWorkflow | None = None
    tool: Tool | None = None

    @staticmethod
    def top(spec: Spec) -> NestedWorkflow:
        return NestedWorkflow(spec, spec)

    @cached_property
    def path(self) -> str:
        """The tools that lead here from the top, as events give them."""
        return self.caller.qualified(self.tool["name"]) if self.caller and self.tool else ""

    @cached_property
    def graph_map(self) -> GraphMap:
        return GraphMap(self.spec, self.workflow)

    @cached_property
    def tools(self) -> list[Tool]:
        """The tools that it can call. In a graph, those that only model nodes use are theirs."""
        tools = self.workflow["tools"]
        if self.workflow["graph"] is None:
            return tools
        return [tool for tool in tools if self.graph_map.callers(tool["name"])]

    @property
    def criteria(self) -> list[Criterion]:
        return criteria_of(self.workflow)

    @property
    def guarded_by(self) -> NestedWorkflow:
        """The workflow that has the guards on its tools. For a model node, that is the graph."""
        return self.caller if self.caller and self.tool and tool_traits(self.tool).inline else self

    def qualified(self, name: str) -> str:
        return within(self.path, name)

    def inside(self, tool: Tool) -> NestedWorkflow | None:
        key = tool_traits(tool).workflow
        if key is None:
            return None
        return NestedWorkflow(self.spec, self.spec["workflows"][key], self, tool)

    def with_callers(self) -> list[NestedWorkflow]:
        """This workflow, and then each above it."""
        return [self, *(self.caller.with_callers() if self.caller else [])]

    def with_callees(self) -> Iterator[NestedWorkflow]:
        """This workflow and all below it. One that two tools call comes twice."""
        yield self
        for tool in self.tools:
            if inner := self.inside(tool):
                yield from inner.with_callees()

    def guards_on(self, tool: Tool) -> list[Guard]:
        """The guards that cover a call. Of those that name no tool, few cover a model node."""
        is_model_node = tool_traits(tool).inline is not None
        return [
            guard
            for guard in self.guarded_by.workflow["guards"]
            if guard["tool"] == tool["name"]
            or (guard["tool"] is None and (reads_text(guard) or not is_model_node))
        ]

    def prerequisites(self, tool: Tool) -> list[str]:
        """The tools that must have succeeded before a call."""
        guards = self.guards_on(tool)
        return [name for each in guards if each["kind"] == "only_after" for name in each["tools"]]


def reads_text(guard: Guard) -> bool:
    return guard["kind"] in ("deny", "redact")


def checks(guard: Guard, *points: str) -> bool:
    """Whether the guard reads the text at one of the points."""
    if guard["kind"] == "deny" or guard["kind"] == "redact":
        return any(point in guard["check"] for point in points)
    return False


def denies(guard: Guard, *points: str) -> bool:
    return guard["kind"] == "deny" and checks(guard, *points)
