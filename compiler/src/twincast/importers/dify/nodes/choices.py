"""The classifier and the parameter extractor: model nodes whose answers have a schema."""

from __future__ import annotations

from twincast_runtime.host import UsageError

from ....freeze.tools.names import distinct_name
from ...base.conversion import JsonObject, without_empty
from ...base.fields import Fields
from ..names import slug
from ..snippets import python_entry
from ..step import Step
from ..texts import convert_text, write
from ..values import Value, empty_of, joined, schema_of, type_named
from .llm import ask, shown

_CLASSIFY = "Decide which one of these classes fits the user's message best. Give its number."
_EXTRACT = (
    "Extract the parameters that the schema describes from the user's message. "
    "Give null for one that the message does not state."
)
_OWN_PROMPT = (
    "A {} asks the model in twincast's words, and again if the answer has the wrong form. "
    "After three such answers it fails."
)


def convert_classifier(step: Step) -> None:
    classes = step.data.children("classes")
    if not classes:
        raise UsageError(f"{step.node.title!r} has no classes. Add some in Dify, and export again.")
    names = [convert_text(step, each.text("name")) for each in classes]
    listed = "\n".join(f"{number}. {name}" for number, name in enumerate(names, 1))
    choice = {"type": "integer", "minimum": 1, "maximum": len(classes)}
    schema = {"type": "object", "properties": {"class": choice}, "required": ["class"]}
    node = _ask(step, "classifier", f"{_CLASSIFY}\n\n{listed}", "query_variable_selector", schema)
    step.data.skip("instructions", "topics")
    outputs = {
        "class_name": names,
        "class_id": [step.literal(each.text("id")) for each in classes],
        "class_label": [
            step.literal(each.text("label")) or f"CLASS {number}"
            for number, each in enumerate(classes, 1)
        ],
    }
    for output, texts in outputs.items():
        if step.draft.is_used(step.node.id, output):
            arguments = {"number": Value(f"{node}.class").placeholder(), "texts": texts}
            entry = python_entry(arguments, ["return texts[number - 1]"])
            step.give(output, step.add(entry, output), "string")
    ports: dict[str, JsonObject] = {}
    for number, each in enumerate(classes, 1):
        words = "" if "{{#" in each.text("name") else slug(step.literal(each.text("name"))[:20])
        port = distinct_name(words or f"class_{number}", [*ports, "otherwise"])
        ports[port] = {"at": f"{node}.class", "const": number}
    route = step.add({"route": ports}, "class")
    for each, port in zip(classes, ports, strict=True):
        step.exits[each.text("id")] = [f"{route}.{port}"]


def convert_extractor(step: Step) -> None:
    parameters = {each.text("name"): each for each in step.data.children("parameters")}
    properties = {name: _property(step, each) for name, each in parameters.items()}
    node = _ask(
        step, "parameter extractor", _EXTRACT, "query", {"type": "object", "properties": properties}
    )
    step.data.skip("reasoning_mode", "variables")
    for name, each in parameters.items():
        dify_type = type_named(each.text("type"))
        step.give(name, joined(node, name), dify_type, optional=True, fallback=empty_of(dify_type))
    if any(step.draft.is_used(step.node.id, each) for each in ("__is_success", "__reason")):
        lines = [
            f"missing = [name for name in {list(parameters)!r} if found.get(name) is None]",
            'reason = "Not found: " + ", ".join(missing) if missing else None',
            'return {"is_success": int(not missing), "reason": reason}',
        ]
        status = step.add(python_entry({"found": Value(node).placeholder()}, lines), "status")
        step.give("__is_success", f"{status}.is_success", "number")
        step.give("__reason", f"{status}.reason", "string", nullable=True)


def _ask(step: Step, noun: str, task: str, query_key: str, schema: JsonObject) -> str:
    step.note("changed", _OWN_PROMPT.format(noun))
    instruction = convert_text(step, step.data.text("instruction")).strip()
    entry = {
        "prompt": f"{task}\n\n{instruction}" if instruction else task,
        "input": write(step, [step.value(step.data.raw(query_key))]),
        **shown(step, []),
        "output_schema": schema,
    }
    return ask(step, step.data.child("model"), entry)


def _property(step: Step, parameter: Fields) -> JsonObject:
    """Each may be null, so that the model need not invent one."""
    schema = schema_of(type_named(parameter.text("type")))
    options: list[object] = parameter.get("options", [])
    parameter.skip("required")
    described = {
        **schema,
        "type": [schema["type"], "null"] if schema else None,
        "enum": [*map(str, options), None] if options and schema == {"type": "string"} else None,
        "description": parameter.text("description"),
    }
    return step.literal(without_empty(described))
