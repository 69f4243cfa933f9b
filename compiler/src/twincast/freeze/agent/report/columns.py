"""`report.columns`: which fields the rows keep, and what the page is told of each."""

from __future__ import annotations

from twincast_runtime.spec import ReportColumn
from twincast_runtime.values.keys import camel_case

from ....source.document import KeyPath
from ....source.mistakes import spell
from ....source.report import ColumnSection
from ...base.context import Context
from ...base.frozen_text import freeze_text

_NO_NUMBERS = ("text", "code", "date")


def freeze_columns(context: Context, entries: list[str | ColumnSection]) -> list[ReportColumn]:
    columns: list[ReportColumn] = []
    for index, entry in enumerate(entries):
        at = ("report", "columns", index)
        column = _column(context, entry, at)
        same = [each for each in columns if each["field"] == column["field"]]
        # A bare name twice is harmless, and released workflows may have it.
        if any(len(each) > 1 or len(column) > 1 for each in same):
            cause = f"{spell(at)} names the field `{column['field']}` a second time."
            context.report(at, "conflicting-keys", cause, "Describe each field in one entry.")
        columns.append(column)
    return columns


def _column(context: Context, entry: str | ColumnSection, at: KeyPath) -> ReportColumn:
    if isinstance(entry, str):
        return {"field": camel_case(freeze_text(context, entry, at))}
    column: ReportColumn = {"field": camel_case(freeze_text(context, entry.field, (*at, "field")))}
    if entry.label is not None:
        column["label"] = freeze_text(context, entry.label, (*at, "label"))
    if entry.kind is not None:
        column["kind"] = entry.kind
    if entry.total is not None:
        column["total"] = entry.total
    if entry.kind in _NO_NUMBERS and entry.total not in (None, "none"):
        cause = f"A column of the kind `{entry.kind}` has no {entry.total}."
        fix = "Remove `total`, or make the kind `quantity`, `money`, `percentage` or `ratio`."
        context.report((*at, "total"), "conflicting-keys", cause, fix)
    return column
