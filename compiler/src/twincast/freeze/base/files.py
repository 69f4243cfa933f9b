"""Files as values: their schema, and the places in a workflow that must name some."""

from __future__ import annotations

from typing import Any

from twincast_runtime.spec import Template

from ...source.document import KeyPath
from ...source.mistakes import spell
from .context import Context
from .scopes import properties_of
from .templates import TemplateSite, freeze_json


def freeze_file_value(context: Context, written: str | list[str], site: TemplateSite) -> Template:
    """A placeholder that gives files, or a list of such placeholders."""
    template = freeze_json(context, written, site)
    for item in template["items"] if template["kind"] == "array" else [template]:
        if item["kind"] != "path" or not _may_be_files(site.scope.schema_at(item["steps"])):
            _report_no_file(context, site.at)
    return template


def _may_be_files(schema: Any) -> bool:
    if not isinstance(schema, dict) or schema.get("type") in (None, "array"):
        return True
    return schema["type"] == "object" and (
        "id" in properties_of(schema) or not properties_of(schema)
    )


def _report_no_file(context: Context, at: KeyPath) -> None:
    cause = f"{spell(at)} must name files of the run, and no file is read from a path."
    fix = 'Write "{{ run.files[0] }}", or name a value or an argument that is a `file`.'
    context.report(at, "wrong-type", cause, fix)
