"""The keys `each`, `repeat` and `on_error`, which every node that calls or has a block takes."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from twincast_runtime.spec import EachLoop, Loop, RepeatLoop, Template

from ...source.graph import LoopingEntry
from ..base.context import Context
from ..base.filters import spell_types
from ..base.templates import TemplateSite, freeze_json, freeze_list_path, types_at
from ..schema.conditions import freeze_condition


class Passes(NamedTuple):
    """How a node repeats and recovers. The scope of `site` is that of one pass."""

    loop: Loop | None
    on_error: Template | None
    site: TemplateSite


def freeze_passes(context: Context, entry: LoopingEntry, site: TemplateSite) -> Passes:
    loop, site = _loop(context, entry, site)
    # `on_error: null` is a value to go on with, so the key decides and not its value.
    recovers = "on_error" in context.keys(site.at)
    on_error = freeze_json(context, entry.on_error, site.member("on_error")) if recovers else None
    return Passes(loop, on_error, site)


def _loop(
    context: Context, entry: LoopingEntry, site: TemplateSite
) -> tuple[Loop | None, TemplateSite]:
    if entry.each is not None and entry.repeat is not None:
        cause = "A node has either `each` or `repeat`."
        fix = "Move the inner one to a node of a block."
        context.report((*site.at, "repeat"), "conflicting-keys", cause, fix)
    if entry.each is not None:
        over = freeze_list_path(context, entry.each, site.member("each"))
        if "array" not in (types := types_at(over, site.scope)):
            cause = f"`each` takes a list, so it always fails on the type {spell_types(types)}."
            fix = "Declare a list in the schema, or make one with `| parse` or with code."
            context.report((*site.at, "each"), "wrong-type", cause, fix, "warning")
        each = EachLoop(kind="each", over=over, concurrency=entry.concurrency)
        return each, replace(site, scope=site.scope.for_items(over["steps"]))
    if "concurrency" in entry.model_fields_set:
        cause = "Without `each`, there is nothing to run side by side."
        fix = "Remove it. For independent nodes, set `concurrency` beside their `nodes`."
        context.report((*site.at, "concurrency"), "conflicting-keys", cause, fix)
    if entry.repeat is None:
        return None, site
    site = replace(site, scope=site.scope.adding(last={}, index={"type": "integer"}))
    until_site = TemplateSite((*site.at, "repeat", "until"), site.scope)
    until = freeze_condition(context, entry.repeat.until, until_site)
    return RepeatLoop(kind="repeat", until=until, max=entry.repeat.max), site
