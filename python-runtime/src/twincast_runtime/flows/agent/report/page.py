"""The report stage: from the rows to a page, and to a notice in place of the model's answer."""

from __future__ import annotations

from typing import NamedTuple, cast

from ....core.compute import compute
from ....core.endings import Answer, Ending, Stop
from ....core.frame import Call, Frame
from ....core.output import accept_value, screened_text
from ....core.tools.batch import run_batch
from ....protocol.result import Artifact
from ....spec import Phrases, Renderer, ReportFlow
from ....values.json import Json, digest_written
from ....values.large_json import writing
from ....values.template import as_text, render
from ....values.work import Work, collecting
from ..dialogue import Dialogue
from .reading import found_at, has
from .rows import Table, take_table
from .title import write_title

# A renderer is told whether a call gave rows, and knows no other statuses.
_STATUSES = {"unknown": "error"}


class _Texts(NamedTuple):
    """A report's title, the request, the question that it became, and what the model said."""

    title: str
    request: str
    question: str
    said: str


async def make_report(
    frame: Frame, flow: ReportFlow, dialogue: Dialogue, request: str, answer: Answer
) -> Ending:
    frame.enter("report")
    table = await compute(frame, take_table(frame, flow))
    if isinstance(table, Stop):
        return table
    phrases = await compute(frame, _phrases(flow, request))
    if isinstance(phrases, Stop):
        return phrases
    if not table.rows:
        return await compute(frame, accept_value(frame, phrases["empty"]))
    written = await write_title(frame, flow, request, dialogue, table)
    if isinstance(written, Stop):
        return written
    title = written or phrases["title"]
    facts: dict[str, Json] = {"title": title, "count": len(table.rows)}
    notice = await compute(frame, accept_value(frame, render(phrases["notice"], facts)))
    if isinstance(notice, Stop):
        return notice
    # After a tool with `ends_run`, the answer is that tool's value and not the model's.
    last = dialogue.messages[-1]
    said = as_text(answer.value) if last["role"] == "assistant" and not last["calls"] else ""
    texts = _Texts(title, request, dialogue.question, said)
    payload = await compute(frame, _payload(frame, flow, phrases, texts, table))
    page = (
        payload
        if isinstance(payload, Stop)
        else await _render_page(frame, flow["renderer"], payload)
    )
    if isinstance(page, Stop):
        return page
    media_type = flow["renderer"]["media_type"]
    frame.artifacts.append(Artifact(media_type=media_type, title=title, content=page))
    return notice


def _phrases(flow: ReportFlow, request: str) -> Work[Phrases]:
    """Those of the request's language. The last language takes any request."""
    fitting = yield from collecting(has(each["language"], request) for each in flow["phrases"])
    return flow["phrases"][fitting.index(True)]


def _payload(
    frame: Frame, flow: ReportFlow, phrases: Phrases, texts: _Texts, table: Table
) -> Work[str]:
    question = yield from _quoted(frame, flow, texts.question)
    report = _provenance(frame, flow, phrases, question, table)
    if "columns" in flow:
        report["columns"] = cast("Json", flow["columns"])
    report["title"] = texts.title
    report["question"] = yield from _quoted(frame, flow, texts.request)
    is_markup = yield from has(flow["markup"], texts.said)
    report["answer"] = "" if is_markup else (yield from _quoted(frame, flow, texts.said))
    content = yield from writing([report, table.rows])
    report["id"] = digest_written(content).removeprefix("sha256:")[:12]
    return (yield from writing({"report": report, "rows": table.rows}))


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
            "question": question,
            "tool": table.tool,
            "columns": table.columns,
            "rowCount": len(table.rows),
        },
        "evidence": evidence,
        "limitation": phrases["partial"] if len(evidence) > 1 else phrases["limitation"],
    }


def _quoted(frame: Frame, flow: ReportFlow, text: str) -> Work[str]:
    screened = (yield from screened_text(frame, text)) or ""
    return frame.wording.shortened(screened, flow["text_characters"])


async def _render_page(frame: Frame, renderer: Renderer, payload: str) -> str | Stop:
    name = renderer["tool"]
    outcomes = await run_batch(frame, [Call(frame.tools[name], {renderer["argument"]: payload})])
    if isinstance(outcomes, Stop):
        return outcomes
    [outcome] = outcomes
    if outcome.status != "ok":
        stop = frame.stop("tool_error", "renderer_failed", tool=name, cause=outcome.message)
        return stop._replace(uncut=outcome.uncut)
    for place in renderer["places"]:
        page = await compute(frame, found_at(outcome.value, place))
        if isinstance(page, Stop | str) and page:
            return page
    return frame.stop("tool_error", "no_page", tool=name)
