"""Drafts the passes of `each` and `repeat`, whether a pass is one call or a block."""

from __future__ import annotations

from collections.abc import Callable
from itertools import chain
from typing import TypeAlias

from twincast_runtime.spec import EachLoop, RepeatLoop

from .constraints import ScopeConstraints
from .plans import MOST_CALLS
from .replies import Keys
from .sampler import Constraint, Rank, Sampler
from .schemas import Schema, all_of, keyword

Pass: TypeAlias = Callable[[ScopeConstraints, list[Constraint]], Keys]
"""Drafts one pass, whose result is to meet the constraints, and constrains what it reads."""

_USUAL_COUNT = 2

# Loops that lie deeper make one pass, since their counts multiply.
_FULL_DEPTH = 2

# Only the first few items get constraints of their own.
_VARIED_ITEMS = 4


class LoopDraft:
    """Splits the constraints on a loop's results into how many passes, and constraints on each."""

    def __init__(
        self,
        sampler: Sampler,
        scope: ScopeConstraints,
        body: Pass,
        constraints: list[Constraint],
        depth: int,
    ) -> None:
        self._sampler = sampler
        self._scope = scope
        self._body = body
        self._count = _USUAL_COUNT if depth <= _FULL_DEPTH else 1
        self._rank = Rank.LIKELY
        """How much the count matters."""
        self._results: list[Constraint] = []
        for rank, schema in sorted(constraints, key=lambda constraint: -constraint.rank):
            self._split(rank, self._as_list(schema))

    def insist(self, count: int | None, *, is_sure: bool) -> None:
        """Asks for so many passes, or else for at least one."""
        self._count = count or max(self._count, 1)
        self._rank = Rank.TARGET if count or is_sure else min(self._rank, Rank.NEEDED)

    def each(self, loop: EachLoop, *, alike: bool) -> list[Keys]:
        """The first pass constrains the scope, and all items. The others, only their own item."""
        scope, entries, own = self._scope, list[Keys](), []
        with scope.shadowing("item", "index"):
            while len(entries) < self._count:
                inner = scope.apart() if entries else scope
                entries.append(self._body(inner, self._results))
                own.append(inner.take("item"))
                self._reach_index(inner.take("index"))
        shared = [each for each in (own[0] if own else []) if each.rank < Rank.LIKELY]
        if alike:
            shared = [Constraint(Rank.TARGET, {"const": self._sampler.value(shared)})]
        scope.for_items(loop["over"], shared)
        exactly = {"type": "array", "minItems": self._count, "maxItems": self._count}
        scope.through(loop["over"], [Constraint(Rank.NEEDED, {"type": "array"})])
        scope.through(loop["over"], [Constraint(self._rank, exactly)])
        for index, constraints in enumerate(own[:_VARIED_ITEMS]):
            for rank, schema in constraints:
                if rank != Rank.TARGET and (index or rank == Rank.LIKELY):
                    at_index = scope.at_path([index], schema)
                    scope.through(loop["over"], [Constraint(Rank.LIKELY, at_index)])
        return entries

    def no_list(self, loop: EachLoop) -> list[Keys]:
        schema = self._sampler.random.choice([False, {"not": {"type": "array"}}])
        self._scope.through(loop["over"], [Constraint(Rank.TARGET, schema)])
        return []

    def repeat(self, loop: RepeatLoop, *, may_run_out: bool) -> list[Keys]:
        scope, entries = self._scope, list[Keys]()
        runs_out = may_run_out and self._rank == Rank.TARGET and self._count > loop["max"]
        with scope.shadowing("last", "index"):
            while len(entries) < max(min(self._count, loop["max"]), 1):
                scope.decide(loop["until"], not (entries or runs_out), Rank.DECLARED)
                entries.append(self._body(scope, self._results + scope.take("last")))
                self._reach_index(scope.take("index"))
        return entries[::-1]

    def _reach_index(self, constraints: list[Constraint]) -> None:
        """Adds passes until one has the `index` that a target asks for."""
        schemas = [schema for rank, schema in constraints if rank == Rank.TARGET]
        fitting = (index for index in range(MOST_CALLS) if self._sampler.fits(schemas, index))
        if index := next(fitting, 0):
            self._count = max(self._count, index + 1)
            self._rank = Rank.TARGET

    def _as_list(self, schema: Schema) -> Schema:
        """For a schema that spells whole values out, one for a list like one of those."""
        parts = self._sampler.parts([schema])
        values = keyword(parts, "const") + list(chain(*keyword(parts, "enum")))
        lists = [each for each in values if isinstance(each, list) and each]
        if not lists:
            return schema
        chosen = self._sampler.random.choice(lists)
        return {"items": {"enum": chosen}, "minItems": len(chosen), "maxItems": len(chosen)}

    def _split(self, rank: Rank, schema: Schema) -> None:
        shape = self._sampler.list_shape([schema])
        parts = self._sampler.parts([schema])
        placed = [each for each in chain(*keyword(parts, "prefixItems")) if each is not True]
        # A guard that is to find a pattern in the list finds it in any item.
        of_each = schema if keyword(parts, "pattern") else all_of(shape.items + placed)
        self._results.append(Constraint(rank, of_each))
        if shape.least or shape.most < self._count:
            self._rank = rank
            self._count = int(min(max(self._count, shape.least), shape.most, MOST_CALLS))
