"""The nodes that call nothing: `route`, `value` and `first`."""

from __future__ import annotations

import re
from typing import Any

from ...source import graph as source
from ...source.templates import NAME
from ..base.context import Context
from ..base.templates import TemplateSite, freeze_json
from ..schema.conditions import ALWAYS, freeze_condition
from .outline import GraphOutline

OTHERWISE = "otherwise"


def freeze_route_node(
    context: Context, entry: source.RouteNodeEntry, site: TemplateSite, _: GraphOutline
) -> dict[str, Any]:
    ports = []
    for name, condition in entry.route.items():
        port = site.member("route").member(name)
        if name == OTHERWISE:
            cause = f"Every route has the port `{OTHERWISE}`, taken when no condition holds."
            context.report(port.at, "invalid-name", cause, "Remove it, or rename it.")
        elif not re.fullmatch(NAME, name):
            fix = "Use letters, digits, `-` and `_`."
            context.report(port.at, "invalid-name", f"`after` cannot name a port `{name}`.", fix)
        else:
            ports.append((name, freeze_condition(context, condition, port)))
    return {"kind": "route", "ports": [*ports, (OTHERWISE, ALWAYS)]}


def freeze_value_node(
    context: Context, entry: source.ValueNodeEntry, site: TemplateSite, _: GraphOutline
) -> dict[str, Any]:
    if entry.each is None:
        value = freeze_json(context, entry.value, site.member("value"))
    else:
        value = freeze_json(context, {"each": entry.each, "value": entry.value}, site)
    return {"kind": "value", "value": value}


def freeze_first_node(
    context: Context, entry: source.FirstNodeEntry, site: TemplateSite, graph: GraphOutline
) -> dict[str, Any]:
    choices = [
        name
        for index, name in enumerate(entry.first)
        if graph.has_node(context, name, (*site.at, "first", index))
    ]
    return {"kind": "first", "choices": choices}
