"""The variables that no node gives: the form, the environment, the conversation and `sys`."""

from __future__ import annotations

import re

from ...freeze.tools.names import distinct_name
from ..base.conversion import JsonObject, without_empty
from ..base.fields import Fields
from ..base.secrets import is_key
from .block import Block
from .canvas import REFERENCE
from .draft import Draft
from .names import slug
from .nodes.http.request import lines_of
from .values import FILE_TYPES, Value, empty_of, joined, schema_of, type_named, typed

_FORM_TYPES = {
    "number": "number",
    "checkbox": "boolean",
    "json_object": "object",
    "file": "file",
    "file-list": "array[file]",
}
_OF_FILES = ("allowed_file_types", "allowed_file_extensions", "allowed_file_upload_methods")
_SYSTEM_CODE = """\
import time
import uuid

def main(conversation_id, dialogue_count):
    return {
        "conversation_id": conversation_id or str(uuid.uuid4()),
        "dialogue_count": dialogue_count + 1,
        "workflow_run_id": str(uuid.uuid4()),
        "timestamp": int(time.time()),
    }
"""
_SYSTEM_TYPES = {
    "conversation_id": "string",
    "dialogue_count": "number",
    "workflow_run_id": "string",
    "timestamp": "number",
}


def convert_form(draft: Draft, owner: str, form: list[tuple[str, Fields]]) -> JsonObject | None:
    """The input schema for a form's fields, each with its kind. None stands for plain text."""
    properties, required = {}, []
    for kind, each in form:
        name, dify_type = each.text("variable"), _FORM_TYPES.get(kind, "string")
        if dify_type not in FILE_TYPES:
            is_required = each.get("required", False)
            properties[name] = _property(draft, kind, each, dify_type)
            required += [name] if is_required else []
            default = _default(draft, each, dify_type)
            path = joined("input", name)
            draft.values[owner, name] = Value(
                path, dify_type, optional=not is_required, fallback=default
            )
    for position, each in enumerate(file_fields(form)):
        single = Value(f"run.files[{position}]", "file", optional=True)
        is_list = ("file-list", each) in form
        draft.values[owner, each.text("variable")] = (
            Value("run.files", "array[file]") if is_list else single
        )
        each.skip()
    draft.values["sys", "files"] = Value("run.files", "array[file]")
    if draft.is_chat and not properties:
        draft.values["sys", "query"] = Value("input", "string")
        return None
    if draft.is_chat:
        query = "sys_query" if "query" in properties else "query"
        draft.values["sys", "query"] = Value(f"input.{query}", "string")
        properties, required = {query: {"type": "string"}, **properties}, [query, *required]
        change = f"Each turn's input has the message as `{query}`, beside the form's fields. "
        draft.conversion.note("changed", "input", change + "The history shows it as JSON.")
    return without_empty(
        {"type": "object", "properties": properties, "required": list(dict.fromkeys(required))}
    )


def file_fields(form: list[tuple[str, Fields]]) -> list[Fields]:
    """The fields that take files, in the order of the run's: those that may be missing are last."""
    fields = [(kind, each) for kind, each in form if kind in ("file", "file-list")]
    fields.sort(key=lambda field: (field[0] == "file-list", not field[1].raw("required")))
    return [each for _, each in fields]


def convert_environment(draft: Draft, variables: list[Fields]) -> None:
    """A secret becomes a variable of the package, and any other a constant."""
    sent_as_keys = _names_in_credentials(draft)
    for each in variables:
        name, kind, value = each.text("name"), each.text("value_type"), each.raw("value")
        each.skip()
        if (
            kind == "secret"
            or name in sent_as_keys
            or (isinstance(value, str) and is_key(name, value))
        ):
            draft.keys.add(str(value or ""))
            variable = draft.conversion.unused_name(name)
            draft.values["env", name] = Value("", "string", secret=variable)
            # This keeps the name from being given to another secret.
            draft.conversion.inputs[variable] = None
        else:
            draft.environment[name] = typed(value, type_named(kind))
    if draft.environment:
        change = "Environment variables that are not secret are frozen, in the node `constants`."
        draft.conversion.note("changed", "environment_variables", change)


def convert_conversation(draft: Draft, variables: list[Fields]) -> None:
    for each in variables:
        written, dify_type = each.text("name"), type_named(each.text("value_type"))
        name = distinct_name(
            written if re.fullmatch(r"[A-Za-z]\w*", written) else slug(written) or "value",
            draft.state,
        )
        default = typed(each.raw("value"), dify_type)
        if dify_type != "number" and is_key(written, default):
            advice = f"The first value of `{written}` looks like a key, and was not copied."
            draft.conversion.note("todo", each.path, advice)
            default = empty_of(dify_type)
        described = without_empty(
            {"type": schema_of(dify_type).get("type"), "description": each.text("description")}
        )
        draft.state[name] = draft.literal({**described, "default": default}, each.path)
        draft.values["conversation", written] = Value(f"run.state.{name}", dify_type)
        each.skip()


def convert_system(block: Block, workflow_name: str) -> None:
    """Those of Dify's own variables that the export reads, other than the message and its files."""
    draft = block.draft
    read = {
        each[each.index("sys") + 1]
        for each in draft.used
        if "sys" in each[:2] and each[-1] != "sys"
    }
    draft.values["sys", "user_id"] = Value("run.caller", "string", optional=True)
    if "user_id" in read:
        draft.conversion.note("changed", "sys.user_id", "`sys.user_id` is the run's `caller`.")
    for name in sorted(read & {"app_id", "workflow_id"}):
        draft.values["sys", name] = draft.constant(name, workflow_name)
        draft.conversion.note("changed", f"sys.{name}", f"`sys.{name}` is the workflow's name.")
    if read.isdisjoint(_SYSTEM_TYPES):
        return
    kept = {
        name: distinct_name(name, draft.state) for name in ("conversation_id", "dialogue_count")
    }
    arguments = {name: Value(f"run.state.{member}").placeholder() for name, member in kept.items()}
    node = block.add("sys", {"with": arguments, "python": _SYSTEM_CODE})
    block.add(
        "keep sys",
        {"set": {member: Value(f"{node}.{name}").placeholder() for name, member in kept.items()}},
    )
    for name, dify_type in _SYSTEM_TYPES.items():
        draft.values["sys", name] = Value(f"{node}.{name}", dify_type)
        if name in kept:
            draft.state[kept[name]] = {"type": dify_type, "default": empty_of(dify_type)}


def _property(draft: Draft, kind: str, each: Fields, dify_type: str) -> JsonObject:
    label, longest = each.text("label"), each.number("max_length")
    options: list[object] = each.get("options", []) if kind == "select" else []
    blank = [] if each.get("required", False) else [""]
    described = {
        "type": dify_type,
        "title": label if label != each.text("variable") else None,
        "description": each.text("hint") or each.text("description"),
        "enum": list(dict.fromkeys([*map(str, options), *blank])) if options else None,
        "maxLength": int(longest)
        if longest and longest > 0 and kind in ("text-input", "paragraph")
        else None,
    }
    each.skip("options", "placeholder", "hide", "type", *_OF_FILES)
    return draft.literal(without_empty(described), each.path)


def _default(draft: Draft, each: Fields, dify_type: str) -> str | float | None:
    written = each.members.get("default")
    if written in (None, "") or dify_type == "object":
        return None
    if isinstance(written, str) and is_key(each.text("variable"), written):
        draft.keys.add(written)
        draft.conversion.note("todo", each.path, "A default that looks like a key was not copied.")
        return None
    default = typed(each.raw("default"), dify_type)
    return default if isinstance(default, str | int | float) else None


def _names_in_credentials(draft: Draft) -> set[str]:
    """The environment variables that a request sends as keys. Adds literal keys to the draft's."""
    texts = []
    for node in draft.nodes.values():
        if node.kind == "http-request":
            pairs = lines_of(node.data.text("headers")) + lines_of(node.data.text("params"))
            texts += [value for name, value in pairs if is_key(name, value)]
            texts.append(node.data.child("authorization").child("config").text("api_key"))
    draft.keys |= {text.split()[-1] for text in texts if text.strip() and "{{#" not in text}
    selectors = (each for text in texts for each in REFERENCE.findall(text))
    return {each.removeprefix("env.") for each in selectors if each.startswith("env.")}
