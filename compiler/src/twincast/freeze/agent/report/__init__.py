"""The `report` section."""

from __future__ import annotations

from typing import Any

from twincast_runtime.spec import ReportFlow, RowRules, ToolTraits, models_of

from ....source.report import ReportSection
from ...base.context import Context
from ...base.frozen_text import freeze_text
from ...base.toolbox import Toolbox
from ...providers import ModelSource
from ...providers.provider import Purpose
from ..output import value_kind
from .columns import freeze_columns
from .language import FAILURE, MARKUP, PHRASES, REWRITING, titling
from .renderer import choose_renderer
from .shapes import MARKUP_CELL, MARKUP_KEY, ROW_PLACES

_TEXT_CHARACTERS = 4_000


def freeze_report(
    context: Context, model: ModelSource | None, toolbox: Toolbox, output_schema: Any
) -> ReportFlow | None:
    """Freezes the `report` section, and withholds the renderers from the model.

    Call it before anything that shows tools to a model.
    """
    if not context.has(("report",)):
        _refuse_idle_renderers(context, toolbox)
        return None
    section: ReportSection | None = context.section("report")
    if section is None:
        return None
    if value_kind(output_schema) != "text":
        cause = "A report's final output is a notice, which is text, and `output_schema` is not."
        context.report(("report",), "conflicting-keys", cause, "Remove one of the two.")
    renderer = choose_renderer(context, section.renderer, toolbox)
    columns = freeze_columns(context, section.columns or [])
    rows = _row_rules(context, [column["field"] for column in columns], toolbox)
    category = freeze_text(context, section.category, ("report", "category")).strip()
    if model is None or renderer is None:
        return None
    context.reads_clock = True
    flow: ReportFlow = {
        "model": model.freeze(context, Purpose("model", "text", {"type": "string"})),
        "category": category,
        "markup": MARKUP,
        "text_characters": _TEXT_CHARACTERS,
        "rewriting": REWRITING,
        "rows": rows,
        "titling": titling(category),
        "renderer": renderer,
        "phrases": PHRASES,
    }
    # A user's own renderer may refuse a field that it does not know, so this is opt-in for it.
    is_described = any(len(column) > 1 for column in columns)
    if is_described or (columns and _has_default_template(context, renderer["tool"])):
        flow["columns"] = columns
    return flow


def _has_default_template(context: Context, tool: str) -> bool:
    at = ("tools", tool, "render")
    return context.has(at) and not context.has((*at, "template"))


def _refuse_idle_renderers(context: Context, toolbox: Toolbox) -> None:
    for tool in toolbox.tools.values():
        if tool.traits.gives == "page":
            cause = "Without `report`, only the model could call this tool, with rows of its own."
            fix = "Add `report: {}` at the top of the workflow."
            context.report(("tools", tool.name), "missing-key", cause, fix)


def _row_rules(context: Context, columns: list[str], toolbox: Toolbox) -> RowRules:
    sources = [
        tool.name
        for tool in toolbox.offered()
        if tool.traits.gives == "data" and not _involves_a_model(context, tool.traits)
    ]
    if not sources and not toolbox.rejected:
        cause = "No tool could give a report its rows."
        fix = "Add an `http`, `mcp` or `openapi` tool, or a graph that calls no agent."
        context.report(("report",), "no-data-tool", cause, fix)
    return {
        "sources": sources,
        "places": ROW_PLACES,
        "columns": columns or None,
        "markup_key": MARKUP_KEY,
        "markup_cell": MARKUP_CELL,
        "failure": FAILURE,
    }


def _involves_a_model(context: Context, traits: ToolTraits) -> bool:
    """Whether a tool is a workflow that calls a model, at any depth.

    Rows that a model has written out are no longer the rows that were authorised.
    """
    return any(map(models_of, context.shared.workflows_below([traits])))
