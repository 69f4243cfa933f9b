"""What drafting an agent's run and a graph's share. A draft is the script that a run should get."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from twincast_runtime.spec import Corpus, Spec, Tool, tool_traits
from twincast_runtime.values.json import canonical

from ..scenario.endpoints import tool_endpoint
from .constraints import ScopeConstraints
from .plans import Plan, PlannedCall
from .replies import Keys, service_failure, service_reply, sometimes_retried, unclear_reply
from .sampler import Constraint, Rank, Sampler
from .schemas import having
from .targets import NestedWorkflow

_QUERY_CHARACTERS = 60


class Draft(NamedTuple):
    """The replies for a workflow or a call, and what they assume.

    `needs` are the constraints on the workflow's input or the call's arguments.
    """

    script: Keys
    needs: list[Constraint]


class Drafter(NamedTuple):
    """Drafts tool calls, for agents and graphs alike.

    `workflow` drafts a sub-workflow. `run_constraints` collects the constraints on what templates
    know as `run`.
    """

    spec: Spec
    sampler: Sampler
    workflow: Callable[[Drafter, NestedWorkflow, Plan], Draft]
    run_constraints: list[Constraint]

    def call(self, nested: NestedWorkflow, call: PlannedCall) -> Draft:
        """Drafts one call's entry under `tools`."""
        tool, sampler = call.tool, self.sampler
        needs = [*call.arguments, sampler.declared(tool["input_schema"]), *self._usable(call)]
        if inner := nested.inside(self.spec, tool):
            draft = self.workflow(self, inner, self._inner_plan(inner, call))
            needs += [Constraint(rank, having("input", schema)) for rank, schema in draft.needs]
            return Draft(draft.script, needs)
        if tool_endpoint(tool) is None:
            return Draft({}, needs)
        if call.unanswered:
            return Draft(unclear_reply(sampler, tool), needs)
        if call.fails:
            return Draft(service_failure(sampler, self.spec, tool), needs)
        reply = service_reply(sampler, tool, call.result)
        return Draft(sometimes_retried(sampler, reply) if tool["read_only"] else reply, needs)

    def corpus(self, tool: Tool) -> Corpus | None:
        key = tool_traits(tool).corpus
        return None if key is None else self.spec["corpora"][key]

    def _inner_plan(self, inner: NestedWorkflow, call: PlannedCall) -> Plan:
        plan = call.inner or Plan()
        plan = replace(plan, output=[*plan.output, *call.result])
        if not call.fails:
            return plan
        if inner.workflow["agent"]:
            return replace(plan, stop="model_error")
        return replace(
            plan, calls=[PlannedCall(tool, fails=True) for tool in inner.workflow["tools"]]
        )

    def _usable(self, call: PlannedCall) -> list[Constraint]:
        """What a tool needs of its arguments that its schema does not say."""
        tool, random = call.tool, self.sampler.random
        traits = tool_traits(tool)
        if traits.payload and not call.fails:
            payload = self.sampler.value([self.sampler.declared(traits.payload["schema"])])
            argument = traits.payload["argument"]
            return [Constraint(Rank.NEEDED, having(argument, {"const": canonical(payload)}))]
        if (corpus := self.corpus(tool)) and corpus["passages"]:
            _, text = random.choice(corpus["passages"])
            query = f"{text[:_QUERY_CHARACTERS]} {self.sampler.text()}"
            return [Constraint(Rank.LIKELY, having("query", {"const": query}))]
        if traits.request is None or traits.gives == "hits":
            return []
        start = traits.request["request"]["url"]["parts"][0]
        if isinstance(start, str) or start["kind"] != "path":
            return []
        # The request is rerouted like any other, so the host is never reached.
        host = random.choice(traits.request["delivery"]["hosts"] or ["site.invalid"])
        url = f"https://{host.replace('*', 'www')}/{self.sampler.text()}"
        scope = ScopeConstraints(self.sampler)
        scope.through(start, [Constraint(Rank.NEEDED, {"const": url})])
        return scope.take("$")
