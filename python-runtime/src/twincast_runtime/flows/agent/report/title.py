"""Asks for a report's title. The model sees no earlier turn, so none can shape it."""

from __future__ import annotations

from ....core.compute import compute
from ....core.endings import Stop
from ....core.frame import Frame
from ....core.model import ask_model
from ....core.output import screened_text
from ....protocol.providers.messages import from_user
from ....spec import ReportFlow
from ....values.json import Json, canonical
from ....values.regex import replace
from ....values.template import as_text, render
from ....values.text import length, lower, trim
from ....values.work import Work, collecting
from ..dialogue import Dialogue
from .people import Naming, names_another, settle_naming
from .reading import has
from .rows import Table

_NOT_FATAL = ("model_error", "budget_exceeded")


async def write_title(
    frame: Frame, flow: ReportFlow, request: str, dialogue: Dialogue, table: Table
) -> str | Stop:
    """The title, or empty text if there is no usable one. The report is made either way."""
    titling, question = flow["titling"], dialogue.question
    caller = as_text(frame.run.facts["caller"])
    people, naming = titling.get("people"), None
    # With no caller, the rows cannot have been narrowed to the caller's own.
    if people and caller != frame.wording.say("anonymous"):
        naming = await compute(frame, settle_naming(people, caller, request, question, table.rows))
    if isinstance(naming, Stop):
        return naming
    first_rows = canonical(table.rows[: titling["rows"]])
    scope: dict[str, Json] = {
        "caller": caller,
        "question": naming.question if naming else question,
        "count": len(table.rows),
        "rows": frame.wording.shortened(first_rows, flow["text_characters"]),
    }
    message = from_user(render(titling["question"], scope))
    use = dialogue.use("title", flow["model"])
    reply = await ask_model(frame, use, titling["system"], [message], [])
    if isinstance(reply, Stop):
        return "" if reply.reason in _NOT_FATAL else reply
    return await compute(frame, _usable(frame, flow, reply["text"], [request, question], naming))


def _usable(
    frame: Frame, flow: ReportFlow, written: str, asked: list[str], naming: Naming | None
) -> Work[str]:
    """A title that only repeats what was asked is of no use."""
    title, *echoes = yield from collecting(_tidied(flow, text) for text in (written, *asked))
    if lower(title) in map(lower, echoes) or (yield from has(flow["titling"]["refused"], title)):
        return ""
    people, caller = flow["titling"].get("people"), as_text(frame.run.facts["caller"])
    if people and naming and (yield from names_another(people, caller, naming, title)):
        return ""
    return (yield from screened_text(frame, title)) or ""


def _tidied(flow: ReportFlow, text: str) -> Work[str]:
    if length(trim(text)) > flow["titling"]["characters"] or (yield from has(flow["markup"], text)):
        return ""
    for pattern in flow["titling"]["noise"]:
        text = replace(pattern, "i", trim(text), lambda _: "")
    return trim(text)
