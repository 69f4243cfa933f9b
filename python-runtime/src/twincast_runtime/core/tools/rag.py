"""The `rag` kind of tool."""

from __future__ import annotations

from ...protocol.effects import fault
from ...spec import IndexSearch, RagCall, ServiceSearch
from ...values.corpus import IndexUnreadable, search_corpus
from ...values.fields import text_at, value_at
from ...values.json import Json
from ...values.template import Scope, as_text
from ..compute import compute
from ..endings import Stop
from ..frame import Frame
from .http import call_http
from .outcome import Outcome, failure, stopped


async def call_rag(frame: Frame, step: str, call: RagCall, scope: Scope) -> Outcome:
    if call["kind"] == "index":
        return await _search_index(frame, call, text_at(scope, "$", "query"))
    return await _search_service(frame, step, call, scope)


async def _search_index(frame: Frame, call: IndexSearch, query: str) -> Outcome:
    try:
        index = frame.run.snapshot.index(call["corpus"])
        hits = await compute(frame, search_corpus(index, query, call["top_k"]))
    except IndexUnreadable:
        return failure(frame, fault("index_unreadable"))
    return stopped("error", hits) if isinstance(hits, Stop) else Outcome("ok", hits)


async def _search_service(frame: Frame, step: str, call: ServiceSearch, scope: Scope) -> Outcome:
    if call["embed"] is not None:
        embedded = await call_http(frame, frame.next_step("embed"), call["embed"], scope, False)
        if embedded.status != "ok":
            return embedded
        vector = embedded.value
        if not isinstance(vector, list) or not vector or not all(map(_is_number, vector)):
            return failure(frame, fault("no_embedding"))
        scope = {**scope, "vector": vector}
    found = await call_http(frame, step, call["search"], scope, False)
    if found.status != "ok":
        return found
    if not isinstance(found.value, list):
        return failure(frame, fault("no_hits"))
    return _as_hits(frame, found.value[: call["top_k"]], call.get("ids"))


def _as_hits(frame: Frame, found: list[Json], ids: list[str] | None) -> Outcome:
    """If no hit at all has a text, the tool looks for it in the wrong place, and fails."""
    skips_empty = ids is not None and any(text_at(hit, "text") for hit in found)
    hits: list[Json] = []
    for number, hit in enumerate(found, start=1):
        text, source, score = (value_at(hit, name) for name in ("text", "source", "score"))
        if text is None and skips_empty:
            continue
        names = [source, *(value_at(hit, name) for name in ids or [])]
        source = next(filter(_is_name, names), source)
        if not isinstance(text, str):
            return failure(frame, fault("bad_hit", number=number, member="text"))
        if not isinstance(source, str) and not _is_number(source):
            return failure(frame, fault("bad_hit", number=number, member="source"))
        if score is not None and not _is_number(score):
            return failure(frame, fault("bad_hit", number=number, member="score"))
        hits.append({"text": text, "source": as_text(source), "score": score})
    return Outcome("ok", hits)


def _is_name(value: Json) -> bool:
    return (isinstance(value, str) and value != "") or _is_number(value)


def _is_number(value: Json) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
