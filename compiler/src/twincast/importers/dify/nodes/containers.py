"""Iteration and loop nodes, which become blocks."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

from ....freeze.tools.names import distinct_name
from ...base.conversion import JsonObject
from ..block import Block
from ..canvas import CONTAINERS, SUCCEEDED, selectors_in
from ..conditions import any_of, convert_conditions
from ..names import slug
from ..snippets import FLATTEN
from ..step import Step
from ..values import Value, item_type, joined, type_named, typed

Fill: TypeAlias = Callable[[Step], Step]
"""Converts a container's nodes, from a step at the start of its block to one at the end."""

_MOST_AT_ONCE = 256


def convert_iteration(step: Step, fill: Fill) -> None:
    items = step.value(step.data.raw("iterator_selector"))
    start = _inside(step)
    declared = step.data.text("iterator_input_type") if items.type == "any" else items.type
    _give_pass(start, {"item": item_type(declared), "index": "number"})
    end = fill(start)
    result = end.value(step.data.raw("output_selector"))
    mode = step.data.text("error_handle_mode")
    answer = _answer_of(start)
    is_wrapped = bool(answer) or mode == "remove-abnormal-output"
    output = {"output": result.placeholder(), **answer} if is_wrapped else result.placeholder()
    entry = {"each": items.expression([]), **_concurrency(step, start.block)}
    if mode == "continue-on-error":
        entry["on_error"] = {"output": None} if is_wrapped else None
    elif mode == "remove-abnormal-output":
        entry["on_error"] = {}
    node = _add_block(step, start.block, entry, output)
    path, kind = f"{node}[*].output" if is_wrapped else node, result.type
    if step.data.get("flatten_output", True) and (kind.startswith("array") or kind == "any"):
        tool = step.draft.shared_tool(("flatten",), "flatten", FLATTEN)
        path = step.add({"tool": tool, "with": {"lists": Value(path).placeholder()}}, "flattened")
        kind = item_type(kind)
    step.data.skip("output_type", "iterator_input_type")
    step.give("output", path, f"array[{kind}]")


def convert_loop(step: Step, fill: Fill) -> None:
    """Dify tests the conditions before each pass, or after it if they read a node inside."""
    variables = _start_variables(step)
    start = _inside(step)
    inner = {node.id for node in step.draft.nodes.values() if node.parent == step.node.id}
    written = step.data.members.get("break_conditions")
    tests_first = inner.isdisjoint(selector[0] for selector in selectors_in(written))
    stops: dict[str, str] = {}
    if written and tests_first:
        stops["stop"] = _stop_route(start)
        start = replace(_inside(step), block=start.block, ways=[[f"{stops['stop']}.otherwise"]])
    end = fill(start)
    if written and not tests_first:
        stops["stop"] = _stop_route(end)
    count = max(int(step.data.number("loop_count") or 10), 1)
    until = [{"at": "last.stop", "const": "met"}] if stops else []
    if start.block.ends:
        stops["exit"] = start.block.first_of(list(start.block.ends), "exit")
        until.append({"at": "last.exit"})
    kept = {
        label: each for label, each in variables.items() if step.draft.is_used(step.node.id, label)
    }
    output: JsonObject = {key: Value(name).placeholder() for key, name in stops.items()}
    if kept:
        output["values"] = {label: value.placeholder() for label, value in kept.items()}
    repeat = {"until": any_of([*until, {"at": "index", "minimum": count - 1}]), "max": count}
    node = _add_block(step, start.block, {"repeat": repeat}, output | _answer_of(start))
    step.data.skip("error_handle_mode", "logical_operator")
    for label, value in kept.items():
        step.give(label, joined(f"{node}[-1].values", label), value.type, nullable=value.nullable)


def _inside(step: Step) -> Step:
    known = step.known | {(step.node.id, SUCCEEDED)}
    return Step(Block(step.draft, is_nested=True), step.node, known, [[]])


def _give_pass(start: Step, types: dict[str, str]) -> None:
    """A block further in has its own `item` and `index`, so it reads these from nodes."""
    nodes = start.draft.nodes.values()
    is_hidden = any(each.parent == start.node.id and each.kind in CONTAINERS for each in nodes)
    for name, dify_type in types.items():
        path = name
        if is_hidden and start.draft.is_used(start.node.id, name):
            path = start.add({"value": Value(name).placeholder()}, name)
        start.draft.values[start.node.id, name] = Value(path, dify_type)


def _concurrency(step: Step, block: Block) -> JsonObject:
    if block.sets_state():
        change = "What an iteration assigns is kept after its pass, so it takes one item at a time."
        step.note("changed", change)
    count = min(int(step.data.number("parallel_nums") or 10), _MOST_AT_ONCE)
    is_parallel = step.data.get("is_parallel", False) and count > 1 and not block.sets_state()
    return {"concurrency": count} if is_parallel else {}


def _answer_of(start: Step) -> JsonObject:
    return {"answer": start.block.answer()} if start.block.answers else {}


def _add_block(step: Step, block: Block, entry: JsonObject, output: object) -> str:
    node = step.add({**entry, "graph": block.section(output)})
    # Outside a block, neither its nodes nor its `item` are seen.
    for selector, value in list(step.draft.values.items()):
        if value.root in block.entries or selector[0] == step.node.id:
            del step.draft.values[selector]
    if block.answers:
        answers = Value(f"{node}[*].answer", optional=not step.is_certain, filters=" | join")
        step.block.answers.append((step.node.depth, answers.placeholder("")))
    return node


def _start_variables(step: Step) -> dict[str, Value]:
    """A loop's variables are members of the state, which are set before its first pass."""
    variables: dict[str, Value] = {}
    first: JsonObject = {}
    for each in step.data.children("loop_variables"):
        label, dify_type = each.text("label"), type_named(each.text("var_type"))
        each.skip("id")
        name = distinct_name(slug(label) or "value", step.draft.state)
        nullable = False
        if each.text("value_type") == "variable":
            value = step.value(each.raw("value"))
            first[name], nullable = value.placeholder(), value.may_be_null
        else:
            first[name] = step.literal(typed(each.raw("value"), dify_type))
        step.draft.state[name] = {"description": step.literal(f"A variable of {step.node.title}")}
        variables[label] = Value(f"run.state.{name}", dify_type, nullable=nullable)
        step.draft.values[step.node.id, label] = variables[label]
    if first:
        step.add({"set": first}, "start")
    return variables


def _stop_route(step: Step) -> str:
    return step.add(
        {"route": {"met": convert_conditions(step, step.data, "break_conditions")}}, "done"
    )
