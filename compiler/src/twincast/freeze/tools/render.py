"""The `render` kind of tool: a template, cut in two where the payload goes."""

from __future__ import annotations

from html.parser import HTMLParser
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from twincast_runtime.spec import RenderCall
from twincast_runtime.values.json import MAX_SAFE_INTEGER

from ...diagnostics import Diagnostic, position
from ...source.document import KeyPath
from ...source.files import read_text
from ...source.section import PositiveCount, Section
from ...source.tools import ToolEntry
from ..base.context import Context
from ..base.credentials import find_credential
from ..base.frozen_text import freeze_text
from ..base.scopes import closed_object
from ..base.toolbox import FrozenTool
from .kind import ToolKind

_MARKER = "__REPORT_DATA__"
_ARGUMENT = "reportJson"
_ARGUMENTS = closed_object({_ARGUMENT: {"type": "string"}}, [_ARGUMENT])
_DEFAULT_TEMPLATE = Path(__file__).with_name("report.html")
_PLACE_IT = f'Write <script type="application/json" id="data">{_MARKER}</script>, once.'


class RenderLimits(Section):
    """A payload past any of these is refused."""

    bytes: Annotated[int, Field(ge=1, le=16 * 1024 * 1024)] = 2 * 1024 * 1024
    """The payload's size as UTF-8."""
    rows: PositiveCount = 5_000
    characters: PositiveCount = 10_000
    """The length of any one string or key."""


class RenderSection(Section):
    """The page's template, and the limits on what it is given."""

    template: str | None = None
    """An HTML file with one __REPORT_DATA__ in a script. The default has a chart and a table."""
    limits: RenderLimits = RenderLimits()


class RenderToolEntry(ToolEntry):
    """A renderer for `report`. Its one argument is `reportJson`, and its value is `{html}`."""

    render: RenderSection
    description: str = "Renders an earlier, already authorised result as an HTML report."


class _Scripts(HTMLParser):
    """Tells whether the HTML that it was fed ends inside a script element, in `is_open`."""

    is_open = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.is_open = tag == "script"

    def handle_endtag(self, tag: str) -> None:
        self.is_open = False


def _freeze(context: Context, entry: RenderToolEntry, name: str, at: KeyPath) -> list[FrozenTool]:
    template = _read_template(context, entry.render.template, (*at, "render", "template"))
    if template is None:
        return []
    before, _, after = template.partition(_MARKER)
    call: RenderCall = {
        "argument": _ARGUMENT,
        "bytes": entry.render.limits.bytes,
        "schema": _payload_schema(entry.render.limits),
        "before": before,
        "after": after,
    }
    description = freeze_text(context, entry.description, (*at, "description"))
    read_only = entry.read_only is not False
    return [FrozenTool(name, description, _ARGUMENTS, read_only, entry.ends_run, "render", call)]


def _read_template(context: Context, relative: str | None, at: KeyPath) -> str | None:
    if relative is None:
        return read_text(_DEFAULT_TEMPLATE)
    template = context.read_file(relative, at)
    if template is None or (mistake := _mistake_in(template)) is None:
        return template
    offset, code, cause, fix = mistake
    line, column = position(template, offset)
    file = str(context.resolve(relative))
    context.diagnostics.append(Diagnostic(code, file, line, column, cause, fix))
    return None


def _mistake_in(template: str) -> tuple[int, str, str, str] | None:
    if (offset := find_credential(template)) is not None:
        cause = "The template holds a literal credential, which every page would carry."
        return offset, "literal-credential", cause, "Remove it."
    offset = template.rfind(_MARKER)
    if offset < 0:
        return 0, "invalid-template", f"The template has no {_MARKER}.", _PLACE_IT
    if template.count(_MARKER) > 1:
        return offset, "invalid-template", f"The template has {_MARKER} again here.", _PLACE_IT
    scripts = _Scripts()
    scripts.feed(template[:offset])
    if not scripts.is_open or template[:offset].rstrip().endswith(("'", '"', "`")):
        cause = f"{_MARKER} becomes a JSON value, so it must be in a script, and not in quotes."
        return offset, "invalid-template", cause, _PLACE_IT
    return None


def _payload_schema(limits: RenderLimits) -> Any:
    """The schema that enforces `limits` on a payload.

    Integers are bounded too, since a browser would show a larger one with other digits.
    """
    value = {"$ref": "#/$defs/value"}
    record = {"type": "object", **value}
    return {
        "type": "object",
        "properties": {
            "report": record,
            "rows": {"type": "array", "maxItems": limits.rows, "items": record},
        },
        "required": ["report", "rows"],
        "additionalProperties": False,
        "$defs": {
            "value": {
                "maxLength": limits.characters,
                "minimum": -MAX_SAFE_INTEGER,
                "maximum": MAX_SAFE_INTEGER,
                "items": value,
                "propertyNames": {"maxLength": limits.characters},
                "additionalProperties": value,
            }
        },
    }


KIND = ToolKind(RenderToolEntry, _freeze)
