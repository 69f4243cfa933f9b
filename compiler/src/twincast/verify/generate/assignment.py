"""Gives each of a plan's calls to a node of the graph."""

from __future__ import annotations

from dataclasses import replace
from random import Random

from twincast_runtime.spec import Tool

from .nesting import NestedWorkflow
from .plans import Plan, PlannedCall


class Assignment:
    """By node, the call that it is to make and the passes of its loop, and the nodes to run."""

    def __init__(self, nested: NestedWorkflow, plan: Plan, random: Random) -> None:
        self.calls: dict[str, PlannedCall] = {}
        self.passes = dict(plan.passes)
        self.needed = [*plan.passes, *plan.spoiled]
        self.alike: set[str] = set()
        """The loops whose passes are to get the same item."""
        self._nested = nested
        self._map = nested.graph_map
        self._random = random
        for call in plan.calls:
            self._assign(call)
        for call in plan.calls:
            inner = nested.inside(call.tool)
            is_model_node = inner is not None and inner.guarded_by is nested
            for each in (call, *(call.inner.calls if call.inner and is_model_node else [])):
                self._prepare(each.tool, is_early=each.early)

    def _assign(self, call: PlannedCall) -> None:
        callers = [call.node] if call.node else self._map.callers(call.tool["name"])
        looping = list(filter(self._map.loops_around, callers))
        if call.times > 1 and looping:
            callers = [self._random.choice(looping)]
            loop = self._map.loops_around(callers[0])[0]
            self.passes[loop] = call.times
            self.alike |= {loop} if call.identical else set()
        elif call.times == 1 and callers:
            callers = [self._random.choice(callers)]
        self.needed += callers
        self.calls |= dict.fromkeys(callers, call)

    def _prepare(self, tool: Tool, *, is_early: bool, waiting: tuple[str, ...] = ()) -> None:
        """Has the tools that must precede a call succeed. For an early call they fail."""
        for name in self._nested.prerequisites(tool):
            callers = self._map.callers(name)
            if is_early:
                for node in callers:
                    self.calls.setdefault(node, PlannedCall(self._map.tools[node], fails=True))
            elif name not in waiting and (callers or self._map.askers(name)):
                earlier = self._call_of(name)
                self._prepare(earlier, is_early=False, waiting=(*waiting, name))

    def _call_of(self, name: str) -> Tool:
        """Has a node call the tool, or else a model node's model."""
        tool = next(each for each in self._nested.workflow["tools"] if each["name"] == name)
        node = self._random.choice(self._map.callers(name) or self._map.askers(name))
        self.needed.append(node)
        if not self._map.callers(name):
            call = self.calls.get(node) or PlannedCall(self._map.tools[node])
            inner = call.inner or Plan()
            first = replace(inner, calls=[PlannedCall(tool), *inner.calls])
            self.calls[node] = replace(call, inner=first)
        return tool
