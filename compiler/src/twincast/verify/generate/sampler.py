"""Draws JSON values for schemas. Each guess is tested with the engine's own validator."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable
from decimal import Decimal
from enum import IntEnum
from itertools import chain
from random import Random
from typing import NamedTuple

from twincast_runtime.values.json import Json, canonical
from twincast_runtime.values.template import ABSENT, Absent

from ...freeze.base.scopes import FILE_SCHEMA
from ..scenario.files import ScenarioFile
from . import vocabulary
from .patterns import text_for
from .schemas import Part, Schema, Schemas, allowed_types, item_schemas, keyword, member_schemas

# Wrong guesses allowed for one part of a value, for one set of constraints, and in all.
_GUESSES_FOR_A_PART = 12
_GUESSES_FOR_A_SET = 48
_GUESSES_IN_ALL = 600

# Below the first depth a value holds only what it must.
_FULL_DEPTH = 4
_DEEPEST = 24
_LARGEST = 10_000

_EXAMPLE_CHANCE = 0.4

_BOUNDS = ("minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum")


class Rank(IntEnum):
    """How much a constraint matters. Of two that conflict, the one with the lower number wins."""

    TARGET = 0
    DECLARED = 1
    NEEDED = 2
    LIKELY = 3


class Constraint(NamedTuple):
    """A schema that a generated value should fit, and how much that matters."""

    rank: Rank
    schema: Schema


class Sampler(Schemas):
    """Draws random values that meet constraints.

    `oddness` is the chance that a text, number or key is an odd one from `vocabulary`.
    """

    def __init__(self, random: Random, oddness: float) -> None:
        super().__init__(random)
        self.files: dict[ScenarioFile, Json] = {}
        """The files that a value may name, each with the value that names it."""
        self._oddness = oddness
        self._guesses = 0
        self._last_guess = 0

    def declared(self, document: Schema) -> Constraint:
        return Constraint(Rank.DECLARED, self.adopt(document))

    def value(self, constraints: Iterable[Constraint]) -> Json:
        """A value that meets as many of the constraints as could be reconciled."""
        ranked = sorted(constraints, key=lambda constraint: constraint.rank)
        schemas = list(
            {canonical(constraint.schema): constraint.schema for constraint in ranked}.values()
        )
        self._guesses = 0
        if (value := self._satisfy(schemas)) is not ABSENT:
            return value
        satisfied: list[Schema] = []
        best: Json | Absent = ABSENT
        for schema in schemas:
            is_satisfied = best is not ABSENT and self.fits([schema], best)
            value = best if is_satisfied else self._satisfy([*satisfied, schema])
            if value is not ABSENT:
                satisfied.append(schema)
                best = value
        return self.text() if best is ABSENT else best

    def text(self) -> str:
        """Random text that is never blank, so that a model can say it."""
        return f"{self.random.choice(vocabulary.PLAIN_TEXTS)} {self._word()}"

    def is_odd(self) -> bool:
        return self.random.random() < self._oddness

    def _word(self) -> str:
        """A plain or an odd text. Runs are few, so an odd one usually joins several."""
        if not self.is_odd():
            return self.random.choice(vocabulary.PLAIN_TEXTS)
        return "".join(self.random.sample(vocabulary.ODD_TEXTS, self.random.choice((1, 3, 6))))

    def _satisfy(self, schemas: list[Schema]) -> Json | Absent:
        self._last_guess = min(self._guesses + _GUESSES_FOR_A_SET, _GUESSES_IN_ALL)
        return self._draw(schemas, 0)

    def _draw(self, schemas: list[Schema], depth: int) -> Json | Absent:
        if depth > _DEEPEST or any(schema is False for schema in schemas):
            return ABSENT
        for _ in range(_GUESSES_FOR_A_PART if depth else _GUESSES_FOR_A_SET):
            if self._guesses >= self._last_guess:
                break
            value = self._guess(self.parts(schemas), depth)
            if value is not ABSENT and self.fits(schemas, value):
                return value
            self._guesses += 1
        return ABSENT

    def _guess(self, parts: list[Part], depth: int) -> Json | Absent:
        listed: list[list[Json]] = [[each] for each in keyword(parts, "const")]
        if listed := listed + keyword(parts, "enum"):
            options = min(listed, key=len)
            return self.random.choice(options) if options else ABSENT
        is_file = FILE_SCHEMA["properties"] in keyword(parts, "properties")
        if is_file and (files := [each for each in self.files.values() if self.fits(parts, each)]):
            return self.random.choice(files)
        if (examples := _examples(parts)) and self.random.random() < _EXAMPLE_CHANCE:
            return self.random.choice(examples)
        match self._type(parts, depth):
            case "string":
                return self._string(parts)
            case "integer":
                return self._number(parts, whole=True)
            case "number":
                return self._number(parts, whole=False)
            case "array":
                return self._array(parts, depth)
            case "object":
                return self._object(parts, depth)
            case "boolean":
                return self.random.random() < 0.5
            case "null":
                return None
        return ABSENT

    def _type(self, parts: list[Part], depth: int) -> str | None:
        types = allowed_types(parts)
        if "object" in types and (keyword(parts, "properties") or keyword(parts, "required")):
            return "object"
        if "string" in types and not self.is_odd() and not keyword(parts, "not"):
            return "string"
        if depth >= _FULL_DEPTH:
            types = [name for name in types if name not in ("array", "object")] or types
        return self.random.choice(types) if types else None

    def _string(self, parts: list[Part]) -> str | Absent:
        patterns = keyword(parts, "pattern")
        pieces = [text_for(pattern, self.random, odd=self.is_odd()) for pattern in patterns]
        if not pieces or self.random.random() < 0.5:
            pieces.append(self._word())
        self.random.shuffle(pieces)
        # One match may do for several patterns, and must if it is anchored at both ends.
        text = pieces[0] if self.random.random() < 0.25 else " ".join(pieces)
        least = max(keyword(parts, "minLength"), default=0)
        if least > _LARGEST:
            return ABSENT
        padded = text.ljust(least, text[-1:] or "x")
        return padded[: min(keyword(parts, "maxLength"), default=None)]

    def _number(self, parts: list[Part], *, whole: bool) -> float:
        bounds: list[float] = [bound for name in _BOUNDS for bound in keyword(parts, name)]
        number = self.random.choice(
            vocabulary.ODD_NUMBERS if self.is_odd() else vocabulary.PLAIN_NUMBERS
        )
        if bounds and self.random.random() < 0.8:
            # A changed comparison shows only at the bound itself.
            number = self.random.choice(_near(*self.random.choices(bounds, k=2)))
        if divisors := keyword(parts, "multipleOf"):
            divisor = Decimal(str(self.random.choice(divisors)))
            multiple = round(Decimal(str(number)) / divisor) * divisor
            number = int(multiple) if multiple == multiple.to_integral() else float(multiple)
        return math.floor(number) if whole and number % 1 else number

    def _array(self, parts: list[Part], depth: int) -> Json | Absent:
        contained = keyword(parts, "contains")
        least = max([bool(contained), *keyword(parts, "minItems"), *keyword(parts, "minContains")])
        usual = self.random.choice((0, 1, 2, 2, 3)) if depth < _FULL_DEPTH else 0
        count = min([max(least, usual), *keyword(parts, "maxItems")])
        if count > _LARGEST:
            return ABSENT
        items = []
        for index in range(count):
            schemas = item_schemas(parts, index)
            schemas += [each for each in contained if self.random.random() < 0.75]
            item = self._draw(schemas, depth + 1)
            if item is ABSENT:
                break
            items.append(item)
        return items

    def _object(self, parts: list[Part], depth: int) -> Json | Absent:
        required = [key for keys in keyword(parts, "required") for key in keys]
        wanted = required + (self._optional_keys(parts) if depth < _FULL_DEPTH else [])
        for dependents in keyword(parts, "dependentRequired"):
            wanted += [key for present in wanted for key in dependents.get(present, [])]
        members = {}
        for key in dict.fromkeys(wanted):
            below = max(depth + 1, _FULL_DEPTH) if key in vocabulary.ODD_KEYS else depth + 1
            member = self._draw(member_schemas(parts, key), below)
            if member is not ABSENT:
                members[key] = member
            elif key in required:
                return ABSENT
        return members

    def _optional_keys(self, parts: list[Part]) -> list[str]:
        declared = [key for each in keyword(parts, "properties") for key in each]
        least = max(keyword(parts, "minProperties"), default=0)
        count = min(len(declared), max(least, self.random.randint(0, 4)))
        keys = self.random.sample(declared, count)
        patterns = [pattern for each in keyword(parts, "patternProperties") for pattern in each]
        keys += [text_for(pattern, self.random, odd=self.is_odd()) for pattern in patterns]
        if self.is_odd():
            keys += self.random.sample(vocabulary.ODD_KEYS, len(vocabulary.ODD_KEYS))
        if not declared or least > len(keys):
            names = keyword(parts, "propertyNames")
            keys += [self._key(names) for _ in range(min(max(least, 1), _LARGEST))]
        return keys

    def _key(self, names: list[Schema]) -> str:
        drawn = self._draw([{"type": "string"}, *names], _DEEPEST) if names else ABSENT
        return drawn if isinstance(drawn, str) else self.random.choice(vocabulary.PLAIN_KEYS)


def _examples(parts: list[Part]) -> list[Json]:
    """The values that the schemas suggest. Code that reads a value may accept few others."""
    lists = [each for each in keyword(parts, "examples") if isinstance(each, list)]
    formats = keyword(parts, "format")
    texts = [text for name, text in vocabulary.FORMATS.items() if name in formats]
    return [*chain(*lists), *keyword(parts, "example"), *keyword(parts, "default"), *texts]


def _near(bound: float, other: float) -> list[float]:
    near = [bound, bound, bound + 1, bound - 1]
    if max(abs(bound), abs(other)) >= sys.float_info.max:
        return near
    beside = [math.nextafter(bound, side) for side in (-math.inf, math.inf)]
    return [*near, *beside, bound / 2 + other / 2]
