"""Searches an embedded index. Weights are integers, so the order of adding them cannot matter."""

from __future__ import annotations

import json
from typing import Protocol

from ..spec import Corpus, IndexRules
from .json import Json
from .numbers import ascending
from .tokens import ShortWordFinder, Tokenizer, stem
from .work import Work


class IndexUnreadable(Exception):
    """The file that an index lies in is damaged, or has been replaced."""


class Index(Protocol):
    """What a search asks of a corpus. Either method may raise `IndexUnreadable`."""

    rules: IndexRules
    passage_count: int

    def postings(self, term: str) -> str:
        """Empty if no passage has the term."""

    def passage(self, number: int) -> tuple[str, str]: ...


class WholeIndex:
    """A corpus that is in memory."""

    def __init__(self, corpus: Corpus) -> None:
        self.rules: IndexRules = corpus
        self.passage_count = len(corpus["passages"])
        self._corpus = corpus

    def postings(self, term: str) -> str:
        return self._corpus["postings"].get(term, "")

    def passage(self, number: int) -> tuple[str, str]:
        return self._corpus["passages"][number]


def search_corpus(index: Index, query: str, top_k: int) -> Work[list[Json]]:
    """The best passages. Of two that score alike, the earlier one comes first."""
    scores = yield from _scores_of(index, query)
    hits: list[Json] = []
    for passage, score in ascending(_contenders(scores, top_k), lambda each: -each[1])[:top_k]:
        source, text = index.passage(passage)
        hits.append({"text": text, "source": source, "score": score / index.rules["scale"]})
    return hits


def _scores_of(index: Index, query: str) -> Work[list[int]]:
    """By passage, the sum of the weights of the query's terms."""
    tokenizer = Tokenizer(index.rules["alphabet"])
    folded = tokenizer.fold(query)
    tokens = set(tokenizer.split(folded))
    terms = yield from _short_words_in(index, folded)
    for token in tokens:
        terms.add(stem(token, index.rules["endings"]))
        yield
    scores = [0] * index.passage_count
    for term in terms:
        yield
        _add_weights(scores, index.postings(term))
    return scores


def _add_weights(scores: list[int], postings: str) -> None:
    numbers = iter(json.loads(f"[{postings.replace(' ', ',')}]"))
    passage = 0
    for distance, weight in zip(numbers, numbers, strict=False):
        passage += distance
        scores[passage] += weight


def _contenders(scores: list[int], top_k: int) -> list[tuple[int, int]]:
    """In order, the passages that reach the lowest of the best scores. No weight is less than 1."""
    least = min(sorted(filter(None, scores))[-top_k:], default=1)
    return [(passage, score) for passage, score in enumerate(scores) if score >= least]


def _short_words_in(index: Index, folded: str) -> Work[set[str]]:
    """A character counts alone only where it is no part of a longer word.

    Two together are taken for a word, and so is any pair that the index has.
    """
    if "short_words" not in index.rules:
        return set()
    finder = ShortWordFinder(index.rules["short_words"])
    words = set(finder.nouns(folded))
    for run in finder.character_runs(folded):
        if len(run) == 2:
            continue
        ends_pair = False
        for at, character in enumerate(run):
            starts_pair = at + 1 < len(run) and index.postings(character + run[at + 1]) != ""
            if not starts_pair and not ends_pair:
                words.add(character)
            ends_pair = starts_pair
            yield
    return words
