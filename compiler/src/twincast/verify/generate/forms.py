"""The form that a value in a graph is sure to have, and so whether a call can be `invalid`."""

from __future__ import annotations

from typing import NamedTuple

from twincast_runtime.spec import PathTemplate, Template, Tool, tool_traits

from ...freeze.base.filters import name_of
from ...freeze.base.scopes import RUN_SCHEMA, properties_of
from ...freeze.base.templates import paths_in
from ...freeze.schema.keywords import ANNOTATIONS
from .graph_map import is_state, outwards
from .nesting import NestedWorkflow
from .schemas import Schema, allowed_types

_OF_MEMBERS = {"type", "properties", "required", "additionalProperties"}
_TEXT = {"type": "string"}
_FILTERED = {"json": _TEXT, "join": _TEXT, "length": {"type": "integer"}}

# How many nodes a value is followed back through.
_FURTHEST = 6


class Form(NamedTuple):
    """A schema that a value fits, and whether the value is always there."""

    schema: Schema
    is_present: bool

    def may_miss(self, wanted: Schema) -> bool:
        """Whether the value could fail a schema. Only types are compared."""
        if wanted is True or wanted == self.schema:
            return False
        if wanted is False or wanted.keys() - ANNOTATIONS - {"type"}:
            return True
        known = [self.schema] if isinstance(self.schema, dict) else []
        return not set(allowed_types(known)) <= set(allowed_types([wanted]))


_UNKNOWN = Form(True, False)


class Forms:
    """The forms of the values in one graph."""

    def __init__(self, nested: NestedWorkflow) -> None:
        self._nested = nested
        self._map = nested.graph_map

    def may_be_invalid(self, node: str) -> bool:
        """Whether a run could give the node's tool arguments that it refuses."""
        call, tool = self._map.traits[node].call, self._map.tools[node]
        if call is None or not any(paths_in(call["arguments"])):
            return False
        arguments, schema = call["arguments"], tool["input_schema"]
        if arguments["kind"] != "object" or not isinstance(schema, dict):
            return True
        if schema.keys() - ANNOTATIONS - _OF_MEMBERS:
            return True
        for key, member in arguments["members"]:
            form = self.of(member, node)
            wanted = properties_of(schema).get(key, schema.get("additionalProperties", True))
            is_missed = key in schema.get("required", []) and not form.is_present
            is_refused = is_missed or form.may_miss(wanted) or _may_not_be_sent(tool, member)
            if is_refused and any(paths_in(member)):
                return True
        return False

    def may_be_spoiled(self, node: str) -> bool:
        """Whether `each` could be given no list, or `set` a value that misses its schema."""
        traits = self._map.traits[node]
        if traits.loop and traits.loop["kind"] == "each":
            form = self._of_path(traits.loop["over"], node, outwards(node)[1:], 0)
            return not form.is_present or form.may_miss({"type": "array"})
        return any(
            any(paths_in(each["value"])) and self.of(each["value"], node).may_miss(each["schema"])
            for each in traits.assignments
        )

    def of(self, template: Template, node: str, distance: int = 0) -> Form:
        """The form of one of the node's templates."""
        if template["kind"] == "path":
            return self._of_path(template, node, outwards(node), distance)
        if template["kind"] == "each":
            return Form({"type": "array"}, False)
        types = {"text": "string", "object": "object", "array": "array"}
        return Form({"type": types[template["kind"]]} if template["kind"] in types else True, True)

    def of_node(self, node: str, distance: int = 0) -> Form:
        """The form of the value of a node that has run."""
        if distance > _FURTHEST:
            return _UNKNOWN
        entry = self._map.nodes[node]
        match entry["kind"]:
            case "tool" | "each" | "repeat" | "block":
                return self._of_passes(node, is_own=entry["on_error"] is None)
            case "route":
                return Form(_TEXT, True)
            case "value":
                return self.of(entry["value"], node, distance + 1)
            case "first":
                choices = self._map.choices(node)
                return _any_of([self.of_node(each, distance + 1) for each in choices])
            case "set":
                return Form({"type": "object"}, True)

    def _of_passes(self, node: str, *, is_own: bool) -> Form:
        """Without `is_own`, the value may be that of `on_error`."""
        traits = self._map.traits[node]
        if traits.loop:
            is_list = is_own or traits.loop["kind"] == "each"
            return Form({"type": "array"} if is_list else True, True)
        if traits.block:
            return _UNKNOWN
        inner = self._nested.inside(self._map.tools[node])
        return Form(inner.workflow["output_schema"] if inner and is_own else True, True)

    def _of_path(self, path: PathTemplate, node: str, around: list[str], distance: int) -> Form:
        """`around` are the nodes whose loops the path is in."""
        steps = path["steps"]
        form = self._of_name(str(steps[0]), node, around, distance)
        if is_state(steps):
            form = self._of_member(str(steps[2]))
        for step in steps[3 if is_state(steps) else 1 :]:
            form = _below(form, step)
        for name in map(name_of, path["filters"]):
            is_present = name == "default" or (name == "json" and form.is_present)
            form = Form(_FILTERED.get(name, True), is_present or _takes(name, form))
        return form

    def _of_name(self, name: str, node: str, around: list[str], distance: int) -> Form:
        given = {
            "input": self._nested.workflow["input_schema"],
            "run": RUN_SCHEMA,
            "index": {"type": "integer"},
        }
        if name in given:
            return Form(given[name], True)
        if source := self._map.seen_from(node, name):
            return self.of_node(source, distance)
        for place, each in enumerate(around if name == "item" else []):
            loop = self._map.traits[each].loop
            if loop and loop["kind"] == "each":
                listed = self._of_path(loop["over"], each, around[place + 1 :], distance).schema
                is_uniform = isinstance(listed, dict) and "prefixItems" not in listed
                return Form(listed.get("items", True) if is_uniform else True, True)
        return _UNKNOWN

    def _of_member(self, name: str) -> Form:
        graph = self._nested.workflow["graph"]
        for member in graph.get("state", []) if graph else []:
            if member["name"] == name:
                return Form(member["schema"], member["default"] is not None)
        return _UNKNOWN


def _any_of(forms: list[Form]) -> Form:
    is_alike = all(form.schema == forms[0].schema for form in forms)
    return Form(forms[0].schema if is_alike else True, all(form.is_present for form in forms))


def _below(form: Form, step: str | int | None) -> Form:
    if not isinstance(step, str) or step not in properties_of(form.schema):
        return _UNKNOWN
    is_required = form.schema.get("type") == "object" and step in form.schema.get("required", [])
    return Form(properties_of(form.schema)[step], form.is_present and is_required)


def _takes(applied: str, form: Form) -> bool:
    """Whether a filter that gives nothing for a value of the wrong type is sure to give a value."""
    types = {"join": ["array"], "length": ["array", "object", "string"]}.get(applied)
    return types is not None and form.is_present and not form.may_miss({"type": types})


def _may_not_be_sent(tool: Tool, member: Template) -> bool:
    """Whether an argument that fits its schema could still be refused, as `..` is in a URL."""
    traits = tool_traits(tool)
    if traits.request is None:
        return traits.mcp is not None and member["kind"] != "text"
    request = traits.request["request"]
    is_strict = any(paths_in([request["headers"], request["url"]["parts"][:1]]))
    parts = member["parts"] if member["kind"] == "text" else []
    return is_strict or not any(isinstance(part, str) and part.strip(".") for part in parts)
