"""Reads templates and conditions backwards, from constraints on a result to those on a scope."""

from __future__ import annotations

import contextlib
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from twincast_runtime.spec import (
    Condition,
    Filter,
    Operand,
    PathTemplate,
    Template,
    Test,
    TextTemplate,
)
from twincast_runtime.values.condition import placed
from twincast_runtime.values.json import Json, JsonError, adopt, canonical
from twincast_runtime.values.template import ABSENT, evaluate

from ...freeze.base.filters import name_of
from ...freeze.base.scopes import properties_of
from ...freeze.base.templates import paths_in
from .graph_map import is_state
from .sampler import Constraint, Rank, Sampler
from .schemas import Schema, all_of, having, item_schemas, keyword, matching, member_schemas

PRESENT = Constraint(Rank.NEEDED, True)

_SIZED = {"type": ["array", "string", "object"]}
_SIZE_BOUNDS = ("minItems", "maxItems", "minLength", "maxLength", "minProperties", "maxProperties")
_A_SIZE = Constraint(Rank.TARGET, {"type": "integer", "minimum": 0, "maximum": 10_000})
_A_SMALL_SIZE = Constraint(Rank.LIKELY, {"minimum": 1, "maximum": 4})
_MODEST = Constraint(
    Rank.LIKELY,
    {"type": ["integer", "string", "array"], "minimum": 2, "maximum": 4, "minItems": 1},
)
# What code returns cannot be made to fit an operand, but it lies on one side of an extreme one.
_EXTREMES = [Constraint(Rank.LIKELY, {"const": each}) for each in (0, 1_000_000)]


class ScopeConstraints:
    """Collects the constraints on each name in a scope. `declared` has the schemas of some."""

    def __init__(self, sampler: Sampler, declared: Mapping[str, Schema] | None = None) -> None:
        self._sampler = sampler
        self._declared = declared or {}
        self._operands: dict[str, Json] = {}
        self._by_name: defaultdict[str, list[Constraint]] = defaultdict(list)

    def add(self, name: str, constraints: Iterable[Constraint]) -> None:
        self._by_name[name] += constraints

    def take(self, name: str) -> list[Constraint]:
        """Removes and returns the constraints on a name."""
        return self._by_name.pop(name, [])

    def apart(self) -> ScopeConstraints:
        """An empty collection for the same names, whose constraints do not join these."""
        return ScopeConstraints(self._sampler, self._declared)

    @contextlib.contextmanager
    def shadowing(self, *names: str) -> Iterator[None]:
        """Inside, the names are a loop's own. What is left on them is dropped at the end."""
        outer = {name: self.take(name) for name in names}
        yield
        self._by_name.update(outer)

    def through(self, template: Template, constraints: Iterable[Constraint]) -> None:
        """Constrains the names that `template` reads, so that its value meets `constraints`."""
        for constraint in constraints:
            self._through(template, constraint)

    def decide(self, condition: Condition, holds: bool, rank: Rank) -> None:
        """Constrains the names that `condition` reads, so that it holds or does not."""
        random = self._sampler.random
        if condition["kind"] == "test":
            schema = self._sampler.adopt(self._with_operands(condition, rank))
            if not holds:
                is_absent = schema in (True, {}) or random.random() < 0.1
                schema = False if is_absent else self._sampler.opposite(schema)
            self._through(condition["at"], Constraint(rank, schema))
            return
        parts, kind = condition["parts"], condition["kind"]
        parts_hold = holds != (kind == "none")
        if parts and parts_hold != (kind == "all"):
            parts = [random.choice(parts)]
        for part in parts:
            self.decide(part, parts_hold, rank)

    def vary_operands(self, condition: Condition) -> None:
        """Gives extreme values to some of the condition's operands that have no value yet."""
        if condition["kind"] != "test":
            for part in condition["parts"]:
                self.vary_operands(part)
            return
        for operand in condition.get("operands", []):
            self._value_of(operand, self._sampler.random.choice([_MODEST, *_EXTREMES]))

    def for_items(self, over: PathTemplate, constraints: Iterable[Constraint]) -> None:
        for rank, schema in constraints:
            self._through(over, Constraint(rank, {"type": "array", "items": schema}))

    def at_path(self, segments: Sequence[str | int | None], schema: Schema) -> Schema:
        """A schema that asks for `schema` at the end of a path, or with `false` for no value."""
        if not segments:
            return schema
        segment, rest = segments[0], segments[1:]
        if isinstance(segment, str):
            return having(segment, self.at_path(rest, schema))
        if segment is not None and segment < 0:
            # No schema counts from the end, so all items are asked for the same.
            if schema is False:
                return {"type": "array", "maxItems": -segment - 1}
            return {"type": "array", "minItems": -segment, "items": self.at_path(rest, schema)}
        if schema is False:
            return False if segment is None else {"type": "array", "maxItems": segment}
        if segment is None:
            shape = self._sampler.list_shape([schema])
            return _list_of(self.at_path(rest, all_of(shape.items)), shape.least, shape.most)
        prefix = [*[True] * segment, self.at_path(rest, schema)]
        return {"type": "array", "minItems": segment + 1, "prefixItems": prefix}

    def _with_operands(self, test: Test, rank: Rank) -> Schema:
        """The test's schema, once a value is chosen for each operand. All tests share those."""
        schema = test["schema"]
        for operand in test.get("operands", []):
            value = self._value_of(operand, _MODEST)
            self._through(operand["value"], Constraint(rank, {"const": value}))
            schema = placed(schema, operand["place"], value)
        return schema

    def _value_of(self, operand: Operand, preferred: Constraint) -> Json:
        key = canonical([operand["value"], operand["shape"]])
        if key not in self._operands:
            self._operands[key] = adopt(self._choose(operand, preferred))
        return self._operands[key]

    def _choose(self, operand: Operand, preferred: Constraint) -> Json:
        """A value that the operand can have, drawn for the whole of the name that it reads."""
        shape = Constraint(Rank.TARGET, operand["shape"])
        wanted = [shape, preferred, _MODEST]
        name = str(operand["value"]["steps"][0])
        trial = ScopeConstraints(self._sampler)
        trial.through(operand["value"], wanted)
        declared = self._sampler.declared(self._declared.get(name, True))
        scope = {name: self._sampler.value([declared, *trial.take(name)])}
        with contextlib.suppress(JsonError):
            value = evaluate(operand["value"], scope)
            if value is not ABSENT and self._sampler.fits([shape.schema], value):
                return value
        return self._sampler.value(wanted)

    def _through(self, template: Template, constraint: Constraint) -> None:
        rank, schema = constraint
        if template["kind"] == "path":
            self._through_path(template, constraint)
        elif template["kind"] == "text":
            self._through_text(template, constraint)
        elif template["kind"] == "object" and _is_search(schema):
            open_members = [each for _, each in template["members"] if any(paths_in(each))]
            for member in self._sampler.random.sample(open_members, min(len(open_members), 1)):
                self._through(member, constraint)
        elif template["kind"] == "object":
            parts = self._sampler.parts([schema])
            required = {key for keys in keyword(parts, "required") for key in keys}
            for key, member in template["members"]:
                schemas = member_schemas(parts, key)
                # Only a member that the constraint requires or forbids keeps its rank.
                insists = key in required or False in schemas
                self._through(member, Constraint(rank if insists else Rank.LIKELY, all_of(schemas)))
        elif template["kind"] == "array":
            parts = self._sampler.parts([schema])
            for index, item in enumerate(template["items"]):
                self._through(item, Constraint(rank, all_of(item_schemas(parts, index))))
        elif template["kind"] == "each":
            shape = self._sampler.list_shape([schema])
            with self.shadowing("item", "index"):
                self._through(template["value"], Constraint(rank, all_of(shape.items)))
                items = self.take("item")
            self.for_items(template["over"], items)
            self._through(
                template["over"], Constraint(rank, _list_of(True, shape.least, shape.most))
            )

    def _through_path(self, template: PathTemplate, constraint: Constraint) -> None:
        rank, schema = constraint
        for each in reversed(template["filters"]) if schema is not False else []:
            schema = self._before_filter(each, Constraint(rank, schema))
        name, *segments = steps = template["steps"]
        if is_state(steps):
            name, segments = state_key(str(steps[2])), steps[3:]
        if _is_search(schema):
            declared = self._sampler.adopt(self._declared.get(str(name), True))
            for segment in segments:
                declared = properties_of(declared).get(str(segment), True)
            schema = self._sampler.somewhere(declared, schema)
        self.add(str(name), [Constraint(rank, self.at_path(segments, schema))])

    def _before_filter(self, applied: Filter, constraint: Constraint) -> Schema:
        """What a filter must be given, so that what it gives meets the constraint."""
        schema = constraint.schema
        match name_of(applied):
            case "parse":
                return {"const": canonical(self._sampler.value([constraint]))}
            case "default":
                return schema
            case "length" if schema is True:
                return _SIZED
            case "length":
                size = adopt(self._sampler.value([_A_SIZE, constraint, _A_SMALL_SIZE]))
                return {**_SIZED, **dict.fromkeys(_SIZE_BOUNDS, size)}
            case "join":
                parts = self._sampler.parts([schema])
                is_exact = any(keyword(parts, each) for each in ("const", "enum", "maxLength"))
                return _list_of(schema, 1, 1 if is_exact else math.inf)
        return True

    def _through_text(self, template: TextTemplate, constraint: Constraint) -> None:
        paths = [part for part in template["parts"] if not isinstance(part, str)]
        parts = self._sampler.parts([constraint.schema])
        patterns = keyword(parts, "pattern")
        for index, path in enumerate(part for part in paths if part["kind"] == "path"):
            self._through_path(path, Constraint(Rank.LIKELY, True))
            # Text that would do for the whole may well do for a part.
            for texts in keyword(parts, "enum"):
                self._through_path(path, Constraint(Rank.LIKELY, {"enum": texts}))
            for pattern in patterns if index == 0 else []:
                self._through_path(path, Constraint(constraint.rank, matching(pattern)))


def state_key(member: str) -> str:
    """The name under which the constraints on a member of the state are kept."""
    return f"run.state.{member}"


def outline(template: Template | None) -> Schema:
    """The shape that a template gives its value. Without one, a value is an object."""
    if template is None:
        return {"type": "object"}
    if template["kind"] == "value":
        return {"const": template["value"]}
    if template["kind"] == "object":
        members = {key: outline(member) for key, member in template["members"]}
        return {"type": "object", "properties": members}
    if template["kind"] == "each":
        return {"type": "array", "items": outline(template["value"])}
    return {"type": "array"} if template["kind"] == "array" else True


def _is_search(schema: Schema) -> bool:
    """Whether the schema asks only for a pattern, which a guard finds in any text of a value."""
    return isinstance(schema, dict) and schema == matching(schema.get("pattern", ""))


def _list_of(items: Schema, least: int, most: float) -> Schema:
    """A list's schema. It asks for an item if it may, since an empty list exercises little."""
    bounds = {"minItems": max(least, min(1, most))} | ({"maxItems": most} if most < 2**31 else {})
    return {"type": "array", "items": items, **bounds}
