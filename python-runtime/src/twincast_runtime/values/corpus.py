"""Searches an embedded index. Weights are integers, so the order of adding them cannot matter."""

from __future__ import annotations

from ..spec import Corpus
from .json import Json
from .numbers import ascending, total
from .tokens import Tokenizer, stem
from .work import Work


def search_corpus(corpus: Corpus, query: str, top_k: int) -> Work[list[Json]]:
    """The best passages. Of two that score alike, the earlier one comes first."""
    found = yield from _weights_of(corpus, query)
    scored = [(passage, total(weights)) for passage, weights in found.items()]
    in_order = ascending(scored, lambda each: each[0])
    hits: list[Json] = []
    for passage, score in ascending(in_order, lambda each: -each[1])[:top_k]:
        source, text = corpus["passages"][passage]
        hits.append({"text": text, "source": source, "score": score / corpus["scale"]})
    return hits


def _weights_of(corpus: Corpus, query: str) -> Work[dict[int, list[int]]]:
    """By passage, the weight of each of the query's terms that it has."""
    tokens = set(Tokenizer(corpus["alphabet"]).tokens(query))
    terms = set()
    for token in tokens:
        terms.add(stem(token, corpus["endings"]))
        yield
    weights: dict[int, list[int]] = {}
    for term in terms:
        yield
        numbers = corpus["postings"].get(term, "").split()
        passage = 0
        for at in range(0, len(numbers), 2):
            passage += int(numbers[at])
            weights.setdefault(passage, []).append(int(numbers[at + 1]))
    return weights
