"""Code and template nodes. Those that need more than an interpreter become host functions."""

from __future__ import annotations

from twincast_runtime.spec import Language

from ....phrases import named
from ...base.conversion import JsonObject, without_empty
from ...base.fields import Fields
from ...base.secrets import hide
from ..block import Block
from ..host import argument_for, call_entry, declare_function, lend, schemas_of
from ..jinja import Untranslatable, python_source
from ..names import ascii_slug
from ..sandbox import why_it_cannot_run
from ..snippets import CHECK_OUTPUTS
from ..step import Step
from ..texts import simple_jinja
from ..values import FILE_TYPES, Value, joined, type_named

_SANDBOX = (
    "Code runs in twincast's interpreter, whose clock stands still in UTC. Its result is "
    "checked against the declared outputs only in a node that handles errors."
)


def convert_code(step: Step) -> None:
    language: Language = (
        "javascript" if step.data.text("code_language") == "javascript" else "python"
    )
    source = step.data.text("code").replace("\r\n", "\n")
    variables = variables_of(step, step.data.children("variables"))
    declared = step.data.child("outputs")
    outputs = {name: type_named(declared.child(name).text("type")) for name in declared.members}
    step.data.skip("outputs", "dependencies")
    reason = why_it_cannot_run(language, source, list(variables))
    if reason := reason or _secret_in(step, source, variables):
        ending = "js" if language == "javascript" else "py"
        entry = _saved_for_the_host(step, source, ending, reason, variables, outputs)
    else:
        step.note("changed", _SANDBOX)
        arguments = {name: value.placeholder() for name, value in variables.items()}
        entry = without_empty({"with": arguments, language: source})
    node = step.call(_checked(step, entry, outputs) if step.data.text("error_strategy") else entry)
    for name, dify_type in outputs.items():
        step.give(name, joined(node, name), dify_type, nullable=True)


def convert_template(step: Step) -> None:
    source = step.data.text("template")
    variables = variables_of(step, step.data.children("variables"))
    text = None if step.data.raw("error_strategy") else simple_jinja(step, source, variables)
    if text is None:
        node = step.call(
            jinja_entry(step, source, variables), lambda given: given.get("output", "")
        )
    else:
        node = step.add({"value": text})
    step.give("output", node, "string")


def variables_of(step: Step, declared: list[Fields]) -> dict[str, Value]:
    for each in declared:
        each.skip("value_type", "id")
    variables = {
        each.text("variable"): step.value(each.raw("value_selector"), may_be_secret=True)
        for each in declared
        if each.text("variable")
    }
    if any(value.type in FILE_TYPES for value in variables.values()):
        advice = "Code and templates get a file as {name, media_type, size, data}. Change any use "
        step.note("todo", advice + "of `filename`, `mime_type`, `extension` or `url`.")
    return variables


def jinja_entry(step: Step, source: str, variables: dict[str, Value]) -> JsonObject:
    """A node that gives the text of a template with more in it than substitutions."""
    reason = _secret_in(step, source, variables)
    if not reason:
        try:
            python = python_source(source, list(variables))
        except Untranslatable as error:
            reason = f"has no translation into Python: {str(error).rstrip('.')}"
        else:
            step.note("changed", "A Jinja template with logic in it is now Python code.")
            arguments = {name: value.placeholder() for name, value in variables.items()}
            return without_empty({"with": arguments, "python": python})
    return _saved_for_the_host(step, source, "jinja", reason, variables, {})


def _checked(step: Step, entry: JsonObject, outputs: dict[str, str]) -> JsonObject:
    """A block that fails, as the node does in Dify, if the code returns other outputs."""
    block = Block(step.draft, is_nested=True)
    result = Value(block.add(f"{step.node.title} run", entry)).placeholder()
    tool = step.draft.shared_tool(("check_outputs",), "check_outputs", CHECK_OUTPUTS)
    check = {"tool": tool, "with": {"result": result, "types": outputs}}
    return {
        "graph": block.section(Value(block.add(f"{step.node.title} check", check)).placeholder())
    }


def _secret_in(step: Step, source: str, variables: dict[str, Value]) -> str:
    if any(value.secret for value in variables.values()):
        return "reads a secret"
    return "holds a key" if hide(source, step.draft.keys) != source else ""


def _saved_for_the_host(
    step: Step,
    source: str,
    ending: str,
    reason: str,
    variables: dict[str, Value],
    outputs: dict[str, str],
) -> JsonObject:
    arguments = {name: argument_for(each) for name, each in variables.items() if not each.secret}
    schemas = schemas_of(arguments)
    name = ascii_slug(step.node.title, step.node.kind)
    name = declare_function(step, (step.node.id, source), name, step.node.title, schemas)
    file = f"host/{name}.{ending}"
    step.draft.conversion.texts[file] = step.draft.without_keys(source, file)
    explanation = f"The original, in {file}, {reason}."
    if secrets := [name for name, value in variables.items() if value.secret]:
        explanation += f" The function is not given the secret {named(secrets, ' or ')}."
    lend(step, name, explanation if outputs else f"{explanation} It returns the text.", outputs)
    return call_entry(name, arguments)
