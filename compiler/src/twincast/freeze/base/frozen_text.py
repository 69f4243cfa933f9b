"""Text that is frozen as written, and so may not depend on a variable."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...diagnostics import KEEP, Finding
from ...source.document import KeyPath
from ...source.mistakes import spell
from ...source.surprises.place import COMPARED, keyword_of
from ...source.templates import VARIABLE_NAME
from .context import Context
from .lookalikes import Names, find_lookalikes, find_unfilled

_VARIABLE_OR_ESCAPE = re.compile(r"\$\$\{|\\\{\{|\$\{(" + VARIABLE_NAME + r")\}")
# These fill in their own placeholders, and warn of the rest.
_CONDITIONS = {"route", "until", "when"}


def report_variable(context: Context, name: str, at: KeyPath) -> None:
    cause = f"{spell(at)} is frozen in the snapshot, so it cannot use ${{{name}}}."
    fix = f"Write the value itself, or $${{{name}}} for the literal text."
    context.report(at, "variable-in-frozen", cause, fix)


def freeze_text(context: Context, source: str, at: KeyPath) -> str:
    """A description, rubric or the like, with its escapes undone. A `${VAR}` in it is a mistake."""

    def unescape(match: re.Match[str]) -> str:
        if match[1]:
            report_variable(context, match[1], at)
        return match[0][1:]

    context.doubt_text(at, source, _lookalikes(context, source, at))
    return _VARIABLE_OR_ESCAPE.sub(unescape, source)


def _lookalikes(context: Context, source: str, at: KeyPath) -> Iterator[Finding]:
    """A description may well speak of `{id}` or `$TOKEN`. A variable's default may not."""
    if at[0] == "env" and at[-1] == "default":
        names = Names(variables=context.variable_names, takes_variables=True)
        fix = f"Write the value itself, or leave the default out. {KEEP}"
        yield from (found._replace(fix=fix) for found in find_lookalikes(source, names))
    elif keyword_of(at) not in COMPARED and _CONDITIONS.isdisjoint(at):
        yield from find_lookalikes(source, Names())
        if "{{" in source:
            yield from find_unfilled(source, _value_names(context, at))


def _value_names(context: Context, at: KeyPath) -> list[str]:
    """What a placeholder could have meant: an argument, a node, an input's member or a variable."""
    holders = [(*at[:2], "args"), ("graph", "nodes"), ("input_schema", "properties")]
    return [*context.variable_names, *(name for each in holders for name in context.keys(each))]
