"""The LLM node, and what every node that asks a model has in common with it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

from ....freeze.schema.lowering import lower_schema
from ...base.conversion import JsonObject, without_empty
from ...base.fields import Fields
from ..models import convert_model
from ..step import Step
from ..texts import Piece, simple_jinja, split, write
from ..values import FILE_TYPES, Value
from .code import jinja_entry, variables_of

TURNS_WITHOUT_A_WINDOW = 50
_REASONING = "A model's reasoning, such as `<think>…</think>`, is no part of its text."


class Message(NamedTuple):
    """`text` is a template, and `is_fixed` says that it has no placeholder."""

    role: str
    text: str
    is_fixed: bool = False


def convert_llm(step: Step) -> None:
    files: list[Value] = []
    messages = _messages(step, files)
    memory = step.data.child("memory")
    if memory.members and step.draft.is_chat:
        if any(each.role != "system" and each.text.strip() for each in messages[-1:]):
            step.note("changed", "The history comes before a prompt's own user message, not after.")
        query = memory.text("query_prompt_template") or "{{#sys.query#}}"
        messages.append(_message(step, "user", split(step, query, ""), files))
    schema = _output_schema(step)
    entry = {
        **dialogue(step, messages),
        **shown(step, files),
        **without_empty({"output_schema": schema}),
    }
    node = ask(
        step,
        step.data.child("model"),
        entry,
        lambda given: given.get("structured_output") or given.get("text", ""),
    )
    step.data.skip("variables", "reasoning_format")
    if (
        schema
        and step.data.text("error_strategy") == "default-value"
        and step.draft.is_used(step.node.id, "text")
    ):
        # The value is the reply's JSON or the default text, and in a text both are written right.
        text = Value(node).placeholder() + step.draft.nothing().placeholder("")
        step.give("text", step.add({"value": text}, "text"), "string")
    else:
        step.give("text", node, "string", filters=" | json" if schema else "")
    if schema:
        _give_members(step, "structured_output", node, schema)


def ask(step: Step, model: Fields, entry: JsonObject, shape: Any = dict) -> str:
    """Adds the model node."""
    step.note("changed", _REASONING)
    node = step.call({"model": convert_model(step.draft, model), **entry}, shape)
    step.draft.model_nodes.append(step.block.entries[node])
    return node


def dialogue(step: Step, messages: list[Message]) -> JsonObject:
    """The keys `prompt`, `examples` and `input`, which have a fixed order that messages lack."""
    messages = [each for each in messages if each.text.strip()]
    prompt = "\n\n".join(each.text for each in messages if each.role == "system")
    rest = [each for each in messages if each.role != "system"]
    if not rest:
        change = "A prompt with only a system message is sent as the user's, as many APIs require."
        step.note("changed", change if prompt else f"{step.node.title!r} has an empty prompt.")
        return {"prompt": "", "input": prompt}
    examples = []
    while len(rest) > 2 and [(each.role, each.is_fixed) for each in rest[:2]] == [
        ("user", True),
        ("assistant", True),
    ]:
        examples.append({"input": rest.pop(0).text, "output": rest.pop(0).text})
    has_replies = any(each.role != "user" for each in rest)
    if len(rest) > 1 or has_replies:
        step.note("changed", f"The last messages of {step.node.title!r} are sent as one.")
    texts = [f"{_speaker(each)}: {each.text}" if has_replies else each.text for each in rest]
    return {"prompt": prompt, **without_empty({"examples": examples}), "input": "\n\n".join(texts)}


def _speaker(message: Message) -> str:
    return "User" if message.role == "user" else "Assistant"


def shown(step: Step, files: list[Value]) -> JsonObject:
    """The keys `history` and `files`, from a node's memory and vision."""
    keys: JsonObject = {}
    memory, vision = step.data.child("memory"), step.data.child("vision")
    if memory.members and step.draft.is_chat:
        window = memory.child("window")
        size = window.number("size") if window.get("enabled", False) else None
        keys["history"] = {"turns": max(int(size), 1) if size else TURNS_WITHOUT_A_WINDOW}
    if vision.get("enabled", False):
        selector = vision.child("configs").raw("variable_selector") or ["sys", "files"]
        files = [*files, step.value(selector)]
    step.data.skip("memory", "vision")
    written = [each.placeholder([]) for each in files if each.type in (*FILE_TYPES, "any")]
    if written := list(dict.fromkeys(written)):
        keys["files"] = written if len(written) > 1 else written[0]
    return keys


def context_of(step: Step, selector: Any) -> Piece:
    """What stands for `{{#context#}}`: a text, or the items of a list on lines of their own."""
    if not isinstance(selector, list) or len(selector) < 2:
        return ""
    if (str(selector[0]), "passages") in step.draft.values:
        selector = [selector[0], "passages"]
    value = step.value(selector)
    if value.type == "array[object]":
        value = replace(value, path=f"{value.path}[*].content", type="array[string]")
    if value.type == "array[string]":
        return replace(value, type="string", filters=r" | join('\n')")
    return value if value.type in ("string", "any") else ""


def _messages(step: Step, files: list[Value]) -> list[Message]:
    if isinstance(step.data.raw("prompt_template"), dict):
        written = [step.data.child("prompt_template")]
        step.note("changed", "The prompt of a completion model is sent as a chat message.")
    else:
        written = step.data.children("prompt_template")
    settings = step.data.child("context")
    is_read = settings.get("enabled", False) and any(
        "{{#context#}}" in each.text("text") for each in written
    )
    context = context_of(step, settings.raw("variable_selector")) if is_read else ""
    messages = []
    for each in written:
        role = each.text("role") or "user"
        if each.text("edition_type") == "jinja2":
            messages.append(Message(role, _from_jinja(step, each.text("jinja2_text"))))
        else:
            text = each.text("text").replace("{{#histories#}}", "")
            messages.append(_message(step, role, split(step, text, context), files))
    step.data.skip("prompt_template", "prompt_config", "context")
    return messages


def _message(step: Step, role: str, pieces: list[Piece], files: list[Value]) -> Message:
    values = [piece for piece in pieces if isinstance(piece, Value)]
    files += [value for value in values if value.type in FILE_TYPES]
    return Message(role, write(step, pieces), not values)


def _from_jinja(step: Step, source: str) -> str:
    variables = variables_of(step, step.data.child("prompt_config").children("jinja2_variables"))
    text = simple_jinja(step, source, variables)
    if text is None:
        return Value(step.add(jinja_entry(step, source, variables), "prompt")).placeholder()
    return text


def _output_schema(step: Step) -> JsonObject:
    is_on = any(step.data.raw(f"structured_output_{word}") for word in ("enabled", "switch_on"))
    schema: JsonObject = step.data.child("structured_output").get("schema", {})
    step.data.skip("structured_output", "structured_output_enabled", "structured_output_switch_on")
    if not (is_on and schema):
        return {}
    change = "A structured reply that misses its schema is asked for again, twice at most, and its "
    step.note("changed", change + "`text` is the JSON written anew.")
    if problems := lower_schema(schema).problems:
        advice = f"The output schema of {step.node.title!r} was left out. {problems[0].message}"
        step.note("todo", advice)
        return {"type": "object"}
    return step.literal(schema)


def _give_members(step: Step, output: str, node: str, schema: JsonObject) -> None:
    """Gives the object, and its members with the types that the schema declares."""
    whole = Value(node)
    step.give(output, node, "object")
    for name, member in Fields(schema).get("properties", JsonObject()).items():
        declared = member.get("type") if isinstance(member, dict) else None
        if declared in ("string", "number", "integer", "boolean") and "." not in name:
            dify_type = "number" if declared == "integer" else declared
            optional = name not in schema.get("required", [])
            step.give(f"{output}.{name}", whole.member(name).path, dify_type, optional=optional)
