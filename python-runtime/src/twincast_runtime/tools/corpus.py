"""Searches an embedded index. Weights are integers, so the order of adding them cannot matter."""

from __future__ import annotations

import heapq

from ..spec import Corpus
from ..values.json import Json
from ..values.tokens import Tokenizer, stem


def search_corpus(corpus: Corpus, query: str, top_k: int) -> list[Json]:
    """The best passages. Of two that score alike, the earlier one comes first."""
    totals = _totals(corpus, query)
    best = heapq.nsmallest(top_k, totals, key=lambda passage: (-totals[passage], passage))
    hits: list[Json] = []
    for passage in best:
        source, text = corpus["passages"][passage]
        hits.append({"text": text, "source": source, "score": totals[passage] / corpus["scale"]})
    return hits


def _totals(corpus: Corpus, query: str) -> dict[int, int]:
    tokens = set(Tokenizer(corpus["alphabet"]).tokens(query))
    totals: dict[int, int] = {}
    for term in {stem(token, corpus["endings"]) for token in tokens}:
        numbers = corpus["postings"].get(term, "").split()
        passage = 0
        for at in range(0, len(numbers), 2):
            passage += int(numbers[at])
            totals[passage] = totals.get(passage, 0) + int(numbers[at + 1])
    return totals
