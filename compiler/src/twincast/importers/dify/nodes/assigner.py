"""The variable assigner, which sets the state. What it must first work out becomes Python."""

from __future__ import annotations

from typing import NamedTuple

from twincast_runtime.values.json import Json

from ...base.conversion import JsonObject
from ...base.fields import Fields
from ...base.secrets import is_key
from ..names import identifier
from ..snippets import python_entry
from ..step import Step
from ..values import FILE_TYPES, Value, empty_of, item_type, joined, typed

_STATE = "run.state."
# What the variable `{0}` becomes, given the operand `{1}`.
_OPERATIONS = {
    "over-write": "{1}",
    "append": "[*{0}, {1}]",
    "extend": "[*{0}, *{1}]",
    "remove-first": "{0}[1:]",
    "remove-last": "{0}[:-1]",
    **{f"{sign}=": f"{{0}} {sign} {{1}}" for sign in "+-*/"},
}


class _Change(NamedTuple):
    target: Value
    operation: str
    operand: Value | Json


def convert_assigner(step: Step) -> None:
    if step.data.raw("items") is None:
        keys = ("assigned_variable_selector", "write_mode", "input_variable_selector")
        found = [_change(step, step.data, *keys)]
    else:
        keys = ("variable_selector", "operation", "value")
        found = [_change(step, item, *keys) for item in step.data.children("items")]
    if not (changes := [change for change in found if change]):
        return
    if _need_no_code(changes):
        values = {target: _written(step, operand) for target, _, operand in changes}
    else:
        values = _worked_out(step, changes)
    step.add({"set": {target.path.removeprefix(_STATE): each for target, each in values.items()}})


def _change(
    step: Step, item: Fields, target_key: str, operation_key: str, key: str
) -> _Change | None:
    target, operation = step.declared(item.raw(target_key)), item.text(operation_key)
    written, is_constant = item.raw(key), item.text("input_type") == "constant"
    item.skip("write_mode")
    if not target.path.startswith(_STATE):
        step.note("dropped", "An assignment names no variable of the conversation or of its loop.")
        return None
    if target.type in FILE_TYPES:
        step.note("todo", f"A file in `{target.path}` cannot be read in a later turn.")
    if operation == "clear":
        return _Change(target, "over-write", empty_of(target.type))
    operation = "over-write" if operation == "set" else operation
    if operation not in _OPERATIONS:
        raise step.unknown("operation", operation)
    if operation.startswith("remove"):
        return _Change(target, operation, None)
    if not is_constant:
        return _Change(target, operation, step.value(written))
    if is_key(target.path.removeprefix(_STATE), written) and target.type != "number":
        step.note("todo", "An assignment of what looks like a key was not copied.")
        return None
    wanted = item_type(target.type) if operation == "append" else target.type
    return _Change(target, operation, typed(written, wanted))


def _need_no_code(changes: list[_Change]) -> bool:
    """One `set` reads all before it changes any, and would not pass over a null as Dify does."""
    changed: set[str] = set()
    for target, operation, operand in changes:
        is_tricky = isinstance(operand, Value) and (
            operand.may_be_null or operand.path.startswith(tuple(changed))
        )
        if operation != "over-write" or is_tricky:
            return False
        changed.add(target.path)
    return True


def _written(step: Step, operand: Value | Json) -> Json:
    return operand.placeholder() if isinstance(operand, Value) else step.literal(operand)


def _worked_out(step: Step, changes: list[_Change]) -> dict[Value, Json]:
    arguments: JsonObject = {}
    names: dict[str, str] = {}

    def name_of(value: Value) -> str:
        if value.path not in names:
            names[value.path] = identifier(value.path.rpartition(".")[2], arguments)
            arguments[names[value.path]] = value.placeholder()
        return names[value.path]

    lines = []
    for target, operation, operand in changes:
        name = name_of(target)
        other = (
            name_of(operand)
            if isinstance(operand, Value)
            else step.draft.without_keys(repr(operand), step.node.title)
        )
        line = f"{name} = {_OPERATIONS[operation].format(name, other)}"
        is_nullable = isinstance(operand, Value) and operand.may_be_null
        lines += [f"if {other} is not None:", f"    {line}"] if is_nullable else [line]
    targets = {target: name_of(target) for target, _, _ in changes}
    members = ", ".join(f'"{name}": {name}' for name in targets.values())
    node = step.add(python_entry(arguments, [*lines, f"return {{{members}}}"]), "values")
    return {target: Value(joined(node, name)).placeholder() for target, name in targets.items()}
