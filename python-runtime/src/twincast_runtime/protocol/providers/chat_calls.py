"""Puts the tool calls of a chat completion together, however its server numbers their fragments.

By the format, a call's first fragment has its index, id and name, and the others add arguments
under that index. `shared-fixtures/providers/calls.yaml` has the ways in which servers depart
from that.
"""

from __future__ import annotations

import re
from itertools import groupby

from ...values.fields import count_at, json_in, text_at, value_at
from ...values.json import Json
from ...values.large_json import writing
from ...values.template import ABSENT, as_text
from ...values.text import trim
from ...values.work import Work, collecting
from ..effects import ToolCall
from .arguments import Arguments

# What a model's own template leaves around a name. No tool's name holds these characters.
_AROUND_NAME = re.compile(r"\A(?:functions|default_api)[.:]|<\|[\s\S]*")


class _Draft:
    """What may be a call. `index` is that of its first fragment."""

    def __init__(self, index: int | None) -> None:
        self.index = index
        self.id = ""
        self.name = ""
        self.arguments = Arguments()
        self.extra_content: Json = None

    def add(self, fragment: Json) -> None:
        self.id = self.id or text_at(fragment, "id")
        name = text_at(fragment, "function", "name")
        self.name = name if name.startswith(self.name) else self.name + name
        written = value_at(fragment, "function", "arguments")
        if written is not None and written != "":
            self.arguments.pieces.append(as_text(written))
        if value_at(fragment, "extra_content") is not None:
            self.extra_content = value_at(fragment, "extra_content")

    def call(self) -> Work[ToolCall]:
        name = trim(_AROUND_NAME.sub("", self.name))
        written = yield from self.arguments.text()
        call: ToolCall = {"id": self.id, "name": name, "arguments": written}
        if self.extra_content is not None:
            call["opaque"] = {"extra_content": self.extra_content}
        return call


class Calls:
    """The calls of one reply. In doubt a fragment begins a draft, and the end decides."""

    def __init__(self) -> None:
        self._whole: list[_Draft] = []
        self._drafts: list[_Draft] = []
        self._by_index: dict[int, _Draft] = {}
        self._by_id: dict[str, _Draft] = {}

    def add_whole(self, call: Json) -> None:
        """A call of a reply that is not streamed stands as it is."""
        self._whole.append(_Draft(None))
        self._whole[-1].add(call)

    def add_fragment(self, fragment: Json) -> Work[None]:
        index, given_id = count_at(fragment, "index"), text_at(fragment, "id")
        draft = self._nearest(index, given_id, text_at(fragment, "function", "name"))
        if draft is None or (yield from self._begins_another(draft, fragment)):
            draft = self._open(index)
        draft.add(fragment)
        if index is not None:
            self._by_index[index] = draft
        if given_id:
            self._by_id[given_id] = draft

    def finished(self) -> Work[list[ToolCall]]:
        if self._whole:
            return (yield from collecting(draft.call() for draft in self._whole))
        drafts: list[_Draft] = []
        for _, alike in groupby(self._drafts, lambda draft: (draft.index, draft.name)):
            drafts += yield from _joined(list(alike))
        return (yield from _without_repeats(drafts))

    def _open(self, index: int | None) -> _Draft:
        self._drafts.append(_Draft(index))
        return self._drafts[-1]

    def _nearest(self, index: int | None, given_id: str, name: str) -> _Draft | None:
        """The draft that a fragment may belong to: that of its id or its index, else the last."""
        at_index = None if index is None else self._by_index.get(index)
        if given_id in self._by_id and not (at_index and at_index.id == given_id):
            return self._by_id[given_id]
        if at_index or not self._drafts or (index is not None and (given_id or name)):
            return at_index
        return self._drafts[-1]

    def _begins_another(self, draft: _Draft, fragment: Json) -> Work[bool]:
        index, given_id = count_at(fragment, "index"), text_at(fragment, "id")
        name = text_at(fragment, "function", "name")
        has_new_id = given_id != "" and draft.id not in ("", given_id)
        if not name or not draft.name:
            return has_new_id and (yield from draft.arguments.is_closed())
        if has_new_id or (index is not None and index not in self._by_index):
            return True
        if name == draft.name:
            return (yield from draft.arguments.is_closed())
        return bool(draft.arguments.pieces) or (index is None and not given_id)


def _joined(drafts: list[_Draft]) -> Work[list[_Draft]]:
    """Neighbours with one index and name are one call if their arguments only close together."""
    joined: list[_Draft] = []
    waiting: list[_Draft] = []
    together = Arguments()
    for draft in drafts:
        waiting.append(draft)
        together.pieces += draft.arguments.pieces
        if (yield from together.is_closed()):
            waiting[0].arguments = together
            joined.append(waiting[0])
            waiting, together = [], Arguments()
    return joined + waiting


def _without_repeats(drafts: list[_Draft]) -> Work[list[ToolCall]]:
    """A call is made once, however often it comes under one id or, lacking one, at one index."""
    calls: list[ToolCall] = []
    latest: dict[tuple[object, str], tuple[int | None, ToolCall]] = {}
    seen: dict[tuple[object, str, str], ToolCall] = {}
    for draft in drafts:
        call = yield from draft.call()
        value = yield from json_in(call["arguments"])
        key = (call["id"] or draft.index, call["name"])
        written = call["arguments"]
        if value is not ABSENT and value is not None:
            written = yield from writing(value)
        whole = (*key, written)
        index, earlier = latest.get(key, (None, None))
        # Empty arguments stand for those that come before or after them.
        placeholders = ("", "{}") if index == draft.index else ("",)
        if earlier and earlier["arguments"] in placeholders and call["arguments"]:
            earlier["arguments"] = call["arguments"]
        elif not (earlier and call["arguments"] in placeholders):
            earlier = seen.get(whole)
        seen[whole] = earlier or call
        if earlier and "opaque" in call:
            earlier["opaque"] = call["opaque"]
        if earlier is None and (call["name"] or call["arguments"]):
            calls.append(call)
            latest[key] = draft.index, call
    return calls
