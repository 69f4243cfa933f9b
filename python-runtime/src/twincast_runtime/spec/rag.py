"""Searches, in an embedded index or in a service."""

from __future__ import annotations

from typing import Literal, NotRequired, TypeAlias, TypedDict

from .requests import HttpCall


class Alphabet(TypedDict):
    """All that a tokenizer knows of Unicode. A range is its first and last code point.

    Runs of `normalized` are brought to NFKC, and each of `capitals` becomes the letter at its
    place in `small`. Then a run of `letters` is a token, and so is each pair in a run of `paired`.
    """

    normalized: list[tuple[int, int]]
    capitals: str
    small: str
    letters: list[tuple[int, int]]
    paired: list[tuple[int, int]]


class Ending(TypedDict):
    """A stemming rule: `replacement` for `suffix`, if at least `stem` code points precede it."""

    suffix: str
    replacement: str
    stem: int


class ShortWords(TypedDict):
    """The words of one character that an index has as terms, beside the pairs that hold them.

    Each of `characters` is one. So is the first syllable of a Korean word whose rest is among
    `particles`. A particle's number has a bit for each of the 28 ways in which a syllable can end,
    which is set if the particle may follow.
    """

    characters: list[tuple[int, int]]
    particles: dict[str, int]


class IndexRules(TypedDict):
    """The small part of a `Corpus`, which every search needs."""

    alphabet: Alphabet
    endings: list[Ending]
    short_words: NotRequired[ShortWords]
    scale: int


class Corpus(IndexRules):
    """The index of an embedded `rag` tool. A passage is its source and its text.

    A term is a token after the first of `endings` that fits. Its postings are integers between
    spaces, in twos: a passage's distance from the last one (or from 0), and the term's weight in
    it. A score is a sum of weights, divided by `scale`.
    """

    passages: list[tuple[str, str]]
    postings: dict[str, str]


class IndexSearch(TypedDict):
    """A search of an embedded index. `corpus` is a key of the snapshot's `corpora`."""

    kind: Literal["index"]
    corpus: str
    top_k: int


class ServiceSearch(TypedDict):
    """A search by a service: `search` is sent at the tool's own step, and its value is the hits.

    Before it, `embed` is sent at `<step>/1.embed.1`. Its value joins the scope as `vector`.
    `ids` are the members of a hit that stand in for its `source`. With them, a hit that has no
    `text` is passed over.
    """

    kind: Literal["service"]
    embed: HttpCall | None
    search: HttpCall
    top_k: int
    ids: NotRequired[list[str]]


RagCall: TypeAlias = IndexSearch | ServiceSearch
