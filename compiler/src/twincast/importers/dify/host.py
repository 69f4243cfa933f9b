"""Makes a host function of what no package can do by itself."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ..base.conversion import JsonObject
from .step import Step
from .values import Value, schema_of


@dataclass(frozen=True)
class Argument:
    """What a node passes, and the schema under `args`."""

    written: Any
    schema: JsonObject


def argument_for(value: Value) -> Argument:
    schema = schema_of(value.type)
    if value.may_be_null and value.type == "file":
        schema |= {"optional": True}
    elif value.may_be_null and schema:
        schema["type"] = [schema["type"], "null"]
    return Argument(value.placeholder(), schema)


def schemas_of(arguments: dict[str, Argument]) -> dict[str, JsonObject]:
    return {name: argument.schema for name, argument in arguments.items()}


def call_entry(tool: str, arguments: dict[str, Argument]) -> JsonObject:
    written = {name: argument.written for name, argument in arguments.items()}
    return {"tool": tool, "with": written} if written else {"tool": tool}


def args_section(schemas: dict[str, JsonObject]) -> JsonObject:
    """The key `args`, with a bare type wherever that says it all."""
    args = {
        name: schema["type"]
        if [*schema] == ["type"] and isinstance(schema["type"], str)
        else schema
        for name, schema in schemas.items()
    }
    return {"args": args} if args else {}


def declare_function(
    step: Step, key: tuple[str, ...], name: str, description: str, schemas: dict[str, JsonObject]
) -> str:
    """Declares a host function. Nodes with one `key` share it, and it takes what each gives."""
    fresh = {"description": step.literal(description), **args_section(schemas), "host": True}
    name = step.draft.shared_tool(key, name, fresh)
    entry = step.draft.tools[name]
    earlier = {
        argument: {"type": schema} if isinstance(schema, str) else schema
        for argument, schema in entry.get("args", {}).items()
    }
    merged = {each: _either(earlier.get(each), schemas.get(each)) for each in earlier | schemas}
    entry |= args_section(merged)
    return name


def lend(step: Step, name: str, reason: str, outputs: dict[str, str]) -> None:
    """Tells the user what the function must do."""
    members = ", ".join(f"{output}: {dify_type}" for output, dify_type in outputs.items())
    result = f" It returns {{{members}}}." if outputs else ""
    step.note("todo", f"Write the host function `{name}`. {reason}{result}")


def _either(one: JsonObject | None, other: JsonObject | None) -> JsonObject:
    if one is None or other is None:
        return {**(one or other or {}), "optional": True}
    optional = {"optional": True} if "optional" in one | other else {}
    return (one if one | optional == other | optional else {}) | optional
