"""The nodes whose work only Dify's platform did, and which become host functions."""

from __future__ import annotations

from typing import Any

from ...base.conversion import JsonObject
from ...base.secrets import is_key
from ..canvas import ports_of
from ..host import Argument, argument_for, call_entry, declare_function, lend, schemas_of
from ..names import ascii_slug
from ..step import Step
from ..texts import convert_text, split, write
from ..values import FILE_TYPES, Value, joined, schema_of, type_named, type_of

PLUGIN_OUTPUTS = {"text": "string", "json": "array[object]", "files": "array[file]"}


def convert_tool(step: Step) -> None:
    data = step.data
    provider, tool = data.text("provider_name") or data.text("provider_id"), data.text("tool_name")
    given = data.get("tool_configurations", JsonObject()) | data.get(
        "tool_parameters", JsonObject()
    )
    description = data.text("tool_description") or data.text("tool_label") or tool
    data.skip(
        "provider_id",
        "provider_type",
        "provider_icon",
        "tool_label",
        "tool_node_version",
        "plugin_id",
    )
    data.skip(
        "paramSchemas",
        "params",
        "is_team_authorization",
        "plugin_unique_identifier",
        "meta",
        "credential_id",
    )
    call_plugin(
        step, (provider, tool), description, given, f"It stands for the tool {tool} of {provider}."
    )


def call_plugin(
    step: Step, key: tuple[str, str], description: str, given: JsonObject, reason: str
) -> None:
    """Calls the host function for a plugin. `key` is its provider and its name."""
    arguments = {name: each for name in given if (each := _argument(step, name, given[name]))}
    schemas = schemas_of(arguments)
    function = declare_function(
        step, key, ascii_slug(key[1], step.node.title), description, schemas
    )
    declared = step.data.child("output_schema").child("properties").members
    step.data.skip("output_schema")
    outputs = {name: _declared_type(schema) for name, schema in declared.items()} | PLUGIN_OUTPUTS
    read = [
        each[1]
        for each in sorted(step.draft.used)
        if each[0] == step.node.id and not each[1].startswith("error_")
    ]
    outputs = {name: outputs.get(name, "any") for name in read}
    lend(step, function, reason, outputs)
    node = step.call(call_entry(function, arguments))
    step.draft.file_tools[step.node.id] = step.draft.tools[function]
    for name, dify_type in outputs.items():
        step.give(name, joined(node, name), dify_type, nullable=True)


def convert_document_extractor(step: Step) -> None:
    files = step.value(step.data.raw("variable_selector"))
    is_list = step.data.get("is_array_file", False)
    is_list = files.type == "array[file]" if files.type in FILE_TYPES else is_list
    description = "Gives the text of a document."
    function = declare_function(
        step, ("document",), "extract_text", description, {"file": {"type": "file"}}
    )
    step.draft.tools[function]["read_only"] = True
    lend(
        step, function, "It stands for the document extractor, and returns the text of `file`.", {}
    )
    if is_list:
        entry = {"each": files.expression([]), "tool": function, "with": {"file": "{{ item }}"}}
    else:
        entry = {"tool": function, "with": {"file": files.placeholder()}}
    step.give("text", step.call(entry), "array[string]" if is_list else "string")


def convert_human_input(step: Step) -> None:
    actions = ports_of(step.node)
    fields = [each.text("output_variable_name") for each in step.data.children("inputs")]
    form = Argument(convert_text(step, step.data.text("form_content")), {"type": "string"})
    name = ascii_slug(step.node.title, "ask_person")
    function = declare_function(step, (step.node.id,), name, step.node.title, {"form": form.schema})
    reason = "It shows `form` to a person, who must answer within the tool's `timeout`."
    lend(step, function, reason, {"action": " | ".join(actions), **dict.fromkeys(fields, "string")})
    step.data.skip("inputs", "user_actions")
    node = step.call(call_entry(function, {"form": form}))
    for field in fields:
        step.give(field, joined(node, field), "string", optional=True)
    step.give("__action_id", f"{node}.action", "string")
    ports = {f"action_{number}": action for number, action in enumerate(actions, 1)}
    tests = {
        port: {"at": f"{node}.action", "const": step.literal(action)}
        for port, action in ports.items()
    }
    route = step.add({"route": tests}, "action")
    step.exits |= {action: [f"{route}.{port}"] for port, action in ports.items()}


def _argument(step: Step, name: str, written: Any) -> Argument | None:
    """A parameter is a bare constant, or says whether it is a variable, a text or a constant."""
    kind = "mixed"
    if isinstance(written, dict) and "type" in written and written.keys() <= {"type", "value"}:
        kind, written = written["type"], written.get("value")
    if written is None or written == []:
        return None
    pieces = split(step, written, may_be_secret=True) if isinstance(written, str) else []
    if kind == "variable" and isinstance(written, list):
        pieces = [step.value(written, may_be_secret=True)]
    values = [piece for piece in pieces if isinstance(piece, Value)]
    is_literal_key = not values and is_key(name, written)
    if (
        is_literal_key
        or "mcp_server" in name
        or "servers_config" in name
        or any(value.secret for value in values)
    ):
        advice = f"`{name}` may hold a key, so it was not copied. The host function must supply it."
        step.note("todo", advice)
        return None
    if values and pieces == values[:1] and (kind == "variable" or values[0].type in FILE_TYPES):
        return argument_for(values[0])
    if isinstance(written, str) or pieces:
        return Argument(write(step, pieces), {"type": "string"})
    return Argument(step.literal(written), schema_of(type_of(written)))


def _declared_type(schema: Any) -> str:
    declared = schema.get("type") if isinstance(schema, dict) else None
    return type_named(declared) if isinstance(declared, str) else "any"
