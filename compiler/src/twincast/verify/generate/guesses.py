"""Guesses values that code may accept, from the clues in its text and from what it is to return."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator

from twincast_runtime.spec import Code
from twincast_runtime.values.json import Json, canonical
from twincast_runtime.values.template import as_text

from ...freeze.regex.escaping import as_pattern
from .clues import clues_in
from .patterns import text_for
from .sampler import Constraint, Rank, Sampler
from .schemas import Schema, having, matching

_GUESSES = 8
_DEEPEST = 3
_MOST_KEYS = 12
_SCALARS = ("text", "text", "number", "number", "flag")
_DATES = ("1999-12-31", "2026-01-02", "2040-02-29", "2026-03-01T09:30:00Z")
_UNFIT: list[Json] = ["", " ", "?", None, 0, -1, [], {}, [None]]


class Guesser:
    """Makes guesses for one piece of code. `wanted` are the constraints on what it returns."""

    def __init__(self, sampler: Sampler, code: Code, wanted: list[Constraint]) -> None:
        self._sampler = sampler
        self._random = sampler.random
        self._clues = clues_in(code["source"], is_javascript=code["language"] == "javascript")
        # Much code only parses, picks from or passes on what it is given.
        aimed = [each for each in wanted if each.rank < Rank.LIKELY and each.schema is not True]
        self._results = [sampler.value(aimed)] if aimed else []
        self._leaves = list(_leaves_of(self._results))

    def argument(self, name: str, *, fails: bool) -> Constraint:
        guesses = _UNFIT if fails and self._random.random() < 0.5 else self._guesses(name)
        return Constraint(Rank.LIKELY, having(name, {"enum": guesses}))

    def text(self) -> Constraint:
        """A guess at an answer or a question, loose enough to meet other constraints too."""
        length = max(int(self._number()), 1)
        options: list[Schema] = [
            matching(as_pattern(self._word())),
            {"allOf": [matching(as_pattern(self._word())) for _ in range(3)]},
            {"minLength": length},
            {"maxLength": length},
            {"enum": self._guesses("output")},
        ]
        return Constraint(Rank.LIKELY, self._random.choice(options))

    def _guesses(self, name: str) -> list[Json]:
        """Several, since a declared schema will rule some out."""
        guesses = [self._value(name, 0) for _ in range(_GUESSES)]
        return [*guesses, self._text(name), self._number(), *self._results, *self._leaves[:2]]

    def _value(self, name: str, depth: int) -> Json:
        random, kinds = self._random, self._clues.kinds_of(name)
        may_be_parsed = depth == 0 and (not kinds or "text" in kinds)
        if may_be_parsed and self._clues.formats and random.random() < 0.6:
            kinds = self._clues.formats
        elif depth and not kinds and self._results and random.random() < 0.3:
            return self._results[0]
        elif not kinds or random.random() < 0.05:
            kinds = [*_SCALARS, *(() if depth else ("json", "list", "object"))]
        match random.choice(kinds):
            case "json":
                return canonical(self._object(depth) if self._clues.keys else self._list(depth))
            case "csv":
                return self._csv()
            case "digits":
                return str(self._number())
            case "date":
                return random.choice(_DATES)
            case "list":
                return self._list(depth)
            case "object":
                return self._object(depth)
            case "number":
                return self._number()
            case "flag":
                return random.random() < 0.5
        return self._text(name)

    def _object(self, depth: int) -> Json:
        keys = self._clues.keys[:_MOST_KEYS] if depth < _DEEPEST else []
        members = {key: self._value(key, depth + 1) for key in keys}
        for result in self._results if depth == 0 and self._random.random() < 0.5 else []:
            members |= result if isinstance(result, dict) else {}
        return members

    def _list(self, depth: int) -> Json:
        count = self._random.choice((0, 1, 2, 2, 3, 5) if depth < 2 else (1,))
        if self._clues.keys and self._random.random() < 0.8:
            return [self._object(depth + 1) for _ in range(count)]
        make = self._random.choice((self._word, self._number))
        return [make() for _ in range(count)]

    def _text(self, name: str) -> str:
        random, beside = self._random, self._clues.words_beside(name)
        if beside and random.random() < 0.5:
            return random.choice(beside)
        if random.random() < (0.7 if self._clues.separators else 0.25):
            return self._table()
        return self._word()

    def _table(self) -> str:
        """Rows of words and numbers, with the separators that the code names between them."""
        choose, separators = self._random.choice, self._clues.separators
        inner = choose([each for each in separators if "\n" not in each] or [" "])
        outer = choose([each for each in separators if each != inner] or ["\n"])
        columns = [
            choose((self._word, self._number))
            for _ in range(choose(self._clues.widths or [1, 2, 3]))
        ]
        rows = (inner.join(str(make()) for make in columns) for _ in range(choose((1, 1, 2, 3))))
        return outer.join(rows)

    def _csv(self) -> str:
        """A header with the keys that the code reads, and rows below it."""
        choose, keys = self._random.choice, self._clues.keys[:_MOST_KEYS]
        named = [each for each in self._clues.separators if each in (";", "\t", "|")]
        text = io.StringIO()
        writer = csv.writer(text, delimiter=choose([",", *named]), lineterminator="\n")
        writer.writerow(keys)
        for _ in range(choose((1, 2, 3))):
            writer.writerow(as_text(self._value(key, 1)) for key in keys)
        return text.getvalue()

    def _word(self) -> str:
        clues, random = self._clues, self._random
        if clues.patterns and random.random() < 0.6:
            return text_for(random.choice(clues.patterns), random, odd=False)
        wanted = [leaf for leaf in self._leaves if isinstance(leaf, str)]
        return random.choice([*clues.words, *wanted, self._sampler.text()])

    def _number(self) -> float:
        choose = self._random.choice
        wanted = [leaf for leaf in self._leaves if isinstance(leaf, int | float)]
        pools: list[list[float]] = [self._clues.numbers, wanted, [1, 2, 7]]
        return choose(choose([pool for pool in pools if pool])) + choose((0, 0, 1, -1))


def _leaves_of(value: Json) -> Iterator[Json]:
    if isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _leaves_of(member)
    else:
        yield value
