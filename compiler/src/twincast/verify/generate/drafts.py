"""What drafting an agent's run and a graph's share. A draft is the script that a run should get."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from twincast_runtime.spec import Code, Corpus, Tool, tool_traits
from twincast_runtime.values.json import canonical

from ...freeze.base.scopes import properties_of
from ..scenario.endpoints import tool_endpoint
from .constraints import ScopeConstraints
from .files import A_FILE
from .guesses import Guesser
from .nesting import NestedWorkflow
from .plans import Plan, PlannedCall
from .precedents import Precedents
from .replies import Keys, service_failure, service_reply, sometimes_retried, unclear_reply
from .sampler import Constraint, Rank, Sampler
from .schemas import having

_QUERY_CHARACTERS = 60


class Draft(NamedTuple):
    """The replies for a workflow or a call, and what they assume.

    `needs` are the constraints on the workflow's input or the call's arguments. `message` are those
    on the user's message, which a handoff passes on. `state` are those on a graph's opening state.
    """

    script: Keys
    needs: list[Constraint]
    message: Sequence[Constraint] = ()
    state: Mapping[str, list[Constraint]] = {}


class Drafter(NamedTuple):
    """Drafts tool calls, for agents and graphs alike.

    `workflow` drafts a sub-workflow. `run_constraints` collects the constraints on what templates
    know as `run`.
    """

    sampler: Sampler
    workflow: Callable[[Drafter, NestedWorkflow, Plan], Draft]
    run_constraints: list[Constraint]
    precedents: Precedents

    def call(self, nested: NestedWorkflow, call: PlannedCall) -> Draft:
        """Drafts one call's entry under `tools`."""
        tool, sampler = call.tool, self.sampler
        needs = [
            *call.arguments,
            sampler.declared(tool["input_schema"]),
            *self._usable(nested, call),
        ]
        if inner := nested.inside(tool):
            draft = self.workflow(self, inner, self._inner_plan(inner, call))
            if "input" not in properties_of(tool["input_schema"]):
                return Draft(draft.script, needs, message=draft.needs)
            needs += [Constraint(rank, having("input", schema)) for rank, schema in draft.needs]
            return Draft(draft.script, needs)
        if tool_endpoint(tool) is None:
            return Draft({}, needs)
        if call.unanswered:
            return Draft(unclear_reply(sampler, tool), needs)
        if call.fails:
            return Draft(service_failure(sampler, nested.spec, tool), needs)
        reply = service_reply(sampler, tool, call.result)
        is_retried = tool["read_only"] and not tool_traits(tool).host
        return Draft(sometimes_retried(sampler, reply) if is_retried else reply, needs)

    def _inner_plan(self, inner: NestedWorkflow, call: PlannedCall) -> Plan:
        plan = call.inner or Plan()
        plan = replace(plan, output=[*plan.output, *call.result])
        inline = tool_traits(call.tool).inline
        if inline and inline["examples"] and inner.workflow["output_kind"] == "text":
            answers = [example["output"] for example in inline["examples"]]
            plan.output.append(Constraint(Rank.LIKELY, {"examples": answers}))
        if not call.fails:
            return plan
        if inner.workflow["agent"]:
            return replace(plan, stop="model_error")
        return replace(plan, calls=[PlannedCall(tool, fails=True) for tool in inner.tools])

    def _usable(self, nested: NestedWorkflow, call: PlannedCall) -> list[Constraint]:
        """What a tool needs of its arguments that its schema does not say."""
        tool, random = call.tool, self.sampler.random
        traits = tool_traits(tool)
        if traits.code:
            return self._for_code(nested, call, traits.code)
        if traits.payload and not call.fails:
            payload = self.sampler.value([self.sampler.declared(traits.payload["schema"])])
            argument = traits.payload["argument"]
            return [Constraint(Rank.NEEDED, having(argument, {"const": canonical(payload)}))]
        if (corpus := corpus_of(nested, tool)) and corpus["passages"]:
            _, text = random.choice(corpus["passages"])
            query = f"{text[:_QUERY_CHARACTERS]} {self.sampler.text()}"
            return [Constraint(Rank.LIKELY, having("query", {"const": query}))]
        if traits.request is None or traits.gives == "hits":
            return []
        scope, body = ScopeConstraints(self.sampler), traits.request["request"]["body"]
        if body and body["kind"] == "raw":
            scope.through(body["file"], [A_FILE])
        start = traits.request["request"]["url"]["parts"][0]
        if isinstance(start, str) or start["kind"] != "path":
            return scope.take("$")
        # The request is rerouted like any other, so the host is never reached.
        host = random.choice(traits.request["delivery"]["hosts"] or ["site.invalid"])
        url = f"https://{host.replace('*', 'www')}/{self.sampler.text()}"
        scope.through(start, [Constraint(Rank.NEEDED, {"const": url})])
        return scope.take("$")

    def _for_code(self, nested: NestedWorkflow, call: PlannedCall, code: Code) -> list[Constraint]:
        """Arguments that the code has accepted before, and guesses for any that give way."""
        name, guesser = call.tool["name"], Guesser(self.sampler, code, call.result)
        copied = self.precedents.arguments(nested.qualified(name), afresh=call.afresh or call.fails)
        # The others are left to their schemas, and so may get the odd values.
        guessed = [
            key for key in properties_of(call.tool["input_schema"]) if not self.sampler.is_odd()
        ]
        return copied + [guesser.argument(key, fails=call.fails) for key in guessed]


def as_message(
    sampler: Sampler, nested: NestedWorkflow, needs: Sequence[Constraint]
) -> list[Constraint]:
    """The constraints on a workflow's input, so that it meets a handoff's `needs` as text."""
    if nested.workflow["input_kind"] == "text":
        return list(needs)
    shape = sampler.adopt(nested.workflow["input_schema"])
    aimed = [schema for rank, schema in needs if rank == Rank.TARGET]
    return [Constraint(Rank.TARGET, sampler.somewhere(shape, schema)) for schema in aimed]


def corpus_of(nested: NestedWorkflow, tool: Tool) -> Corpus | None:
    key = tool_traits(tool).corpus
    return None if key is None else nested.spec["corpora"][key]
