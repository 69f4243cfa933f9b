"""The `tools` section. A new kind of tool is a module here and a line in `TOOL_KINDS`."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from ...source.document import KeyPath
from ...source.tools import ToolEntry
from ..base.context import Context
from ..base.toolbox import FrozenTool, Toolbox
from . import code, host, http, mcp, openapi, rag, render, workflow
from .kind import ToolKind
from .names import MODEL_NAMES

# By the key that marks an entry as being of the kind.
TOOL_KINDS: dict[str, ToolKind[Any]] = {
    "http": http.KIND,
    "rag": rag.KIND,
    "mcp": mcp.KIND,
    "openapi": openapi.KIND,
    "workflow": workflow.KIND,
    "render": render.KIND,
    "code": code.KIND,
    "host": host.KIND,
}

_EXPANDING_KINDS = ("mcp", "openapi")
_TOOL_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")


def freeze_tools(context: Context) -> Toolbox:
    toolbox = Toolbox()
    for name in context.section("tools") or {}:
        at = ("tools", name)
        key = context.kind_of(at, TOOL_KINDS)
        entry = context.read(TOOL_KINDS[key].entry, at) if key else None
        tools = TOOL_KINDS[key].freeze(context, entry, name, at) if key and entry else []
        if key in _EXPANDING_KINDS:
            toolbox.groups[name] = [tool.name for tool in tools]
        if not tools:
            toolbox.rejected.append(name)
            toolbox.incomplete |= key in _EXPANDING_KINDS
        for tool in tools:
            rename = "Give the entry a `prefix`." if key in _EXPANDING_KINDS else "Rename the tool."
            _check_name(context, tool.name, toolbox, at, rename)
            toolbox.tools[tool.name] = _with_file_flags(context, tool, entry) if entry else tool
    return toolbox


def _with_file_flags(context: Context, tool: FrozenTool, entry: ToolEntry) -> FrozenTool:
    """A model that reads no images refuses a request with one, so none is shown by surprise.

    Code and host functions return a file only on purpose.
    """
    is_expected = context.shared.takes_files or bool(tool.traits.code or tool.traits.host)
    is_shown = is_expected if entry.files is None else entry.files
    return replace(tool, artifact=entry.artifact, shows_files=is_shown and not entry.artifact)


def _check_name(context: Context, name: str, toolbox: Toolbox, at: KeyPath, rename: str) -> None:
    if not _TOOL_NAME.fullmatch(name):
        cause = f"Providers do not accept `{name}` as a tool's name."
        fix = "Use up to 64 ASCII letters, digits, `_` and `-`, starting with a letter."
        context.report(at, "invalid-name", cause, fix)
    elif name in MODEL_NAMES:
        cause = f"`{name}` already names a model's address in TWINCAST_REROUTE."
        context.report(at, "invalid-name", cause, rename)
    elif name in toolbox.tools:
        context.report(at, "duplicate-tool", f"Two tools are named `{name}`.", rename)
