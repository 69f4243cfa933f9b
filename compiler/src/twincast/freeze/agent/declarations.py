"""Fits an agent's tools to its model and fallbacks, and warns of what cannot be fitted."""

from __future__ import annotations

from dataclasses import replace

from ...phrases import first_few
from ..base.context import Context
from ..base.toolbox import FrozenTool, Toolbox
from ..providers import ModelSource
from ..providers.schemas import adapted

_MOST_NAMED = 3


def fit_tools(context: Context, model: ModelSource, toolbox: Toolbox, has_finder: bool) -> None:
    for tool in toolbox.offered():
        aliases = model.provider.aliases(tool.input_schema)
        real_keys = {alias: key for key, alias in aliases.items()}
        toolbox.tools[tool.name] = replace(tool, aliases=real_keys)
    for source in (model, *model.fallbacks):
        if not has_finder:
            _check_count(context, source, len(toolbox.offered()))
        _check_types(context, source, toolbox.offered())


def most_tools(model: ModelSource) -> int | None:
    """How many tools a request may offer to the model and to each of its fallbacks."""
    limits = (source.provider.dialect.most_tools for source in (model, *model.fallbacks))
    return min(filter(None, limits), default=None)


def _check_count(context: Context, model: ModelSource, count: int) -> None:
    dialect = model.provider.dialect
    if dialect.most_tools is None or count <= dialect.most_tools:
        return
    limit = f"{dialect.server} refuses a request with more than {dialect.most_tools}"
    cause = f"The model is offered {count} tools, and {limit}."
    fix = "Offer fewer, or set `disclosure: search`."
    context.report(model.at, "too-many-tools", cause, fix, "warning")


def _check_types(context: Context, model: ModelSource, tools: list[FrozenTool]) -> None:
    dialect = model.provider.dialect
    places = [
        f"`{path}` of {tool.name}"
        for tool in (tools if dialect.openapi_subset else ())
        for path in adapted(tool.input_schema, dialect).untyped
    ]
    if not places:
        return
    cause = (
        f"{dialect.server} needs a type for every value, to a fixed depth, so it is told of fewer "
        f"values than are valid at {first_few(places, _MOST_NAMED)}."
    )
    fix = "Give each a `type`, and a list its `items`, or use another model if it needs the rest."
    context.report(model.at, "narrowed-schema", cause, fix, "warning")
