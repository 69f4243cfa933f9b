"""Freezes a whole workflow file. A new section is a module beside this one and a line here."""

from __future__ import annotations

import unicodedata
from dataclasses import replace
from typing import Any

from twincast_runtime.spec import Spec, Workflow
from twincast_runtime.version import VERSION

from ..diagnostics import Diagnostic, WorkflowError, in_file_order
from ..source.document import Document
from ..source.shape_faults import spell, unknown_key
from ..source.workflow import WorkflowFile
from .context import Context
from .credentials import find_credential, hide_credentials, report_credential
from .criteria import Judged
from .frozen_text import freeze_schema, freeze_text
from .judge import freeze_judge
from .limits import BOUNDS, freeze_limits
from .output import freeze_repair, value_kind, with_output_instruction
from .package import freeze_package
from .prompt import freeze_prompt
from .providers import read_model
from .providers.provider import Purpose
from .templates import sentence
from .tools import freeze_tools
from .variables import freeze_variables
from .wording import WORDING

FORMAT = 1


def freeze_spec(document: Document) -> tuple[Spec, list[Diagnostic]]:
    """The snapshot and any warnings. Raises WorkflowError with every fault in the file."""
    context = Context(document, list(document.faults))
    _check_top_level(context)
    name, version = context.section("name"), context.section("version")
    description = freeze_text(context, context.section("description") or "", ("description",))
    package = freeze_package(context, name, version)
    workflow = _freeze_workflow(context, name)
    variables = freeze_variables(context)

    diagnostics = in_file_order(map(_without_credentials, context.diagnostics))
    if workflow is None or context.failed:
        raise WorkflowError(diagnostics)
    spec: Spec = {
        "format": FORMAT,
        "engine": {"minimum": VERSION},
        "version": version,
        "description": description,
        "package": package,
        "variables": variables,
        **workflow,
        "reads_clock": context.reads_clock,
        "bounds": BOUNDS,
        "wording": {key: sentence(wording) for key, wording in WORDING.items()},
    }
    return spec, diagnostics


def _check_top_level(context: Context) -> None:
    if context.read(dict[str, Any], ()) is None:
        raise WorkflowError(context.diagnostics)
    known = list(WorkflowFile.model_fields)
    for key in context.keys(()):
        if key not in known:
            context.report(*unknown_key((key,), known))
    context.section("twincast")
    _check_every_text(context)


def _check_every_text(context: Context) -> None:
    """Looks at the whole file, so that no section can forget to."""
    for at, text in context.document.root.texts():
        if find_credential(text) is not None:
            report_credential(context, at)
        if not unicodedata.is_normalized("NFC", text):
            cause = f"{spell(at)} has decomposed letters, which do not equal the usual ones."
            fix = "Type the text again, or save the file in Unicode form NFC."
            context.report(at, "decomposed-text", cause, fix, "warning")


def _freeze_workflow(context: Context, name: str) -> Workflow | None:
    input_schema = _schema_section(context, "input_schema")
    output_schema = _schema_section(context, "output_schema")
    model = None if context.section("model") is None else read_model(context, ("model",))
    prompt = freeze_prompt(context, input_schema)
    toolbox = freeze_tools(context)
    judge = freeze_judge(context, model, Judged(toolbox, value_kind(output_schema)))
    limits = freeze_limits(context)
    if model is None:
        return None
    return {
        "name": name,
        "input_schema": input_schema,
        "input_kind": value_kind(input_schema),
        "output_schema": output_schema,
        "output_kind": value_kind(output_schema),
        "tools": toolbox.declared_for(model.provider),
        "limits": limits,
        "agent": {
            "model": model.freeze(context, Purpose("model")),
            "prompt": with_output_instruction(prompt, output_schema),
            "repair": freeze_repair(context, model, output_schema),
            "judge": judge,
        },
    }


def _schema_section(context: Context, key: str) -> Any:
    return freeze_schema(context, context.section(key) or {}, (key,))


def _without_credentials(diagnostic: Diagnostic) -> Diagnostic:
    """Some messages quote a name or a pattern, and a key may have been pasted in its place."""
    cause, fix = hide_credentials(diagnostic.cause), hide_credentials(diagnostic.fix)
    return replace(diagnostic, cause=cause, fix=fix)
