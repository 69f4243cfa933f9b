"""The `rag` kind of tool."""

from __future__ import annotations

from ...protocol.effects import fault
from ...spec import IndexSearch, RagCall, ServiceSearch
from ...values.corpus import search_corpus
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
    corpus = frame.run.snapshot.corpus(call["corpus"])
    if corpus is None:
        return failure(frame, fault("index_unreadable"))
    hits = await compute(frame, search_corpus(corpus, query, call["top_k"]))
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
    return _as_hits(frame, found.value[: call["top_k"]])


def _as_hits(frame: Frame, found: list[Json]) -> Outcome:
    hits: list[Json] = []
    for number, hit in enumerate(found, start=1):
        text, source, score = (value_at(hit, name) for name in ("text", "source", "score"))
        if not isinstance(text, str):
            return failure(frame, fault("bad_hit", number=number, member="text"))
        if not isinstance(source, str) and not _is_number(source):
            return failure(frame, fault("bad_hit", number=number, member="source"))
        if score is not None and not _is_number(score):
            return failure(frame, fault("bad_hit", number=number, member="score"))
        hits.append({"text": text, "source": as_text(source), "score": score})
    return Outcome("ok", hits)


def _is_number(value: Json) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
