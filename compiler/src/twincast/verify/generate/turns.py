"""Drafts a whole scenario: its run, and the earlier turns that leave the state that it needs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from random import Random

from twincast_runtime.spec import Spec
from twincast_runtime.values.json import MAX_SAFE_INTEGER, Json
from twincast_runtime.values.template import follow

from ..scenario import Scenario
from .agents import draft_agent
from .drafts import Draft, Drafter
from .files import choose_files, given_files, refused_files
from .graphs import able_setters, draft_graph
from .nesting import NestedWorkflow
from .plans import Plan, Planner
from .precedents import Precedent, Precedents
from .replies import Keys
from .sampler import Constraint, Rank, Sampler
from .targets import Target

_MOST_EARLIER_TURNS = 6


def draft_scenario(
    spec: Spec,
    wanted: Iterable[Target],
    seed: str,
    oddness: float,
    precedents: Iterable[Precedent] = (),
) -> Scenario:
    """A guess at a scenario that reaches all of `wanted`. A run of it shows what it does reach."""
    sampler, top = Sampler(Random(seed), oddness), NestedWorkflow.top(spec)
    choose_files(sampler, rule := spec.get("files"))
    planner = Planner(top, sampler)
    for target in wanted:
        planner.add_target(target)
    followed = Precedents(precedents, sampler.random)
    drafter = Drafter(sampler, _draft_workflow, planner.run_constraints, followed)
    draft = _draft_workflow(drafter, top, planner.plan)
    given = sampler.value([*draft.needs, *followed.input()])
    keys = {"input": given, "approve": planner.approve, **draft.script}
    if rule and planner.plan.stop == "invalid_input" and sampler.random.random() < 0.5:
        keys["files"] = refused_files(sampler, rule)
    elif rule:
        keys["files"] = given_files(sampler, rule, planner.run_constraints)
    if earlier := _earlier_turns(drafter, top, draft.state):
        keys["earlier"] = earlier
    run = sampler.value(planner.run_constraints) if planner.run_constraints else None
    caller = follow(run, ["caller"])
    # A caller is passed to an MCP server in its environment.
    if isinstance(caller, str) and caller.strip() and caller.isprintable():
        keys["caller"] = caller
    return Scenario.model_validate(keys)


def within_mcp(value: Json) -> Json:
    """The input without the large numbers that an MCP server refuses.

    A turn that it refuses would be missing from the conversation on that route alone.
    """
    if isinstance(value, list):
        return [within_mcp(item) for item in value]
    if isinstance(value, dict):
        return {key: within_mcp(member) for key, member in value.items()}
    if isinstance(value, int | float) and abs(value) > MAX_SAFE_INTEGER:
        return MAX_SAFE_INTEGER if value > 0 else -MAX_SAFE_INTEGER
    return value


def _draft_workflow(drafter: Drafter, nested: NestedWorkflow, plan: Plan) -> Draft:
    if agent := nested.workflow["agent"]:
        return draft_agent(drafter, nested, agent, plan)
    assert nested.workflow["graph"]
    return draft_graph(drafter, nested, nested.workflow["graph"], plan)


def _earlier_turns(
    drafter: Drafter, top: NestedWorkflow, state: Mapping[str, list[Constraint]]
) -> list[Keys]:
    """Each turn sets what the next one needs, back to one for which the defaults will do."""
    sampler, turns = drafter.sampler, list[Keys]()
    # A run should also meet a state that lacks what its nodes read.
    weakest = sampler.random.choice((Rank.DECLARED, Rank.NEEDED)) if state else Rank.DECLARED
    while len(turns) < _MOST_EARLIER_TURNS and (unmet := _unmet(sampler, top, state, weakest)):
        draft = _draft_workflow(drafter, top, Plan(state=unmet))
        given = within_mcp(sampler.value(draft.needs))
        turns.insert(0, {"input": given, "approve": True, **draft.script})
        if rule := top.spec.get("files"):
            turns[0]["files"] = given_files(sampler, rule, drafter.run_constraints)
        state, weakest = draft.state, Rank.DECLARED
    return turns


def _unmet(
    sampler: Sampler, top: NestedWorkflow, state: Mapping[str, list[Constraint]], weakest: Rank
) -> dict[str, list[Constraint]]:
    """The constraints on each member whose default will not do, and that a node can set."""
    unmet = {}
    for member in top.workflow["graph"].get("state", []) if top.workflow["graph"] else []:
        name, default = member["name"], member["default"]
        constraints = [each for each in state[name] if each.rank <= weakest]
        schemas = [constraint.schema for constraint in constraints]
        if default is None:
            will_do = all(schema is False for schema in schemas)
        else:
            will_do = sampler.fits(schemas, default["value"])
        if not will_do and able_setters(sampler, top.graph_map, name, constraints):
            unmet[name] = constraints
    return unmet
