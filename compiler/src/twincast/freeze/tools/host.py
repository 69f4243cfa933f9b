"""The `host` kind of tool: a function that the application lends."""

from __future__ import annotations

from typing import Literal

from twincast_runtime.spec import HostCall

from ...source.document import KeyPath
from ...source.section import Seconds
from ...source.tools import DeclaredToolEntry
from ..base.context import Context
from ..base.frozen_text import freeze_text
from ..base.toolbox import FrozenTool
from .arguments import freeze_arguments
from .kind import ToolKind


class HostToolEntry(DeclaredToolEntry):
    """A tool that is a function of the application. It writes, unless it is `read_only`."""

    host: Literal[True]
    timeout: Seconds = 30
    """The seconds that one call may take."""


def _freeze(context: Context, entry: HostToolEntry, name: str, at: KeyPath) -> list[FrozenTool]:
    description = freeze_text(context, entry.description, (*at, "description"))
    schema = freeze_arguments(context, entry, at)
    first, first_schema = context.shared.functions.setdefault(name, (context.document.path, schema))
    if _without_prose(schema) != _without_prose(first_schema):
        cause = f"{first} has a host function `{name}` too, with other arguments."
        fix = "The application lends one function for each name, so rename one of the two."
        context.report(at, "duplicate-tool", cause, fix)
    call = HostCall(function=name, timeout=entry.timeout)
    read_only = bool(entry.read_only)
    return [FrozenTool(name, description, schema, read_only, entry.ends_run, "host", call)]


def _without_prose(schema: object) -> object:
    if not isinstance(schema, dict):
        return schema
    kept = (key for key in schema if key != "description" or not isinstance(schema[key], str))
    return {key: _without_prose(schema[key]) for key in kept}


KIND = ToolKind(HostToolEntry, _freeze)
