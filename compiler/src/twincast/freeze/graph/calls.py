"""The nodes that call a tool: a declared one, or one that the node's prompt or code becomes."""

from __future__ import annotations

import re
from typing import Any

from twincast_runtime.spec import Template

from ...diagnostics import suggest
from ...source import graph as source
from ...source.templates import NAME
from ..base.context import Context
from ..base.scopes import properties_of
from ..base.templates import TemplateSite, freeze_json
from ..code import LANGUAGES
from ..tools.code import freeze_code_step
from .loops import Passes, freeze_passes
from .outline import GraphOutline, NodeCall

_PLACEHOLDER = re.compile(rf"\{{\{{ *({NAME})(?:[.\[][^{{}}\s]*)? *\}}\}}")


def freeze_tool_node(
    context: Context, entry: source.ToolNodeEntry, site: TemplateSite, graph: GraphOutline
) -> dict[str, Any]:
    graph.toolbox.check_reference(context, entry.tool, (*site.at, "tool"))
    passes = freeze_passes(context, entry, site)
    tool = graph.toolbox.tools.get(entry.tool)
    if tool and tool.traits.handoff and (passes.loop or passes.on_error or graph.depth):
        cause = f"{entry.tool} is a handoff, whose answer ends the run."
        fix = "Call it outside any block, and without `each`, `repeat` and `on_error`."
        context.report((*site.at, "tool"), "conflicting-keys", cause, fix)
    schema = tool.input_schema if tool else {}
    arguments = _arguments(context, entry, passes.site.member("with"), schema)
    return _members(passes, entry.tool, arguments)


def freeze_model_node(
    context: Context, entry: source.ModelNodeEntry, site: TemplateSite, graph: GraphOutline
) -> dict[str, Any]:
    passes, name = freeze_passes(context, entry, site), graph.tool_name(site)
    call = graph.lower_model_node(context, name, entry, passes.site, graph.toolbox)
    return _with_own_tool(passes, name, call, graph)


def freeze_code_node(
    context: Context,
    entry: source.PythonNodeEntry | source.JavaScriptNodeEntry,
    site: TemplateSite,
    graph: GraphOutline,
) -> dict[str, Any]:
    passes, name = freeze_passes(context, entry, site), graph.tool_name(site)
    language = next(key for key, code in LANGUAGES.items() if isinstance(entry, code))
    tool = freeze_code_step(context, name, entry, (*site.at, language), entry.arguments)
    arguments = freeze_json(context, entry.arguments, passes.site.member("with"))
    if tool and tool.traits.code:
        _warn_of_placeholders(context, tool.traits.code["source"], passes.site.member(language))
    return _with_own_tool(passes, name, NodeCall(tool, arguments), graph)


def typed_as_declared(context: Context, value: Any, site: TemplateSite, schema: Any) -> Any:
    """Where the schema wants text, `1.10` is the text that was typed."""
    node = context.document.node(site.at)
    is_text = isinstance(schema, dict) and schema.get("type") == "string"
    return node.typed if node and is_text and isinstance(value, int | float) else value


def _warn_of_placeholders(context: Context, code: str, site: TemplateSite) -> None:
    for found in _PLACEHOLDER.finditer(code):
        if found[1] in site.scope.roots:
            cause = f"Code is no template, so `{found[0]}` stays as it is written."
            fix = "Pass the value under `with`, and take it as an argument of `main`."
            context.report(site.at, "literal-placeholder", cause, fix, "warning")


def _with_own_tool(
    passes: Passes, name: str, call: NodeCall, graph: GraphOutline
) -> dict[str, Any]:
    if call.tool:
        graph.node_tools[name] = call.tool
    else:
        graph.toolbox.rejected.append(name)
    return _members(passes, name, call.arguments)


def _members(passes: Passes, tool: str, arguments: Template) -> dict[str, Any]:
    loop = passes.loop or {"kind": "tool"}
    return {**loop, "tool": tool, "arguments": arguments, "on_error": passes.on_error}


def _arguments(
    context: Context, entry: source.ToolNodeEntry, site: TemplateSite, schema: Any
) -> Template:
    if isinstance(entry.arguments, str):
        whole = freeze_json(context, entry.arguments, site)
        if whole["kind"] != "path":
            fix = 'Name each argument, as in `with: {id: "{{ input.id }}"}`.'
            context.report(site.at, "invalid-value", "A tool's arguments are an object.", fix)
        return whole
    properties = properties_of(schema)
    closed = schema.get("additionalProperties") is False and "patternProperties" not in schema
    given = dict(entry.arguments)
    for name, value in given.items():
        declared = properties.get(name)
        if declared is None and closed:
            cause = f"The tool {entry.tool} has no argument `{name}`."
            context.report((*site.at, name), "unknown-argument", cause, suggest(name, properties))
        given[name] = typed_as_declared(context, value, site.member(name), declared)
    for name in schema.get("required", []):
        if name not in given:
            cause = f"The tool {entry.tool} needs the argument `{name}`."
            context.report(site.at, "missing-argument", cause, "Add it under `with`.")
    return freeze_json(context, given, site)
