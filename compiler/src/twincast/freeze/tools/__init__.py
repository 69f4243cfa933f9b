"""The `tools` section. A new kind of tool is a module here and a line in `TOOL_KINDS`."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any, cast

from twincast_runtime.spec import Tool

from ...diagnostics import suggest
from ...source.document import KeyPath
from ..context import Context
from ..providers.provider import Provider
from ..templates import ordered_json
from . import http, mcp, openapi, rag, render, workflow
from .kind import FrozenTool, ToolKind

# By the key that marks an entry as being of the kind.
TOOL_KINDS: dict[str, ToolKind[Any]] = {
    "http": http.KIND,
    "rag": rag.KIND,
    "mcp": mcp.KIND,
    "openapi": openapi.KIND,
    "workflow": workflow.KIND,
    "render": render.KIND,
}

_EXPANDING_KINDS = ("mcp", "openapi")
_TOOL_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")


@dataclass
class Toolbox:
    """`faulty` names the entries that could not be frozen, which others may still refer to.

    No model is offered a tool in `withheld`.
    """

    tools: dict[str, FrozenTool] = field(default_factory=dict)
    faulty: list[str] = field(default_factory=list)
    incomplete: bool = False
    withheld: set[str] = field(default_factory=set)

    def offered(self) -> list[FrozenTool]:
        return [tool for tool in self.tools.values() if tool.name not in self.withheld]

    def check_reference(self, context: Context, name: str, at: KeyPath) -> None:
        # An entry that failed may have stood for several tools, whose names are not known.
        if name not in self.tools and name not in self.faulty and not self.incomplete:
            fix = suggest(name, self.tools, otherwise="Declare it under `tools`.")
            context.report(at, "unknown-tool", f"There is no tool `{name}`.", fix)

    def declared_for(self, provider: Provider[Any] | None) -> list[Tool]:
        declared = []
        for tool in self.tools.values():
            shown = provider and provider.declare(tool.name, tool.description, tool.input_schema)
            declaration = ordered_json(shown) if shown and tool.name not in self.withheld else ""
            declared.append(cast(Tool, {**vars(tool), "declaration": declaration}))
        return declared


def freeze_tools(context: Context) -> Toolbox:
    toolbox = Toolbox()
    for name in context.section("tools") or {}:
        at = ("tools", name)
        key = context.kind_of(at, TOOL_KINDS)
        entry = context.read(TOOL_KINDS[key].entry, at) if key else None
        tools = TOOL_KINDS[key].freeze(context, entry, name, at) if key and entry else []
        if not tools:
            toolbox.faulty.append(name)
            toolbox.incomplete |= key in _EXPANDING_KINDS
        for tool in tools:
            rename = "Give the entry a `prefix`." if key in _EXPANDING_KINDS else "Rename the tool."
            _check_name(context, tool.name, toolbox, at, rename)
            toolbox.tools[tool.name] = tool
    return toolbox


def _check_name(context: Context, name: str, toolbox: Toolbox, at: KeyPath, rename: str) -> None:
    if not _TOOL_NAME.fullmatch(name):
        cause = f"Providers do not accept `{name}` as a tool's name."
        fix = "Use up to 64 ASCII letters, digits, `_` and `-`, starting with a letter."
        context.report(at, "invalid-name", cause, fix)
    elif name in ("model", "judge"):
        cause = f"`{name}` already names a model's address in TWINCAST_REROUTE."
        context.report(at, "invalid-name", cause, rename)
    elif name in toolbox.tools:
        context.report(at, "duplicate-tool", f"Two tools are named `{name}`.", rename)
