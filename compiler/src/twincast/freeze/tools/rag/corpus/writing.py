"""Writes an index into `spec.json` block by block, and notes where each block lies.

So a build never holds an index in any form but its text, and an engine can read a part of it.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import NamedTuple

from twincast_runtime.host.offsets import Block, Blocks, CorpusOffsets, checksum
from twincast_runtime.spec import Corpus, IndexRules
from twincast_runtime.values.json import sorted_keys

from ....base.templates import ordered_json
from .passages import Passage

# Longer blocks make a search read more, and shorter ones make the list of them longer.
BLOCK_CHARACTERS = 32_000
_PUNCTUATION = len('["",""],')


class Indexed(NamedTuple):
    """A `Corpus` whose postings come one by one, in the order of their terms' UTF-16 units."""

    rules: IndexRules
    passages: list[Passage]
    postings: Iterable[tuple[str, str]]


class Written(NamedTuple):
    """Where a corpus lies. `passages` and `postings` are its values, which are canonical JSON."""

    rules: IndexRules
    sources: list[str]
    passages: slice
    postings: slice
    offsets: CorpusOffsets


def as_indexed(corpus: Corpus) -> Indexed:
    postings = corpus["postings"]
    rules: IndexRules = {
        "alphabet": corpus["alphabet"],
        "endings": corpus["endings"],
        "scale": corpus["scale"],
    }
    if "short_words" in corpus:
        rules["short_words"] = corpus["short_words"]
    return Indexed(rules, corpus["passages"], ((t, postings[t]) for t in sorted_keys(postings)))


def write_corpus(file: BytesIO, corpus: Indexed) -> Written:
    file.write(b"{")
    rules = _write_block(file, corpus.rules, is_first=True)

    file.write(b',"passages":')
    start, number = file.tell(), 0
    passages: Blocks[int] = {"firsts": [], "blocks": []}
    file.write(b"[")
    for group in groups(corpus.passages, BLOCK_CHARACTERS):
        passages["blocks"].append(_write_block(file, group, is_first=not passages["blocks"]))
        passages["firsts"].append(number)
        number += len(group)
    file.write(b"]")
    all_passages = slice(start, file.tell())

    file.write(b',"postings":')
    start = file.tell()
    postings: Blocks[str] = {"firsts": [], "blocks": []}
    file.write(b"{")
    for group in groups(corpus.postings, BLOCK_CHARACTERS):
        postings["blocks"].append(_write_block(file, dict(group), is_first=not postings["blocks"]))
        postings["firsts"].append(group[0][0])
    file.write(b"}")
    all_postings = slice(start, file.tell())

    file.write(b"}")
    offsets = CorpusOffsets(passage_count=number, rules=rules, passages=passages, postings=postings)
    sources = list(dict.fromkeys(source for source, _ in corpus.passages))
    return Written(corpus.rules, sources, all_passages, all_postings, offsets)


def digest_passages(passages: list[Passage]) -> str:
    """The same as `digest`, without holding all of their text again."""
    hashed = hashlib.sha256(b"[")
    for number, group in enumerate(groups(passages, BLOCK_CHARACTERS)):
        hashed.update(b"," + _members(group) if number else _members(group))
    hashed.update(b"]")
    return f"sha256:{hashed.hexdigest()}"


def groups(pairs: Iterable[tuple[str, str]], characters: int) -> Iterator[list[tuple[str, str]]]:
    """Passages or postings in groups, each of which ends once it has this many characters."""
    group, size = [], 0
    for pair in pairs:
        group.append(pair)
        size += len(pair[0]) + len(pair[1]) + _PUNCTUATION
        if size >= characters:
            yield group
            group, size = [], 0
    if group:
        yield group


def _write_block(file: BytesIO, value: object, *, is_first: bool) -> Block:
    file.write(b"" if is_first else b",")
    content = _members(value)
    return file.tell(), file.write(content), checksum(content)


def _members(value: object) -> bytes:
    """An array or an object without its brackets."""
    return ordered_json(value).encode()[1:-1]
