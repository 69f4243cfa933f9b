"""The values that flow through a canvas, and how they enter a template or a tool."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from twincast_runtime.values.json import JsonError, parse

from ...json_texts import map_texts
from ..base.conversion import Conversion, JsonObject
from ..base.fields import Fields
from .texts import frozen_text
from .tools import ImportedTool

_PORT = re.compile(r"\{\{([^{}]+)\}\}")
_AROUND_PORTS = re.compile(r"(\{\{[^{}]+\}\})")


class Flow(NamedTuple):
    """A value that passes between canvas nodes, as the path that names it in the graph.

    `type` is `text`, `list`, `json` or `item`. A flow on a branch is not certain to exist.
    """

    path: str
    type: str
    is_certain: bool = True

    @property
    def placeholder(self) -> str:
        return f"{{{{ {self.path} }}}}"

    @property
    def as_text(self) -> str:
        return (
            self.placeholder if self.type in ("text", "item") else f"{{{{ {self.path} | json }}}}"
        )

    @property
    def ordering(self) -> JsonObject:
        """Keeps a node on its branch even if it does not use the value."""
        return {} if self.is_certain else {"after": self.path}


INPUT = Flow("input", "text")


def fill_template(
    conversion: Conversion, settings: Fields, given: Flow, ports: dict[str, Flow]
) -> tuple[Any, Flow]:
    """Converts a template node to a value, and describes that value as a flow.

    A template that spells a list or an object becomes one, so no input can break its syntax.
    """
    template, at = settings.get("template", ""), settings.at("template")
    flows = {"input": given, **ports}

    def fill(value: str) -> str:
        if (alone := _PORT.fullmatch(value)) and alone[1] in flows:
            return flows[alone[1]].as_text
        return "".join(
            flows[piece[2:-2]].placeholder
            if _PORT.fullmatch(piece) and piece[2:-2] in flows
            else frozen_text(conversion, piece, at)
            for piece in _AROUND_PORTS.split(value)
        )

    try:
        structure = parse(template)
    except JsonError:
        structure = None
    if not isinstance(structure, list | dict):
        return fill(template), given._replace(type="text")
    return map_texts(structure, fill), given._replace(
        type="list" if isinstance(structure, list) else "json"
    )


def arguments_for(conversion: Conversion, tool: ImportedTool, given: Flow, at: str) -> JsonObject:
    """The `with` of a node that calls `tool`.

    Text goes to `input` and `query`, or else to the one argument. An object goes as it is.
    """
    declared = list(tool.arguments.get("properties", {}))
    required = tool.arguments.get("required") or declared
    names = [name for name in ("input", "query") if name in declared]
    if not declared:
        return {}
    if tool.kind not in ("http", "mcp_session") or (names and given.type != "json"):
        return {"with": dict.fromkeys(names, given.as_text)}
    if given.type == "json" or len(required) > 1:
        if given.type not in ("json", "item"):
            conversion.note("todo", at, f"Give `{tool.name}` its arguments under `with`.")
        return {"with": given.placeholder}
    change = f"`{tool.name}` gets the node's input as `{required[0]}`, not as `input` and `query`."
    conversion.note("changed", at, change)
    return {"with": {required[0]: given.placeholder}}
