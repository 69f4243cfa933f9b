"""The agent node: a model node with tools, or a host function where a plugin has its own way."""

from __future__ import annotations

from ...base.conversion import JsonObject, without_empty
from ...base.fields import Fields
from ..host import declare_function, lend
from ..names import ascii_slug
from ..step import Step
from ..texts import convert_text, write
from ..values import schema_of, type_named
from .llm import Message, ask, context_of, dialogue, shown
from .plugins import call_plugin

_USUAL = {"model", "tools", "instruction", "query", "maximum_iterations", "context", "files"}
_ITERATIONS = 5
_LOOP = (
    "An agent calls tools by its model's own function calling, never by ReAct. One that uses up "
    "`limits.iterations` fails."
)


def convert_agent(step: Step) -> None:
    data = step.data
    parameters = data.child("agent_parameters")
    provider, strategy = data.text("agent_strategy_provider_name"), data.text("agent_strategy_name")
    data.skip("agent_strategy_label", "plugin_unique_identifier", "meta", "tool_node_version")
    given = {name for name in parameters.members if parameters.child(name).raw("value")}
    if not {"model", "query"} <= given <= _USUAL or not (
        provider.startswith("langgenius/") or "instruction" in given
    ):
        _as_host_function(step, parameters, provider, strategy)
        return
    system = convert_text(step, parameters.child("instruction").text("value"))
    if context := write(step, [context_of(step, parameters.child("context").raw("value"))]):
        system += f"\n\n{context}"
    query = convert_text(step, parameters.child("query").text("value"))
    files = [step.value(parameters.child("files").raw("value"))] if "files" in given else []
    iterations = parameters.child("maximum_iterations").text("value")
    entry = {
        **dialogue(step, [Message("system", system), Message("user", query)]),
        **shown(step, files),
        **offered(step, parameters.child("tools").children("value"), iterations),
    }
    node = ask(
        step, parameters.child("model").child("value"), entry, lambda each: each.get("text", "")
    )
    data.skip("agent_parameters", "output_schema")
    step.give("text", node, "string")


def offered(step: Step, tools: list[Fields], iterations: str) -> JsonObject:
    """The keys `tools` and `limits` of a model that may call plugins."""
    names = [_declare(step, tool) for tool in tools if tool.get("enabled", True)]
    if not names:
        return {}
    step.note("changed", _LOOP)
    # Dify asks once more, without tools, after the last iteration.
    count = (int(iterations) if iterations.isdecimal() else _ITERATIONS) + 1
    return {"tools": list(dict.fromkeys(names)), "limits": {"iterations": count}}


def _declare(step: Step, tool: Fields) -> str:
    provider, name = tool.text("provider_name"), tool.text("tool_name")
    given = tool.get("parameters", JsonObject()) | tool.get("tool_parameters", JsonObject())
    fixed = [
        key for key, value in (given | tool.get("settings", JsonObject())).items() if _is_set(value)
    ]
    schemas = {
        each.text("name"): _parameter(step, each)
        for each in tool.children("schemas")
        if each.text("form") == "llm" and each.text("name") not in fixed
    }
    # A simple app exports the names of a tool's parameters, and no more.
    schemas = schemas or {
        key: {"type": "string", "optional": True} for key in given if key not in fixed
    }
    description = tool.child("extra").text("description") or tool.text("tool_description")
    description = description or tool.text("tool_label") or name
    function = declare_function(
        step, ("agent", provider, name), ascii_slug(name), description, schemas
    )
    reason = f"It stands for the tool {name} of {provider}, and a model reads its result."
    if fixed:
        reason += f" It must supply what was set in Dify and not copied: {', '.join(fixed)}."
    lend(step, function, reason, {})
    return function


def _is_set(value: object) -> bool:
    while isinstance(value, dict) and "value" in value:
        value = value["value"]
    return value not in (None, "", {})


def _parameter(step: Step, parameter: Fields) -> JsonObject:
    kind = type_named(parameter.text("type"))
    options = [each.raw("value") for each in parameter.children("options")]
    described = {
        **(schema_of("array[file]" if kind == "files" else kind) or {"type": "string"}),
        "enum": list(map(str, options)) if kind == "string" else None,
        "description": parameter.text("llm_description"),
        "optional": None if parameter.raw("required") else True,
    }
    return step.literal(without_empty(described))


def _as_host_function(step: Step, parameters: Fields, provider: str, strategy: str) -> None:
    given = {
        name: each for name, each in parameters.members.items() if name not in ("model", "tools")
    }
    model = parameters.child("model").child("value").text("model")
    tools = [each.text("tool_name") for each in parameters.child("tools").children("value")]
    given |= without_empty({"model": model, "tools": tools})
    reason = f"It stands for the agent strategy {strategy} of {provider}."
    if any("mcp" in name for name in given):
        reason += " Or make the node a model node, and give it the server's tools as `mcp` tools."
    step.data.skip("agent_parameters")
    call_plugin(step, (provider, strategy), step.node.title, given, reason)
