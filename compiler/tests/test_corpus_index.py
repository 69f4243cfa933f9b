"""The indexer works on arrays. It must give what the engines' tokenizer and plain BM25 give."""

import math
import random
import re
from collections import Counter, defaultdict

import pytest
from support.corpora import corpus_of, freeze, random_records

from twincast.freeze.tools.rag.corpus import occurrences, vocabulary, writing
from twincast.freeze.tools.rag.corpus.alphabet import ENDINGS, STOP_WORDS, alphabet
from twincast.freeze.tools.rag.corpus.short_words import SHORT_WORDS
from twincast.snapshot import as_frozen
from twincast_runtime.values.json import digest, sorted_keys
from twincast_runtime.values.tokens import ShortWordFinder, Tokenizer, stem


def plain_postings(passages):
    tokenizer, finder = Tokenizer(alphabet()), ShortWordFinder(SHORT_WORDS)
    found, lengths = defaultdict(dict), []
    for number, (source, text) in enumerate(passages):
        folded = tokenizer.fold(text)
        tokens = [token for token in tokenizer.split(folded) if token not in STOP_WORDS]
        lengths.append(len(tokens))
        if source.lower().endswith(".pdf"):
            tokens += map("".join, re.findall("([가-힣])\n(?=([가-힣]))", folded))
        counts = Counter([stem(token, ENDINGS) for token in tokens] + finder.nouns(folded))
        for term, count in {**counts, **Counter("".join(finder.character_runs(folded)))}.items():
            found[term][number] = count

    def written(counts):
        ceiling = (
            1000 * 2.2 * math.log(1 + (len(lengths) - len(counts) + 0.5) / (len(counts) + 0.5))
        )
        for before, (number, count) in zip([0, *counts], counts.items(), strict=False):
            damping = 1.2 * (0.25 + 0.75 * lengths[number] / (sum(lengths) / len(lengths) or 1))
            yield f"{number - before} {round(ceiling * count / (count + damping)) or 1}"

    return [(term, " ".join(written(found[term]))) for term in sorted_keys(found)]


@pytest.fixture
def small_steps(monkeypatch):
    """A small corpus then crosses every kind of boundary, and its words compete for slots."""
    monkeypatch.setattr(occurrences, "_AT_A_TIME", 300)
    monkeypatch.setattr(vocabulary, "_SLOT_BITS", 4)
    monkeypatch.setattr(writing, "BLOCK_CHARACTERS", 500)


@pytest.mark.parametrize("seed", range(3))
def test_the_index_has_the_terms_and_weights_of_the_plain_method(tmp_path, small_steps, seed):
    corpus = corpus_of(freeze(tmp_path, {"docs/a.jsonl": random_records(random.Random(seed), 200)}))
    assert list(corpus["postings"].items()) == plain_postings(corpus["passages"])


@pytest.mark.parametrize(
    ("text", "has_short_words"),
    [("?!", False), ("the", False), ("a1", False), ("の책", False), ("책", True), ("の猫", True)],
)
def test_a_corpus_of_few_terms_or_none_is_indexed(tmp_path, text, has_short_words):
    corpus = corpus_of(freeze(tmp_path, {"docs/a.txt": text}))
    assert list(corpus["postings"].items()) == plain_postings(corpus["passages"])
    assert ("short_words" in corpus) == has_short_words


def test_the_digests_are_those_of_canonical_json_in_any_order_of_terms(tmp_path, small_steps):
    files = {f"{name}.jsonl": random_records(random.Random(name), 50) for name in "ab"}
    frozen = freeze(tmp_path, files, *files)
    corpora = frozen.spec["corpora"]
    assert frozen.digest == digest(frozen.spec)
    assert list(corpora) == [digest(corpus["passages"]) for corpus in corpora.values()]
    for corpus in corpora.values():
        corpus["postings"] = dict(reversed(corpus["postings"].items()))
    assert as_frozen(frozen.spec, tmp_path, []).content == frozen.content
