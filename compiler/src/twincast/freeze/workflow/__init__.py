"""Freezes one workflow file. A new section is a module and a line here or in `agent`."""

from __future__ import annotations

import unicodedata
from typing import Any

from twincast_runtime.spec import TextTemplate, Workflow

from ...source.graph import ModelNodeEntry
from ...source.mistakes import spell, unknown_key
from ...source.workflow import WorkflowFile
from ..agent import freeze_agent
from ..agent.output import value_kind
from ..agent.prices import check_prices
from ..agent.prompt import freeze_prompt
from ..base.context import Context
from ..base.credentials import find_credential, report_credential
from ..base.frozen_text import freeze_text
from ..base.scopes import RUN_SCHEMA, Scope
from ..base.templates import TemplateSite
from ..base.toolbox import Toolbox
from ..graph import default_output_schema, freeze_graph
from ..graph.schedule import plan_chains
from ..providers import read_model
from ..schema.written import freeze_schema
from ..tools import freeze_tools
from .files import freeze_file_rule
from .guards import freeze_guards
from .limits import freeze_limits
from .model_nodes import lower_model_node
from .streaming import mark_streams

_AGENT_KEYS = ("prompt", "judge", "disclosure", "context", "report")


def freeze_workflow(context: Context) -> tuple[Workflow | None, str]:
    """The workflow, or None after a mistake that leaves too little of it, and its description."""
    if not _check_top_level(context):
        return None, ""
    context.name = context.section("name") or ""
    description = freeze_text(context, context.section("description") or "", ("description",))
    is_graph = context.has(("graph",))
    input_schema = _schema_section(context, "input_schema")
    output_schema = _schema_section(context, "output_schema")
    if context.callers:
        freeze_file_rule(context)
    toolbox = freeze_tools(context)
    model = agent = graph = None
    if is_graph:
        _refuse_agent_keys(context)
        graph = freeze_graph(context, toolbox, input_schema, lower_model_node)
        _check_default_model(context, toolbox)
        if not context.has(("output_schema",)):
            output_schema = default_output_schema(context)
    else:
        model = read_model(context, ("model",)) if context.require("model") else None
        _refuse_state(context)
        agent = freeze_agent(context, model, toolbox, _prompt(context, input_schema), output_schema)
    workflow: Workflow = {
        "name": context.name,
        "input_schema": input_schema,
        "input_kind": value_kind(input_schema),
        "output_schema": output_schema,
        "output_kind": value_kind(output_schema),
        "tools": toolbox.declared_with(model.provider.declare if model else None),
        "guards": freeze_guards(context, toolbox),
        "limits": freeze_limits(context, is_graph),
        "agent": agent,
        "graph": graph,
    }
    check_prices(context, workflow)
    _check_every_text(context)
    if not context.failed:
        plan_chains(workflow, context.shared.workflows)
        mark_streams(workflow, context.shared.workflows)
    return (workflow if agent or graph else None), description


def _check_top_level(context: Context) -> bool:
    if context.read(dict[str, Any], ()) is None:
        return False
    known = list(WorkflowFile.model_fields)
    for key in context.keys(()):
        if key not in known:
            context.report(*unknown_key((key,), known))
    context.section("twincast")
    return True


def _check_every_text(context: Context) -> None:
    """Looks for credentials and decomposed letters in the whole file, so no section can forget.

    It comes last, when it is known which texts are code. Those have a check of their own.
    """
    for at, text in context.document.root.texts():
        if find_credential(text) is not None:
            report_credential(context, at)
        if not unicodedata.is_normalized("NFC", text):
            cause = f"{spell(at)} has decomposed letters, which do not equal the usual ones."
            fix = "Type the text again, or save the file in Unicode form NFC."
            context.report(at, "decomposed-text", cause, fix, "warning")


def _refuse_agent_keys(context: Context) -> None:
    for key in _AGENT_KEYS:
        if context.has((key,)):
            cause = f"`{key}` belongs to an agent, and this workflow has a `graph`."
            fix = "Move it into a sub-workflow, and call that from a node."
            fix = "Move it into a model node." if key in ModelNodeEntry.model_fields else fix
            context.report((key,), "conflicting-keys", cause, fix)


def _refuse_state(context: Context) -> None:
    if context.has(("state",)):
        cause = "Only the nodes of a `graph` can set `state`, and this workflow has none."
        fix = "Remove it, or make the agent a model node of a graph."
        context.report(("state",), "conflicting-keys", cause, fix)


def _check_default_model(context: Context, toolbox: Toolbox) -> None:
    has_model_node = any(tool.traits.inline for tool in toolbox.tools.values())
    model = read_model(context, ("model",)) if context.has(("model",)) else None
    if model and not has_model_node and not context.failed:
        cause = "No node has a `prompt`, so the model is never called."
        fix = "Remove it, or add a model node."
        context.report(("model",), "unused-model", cause, fix, "warning")


def _prompt(context: Context, input_schema: Any) -> TextTemplate:
    context.require("prompt")
    site = TemplateSite(("prompt",), Scope({"input": input_schema, "run": RUN_SCHEMA}))
    return freeze_prompt(context, context.section("prompt"), site)


def _schema_section(context: Context, key: str) -> Any:
    return freeze_schema(context, context.section(key) or {}, (key,))
