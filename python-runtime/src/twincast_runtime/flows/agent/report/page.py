"""The report stage: from the rows to a page, and to a notice in place of the model's answer."""

from __future__ import annotations

from ....core.endings import Answer, Ending, Stop
from ....core.frame import Call, Frame
from ....core.output import accept_value
from ....core.tools.batch import run_batch
from ....protocol.result import Artifact
from ....spec import Phrases, Renderer, ReportFlow
from ....values.json import Json, canonical, digest
from ....values.template import as_text, render
from ..dialogue import Dialogue
from .reading import apply_output_guards, found_at, has
from .rows import Table, take_table
from .title import write_title

# A renderer is told whether a call gave rows, and knows no other statuses.
_STATUSES = {"unknown": "error"}


async def make_report(
    frame: Frame, flow: ReportFlow, dialogue: Dialogue, request: str, answer: Answer
) -> Ending:
    frame.enter("report")
    phrases = next(each for each in flow["phrases"] if has(each["language"], request))
    table = take_table(frame, flow)
    if isinstance(table, Stop):
        return table
    if not table.rows:
        return accept_value(frame, phrases["empty"])
    written = await write_title(frame, flow, request, dialogue, table)
    if isinstance(written, Stop):
        return written
    title = written or phrases["title"]
    facts: dict[str, Json] = {"title": title, "count": len(table.rows)}
    notice = accept_value(frame, render(phrases["notice"], facts))
    if isinstance(notice, Stop):
        return notice
    # After a tool with `ends_run`, the answer is that tool's value and not the model's.
    last = dialogue.messages[-1]
    said = as_text(answer.value) if last["role"] == "assistant" and not last["calls"] else ""
    report = {
        **_provenance(frame, flow, phrases, dialogue.question, table),
        "title": title,
        "question": _quoted(frame, flow, request),
        "answer": "" if has(flow["markup"], said) else _quoted(frame, flow, said),
    }
    report["id"] = digest([report, table.rows]).removeprefix("sha256:")[:12]
    page = await _render_page(frame, flow["renderer"], {"report": report, "rows": table.rows})
    if isinstance(page, Stop):
        return page
    media_type = flow["renderer"]["media_type"]
    frame.artifacts.append(Artifact(media_type=media_type, title=title, content=page))
    return notice


def _provenance(
    frame: Frame, flow: ReportFlow, phrases: Phrases, question: str, table: Table
) -> dict[str, Json]:
    sources = {frame.qualified(name): name for name in flow["rows"]["sources"]}
    evidence: list[Json] = [
        {"tool": sources[use.name], "status": _STATUSES.get(use.status, use.status)}
        for use in frame.ledger.tools_used
        if use.name in sources and use.status != "invalid"
    ]
    return {
        "category": flow["category"],
        "generatedAt": frame.run.facts["now"],
        "requestedBy": frame.run.facts["caller"],
        "execution": {
            "question": _quoted(frame, flow, question),
            "tool": table.tool,
            "columns": table.columns,
            "rowCount": len(table.rows),
        },
        "evidence": evidence,
        "limitation": phrases["partial"] if len(evidence) > 1 else phrases["limitation"],
    }


def _quoted(frame: Frame, flow: ReportFlow, text: str) -> str:
    return frame.wording.shortened(apply_output_guards(frame, text), flow["text_characters"])


async def _render_page(frame: Frame, renderer: Renderer, payload: Json) -> str | Stop:
    name = renderer["tool"]
    call = Call(frame.tools[name], {renderer["argument"]: canonical(payload)})
    outcomes = await run_batch(frame, [call])
    if isinstance(outcomes, Stop):
        return outcomes
    [outcome] = outcomes
    if outcome.status != "ok":
        return frame.stop("tool_error", "renderer_failed", tool=name, cause=outcome.message)
    for place in renderer["places"]:
        page = found_at(outcome.value, place)
        if isinstance(page, str) and page:
            return page
    return frame.stop("tool_error", "no_page", tool=name)
