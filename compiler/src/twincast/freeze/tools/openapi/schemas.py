"""A document's schemas as a request needs them, gathered into one tool's input schema."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ....source.document import KeyPath
from ...base.credentials import find_credential, hide_credentials
from ...base.scopes import FILE_SCHEMA
from ...base.templates import ordered_json
from ...schema import keywords
from ...schema.lowering import lower_schema
from ...schema.parts import map_parts
from ..names import distinct_name, portable_name
from .discriminators import Families, Variant, branches_of, property_of
from .elements import DEEPEST, MOST_VALUES, Element, RefusalError, unsupported
from .facets import CHECKED, UNIONS, forbids_its_own, is_binary, read_only_names
from .repeats import without_repeats
from .slips import boolean_schema, can_check, type_names

_NOTES = ("description", "title", "format")
_SAMPLES = ("default", "example", "examples")
_LEADS_TO_FILES = {("items", "value"), ("additionalProperties", "properties")}


@dataclass(frozen=True)
class Use:
    """What a schema is copied for.

    `files` says where bytes are given as a file: in the value or its items, or in its properties.
    `heir` is the schema whose `allOf` is being copied, and `read_only` has the properties that it
    leaves out. A `kin` schema stands for itself as a child, or as the parent of one. With
    `is_open`, it is one part of an object whose other parts add properties.
    """

    files: Literal["nowhere", "value", "properties"] = "nowhere"
    kin: Literal["none", "child", "parent"] = "none"
    is_open: bool = False
    heir: Element | None = None
    read_only: frozenset[str] = frozenset()


ANYWHERE = Use()


@dataclass
class SchemaCopier:
    """Copies a document's schemas, and all that they refer to, into one input schema.

    `origins` says where the parts of the input schema came from, for diagnostics. `is_loose` says
    that a keyword was left out.
    """

    families: Families
    origins: dict[KeyPath, Element] = field(default_factory=dict)
    names: dict[tuple[Element, Use], str] = field(default_factory=dict)
    pending: list[tuple[Element, Use]] = field(default_factory=list)
    count: int = 0
    is_loose: bool = False

    def copy(self, schema: Element, to: KeyPath, use: Use = ANYWHERE) -> Any:
        self.origins[to] = schema
        return self._copy(schema, use)

    def lower(self, root: dict[str, Any], origin: Element) -> Any:
        """Lowers `root`, which is made of copies, together with all that they refer to."""
        definitions = {}
        while self.pending:
            target, use = self.pending.pop(0)
            name = self.names[target, use]
            definitions[name] = self.copy(target, ("$defs", name), use)
        lowered = lower_schema({**root, "$defs": definitions}, strict=False)
        if lowered.problems:
            problem = lowered.problems[0]
            for length, segment in enumerate(problem.path, start=1):
                origin = self.origins.get(problem.path[:length], origin[segment])
            raise RefusalError(origin, "invalid-schema", problem.message, problem.fix)
        return without_repeats(_overlapping(lowered.schema) if self.is_loose else lowered.schema)

    def _copy(self, schema: Element, use: Use) -> Any:
        self.count += 1
        if self.count > MOST_VALUES or len(schema.at) > DEEPEST:
            raise unsupported(schema, "The schema is too large or too deeply nested.")
        if not schema.is_mapping:
            return boolean_schema(schema)
        if use.files == "value" and is_binary(schema):
            return _annotations(schema, ("description",)) | FILE_SCHEMA
        if use.kin == "none" and (variants := self.families.variants(schema)):
            options = [self._tagged(each, replace(use, kin="child")) for each in variants]
            either = {"anyOf": options} if len(options) > 1 else options[0]
            return _annotations(schema, ("description", "nullable")) | either
        read_only = use.read_only | read_only_names(schema)
        is_open = use.is_open or forbids_its_own(schema)
        use = replace(use, is_open=is_open, heir=use.heir or schema, read_only=read_only)
        copied: dict[str, Any] = {}
        for keyword in schema.members():
            if keyword in _NOTES or keyword in _SAMPLES:
                copied |= _annotations(schema, (keyword,))
            elif keyword == "$recursiveRef" and (anchor := _recursive_anchor(schema)):
                copied["$ref"] = self._define(anchor, Use())
            elif keyword not in CHECKED or not _applies(schema, keyword, use):
                continue
            elif can_check(schema, keyword):
                copied[keyword] = self._copy_keyword(schema, keyword, use)
            else:
                self.is_loose = True
        if "example" in copied:
            copied["examples"] = [copied.pop("example")]
        if property_of(schema) and copied.keys() & UNIONS:
            # The service tells the branches apart by a property, so they may overlap.
            inner = Use(use.files, read_only=read_only)
            copied.pop("oneOf", None)
            copied["anyOf"] = [
                self._tagged(each, inner) for each in self.families.alternatives(schema)
            ]
        elif "oneOf" in copied and "anyOf" not in copied:
            branches = schema["oneOf"].items()
            if any(map(self.families.has_family, branches)):
                # springdoc lists the children, and leaves the discriminator on their parent.
                copied["anyOf"] = list(map(self._hinted, branches, copied.pop("oneOf")))
        return copied

    def _hinted(self, branch: Element, copied: Any) -> Any:
        """A service may know a child by another name than its schema's, so none is required."""
        tags = self.families.likely_tags(branch)
        properties = {name: {"examples": values} for name, values in tags.items()}
        return {"allOf": [{"properties": properties}, copied]} if tags else copied

    def _copy_keyword(self, schema: Element, keyword: str, use: Use) -> Any:
        member = schema[keyword]
        if keyword == "$ref":
            return self._refer(schema.target(), use)
        if keyword == "type":
            return type_names(member)
        if keyword == "required":
            return [name.text for name in member.items() if name.text not in use.read_only]
        if keyword in keywords.SCHEMA_MAPS:
            inner = Use("value" if use.files == "properties" else "nowhere")
            members = member.members().items()
            return {
                name: self._copy(each, inner) for name, each in members if name not in use.read_only
            }
        if keyword == "allOf":
            return [self._copy(each, use) for each in member.items()]
        if keyword in UNIONS:
            # Those beside a discriminator are copied with their tags.
            branches = [] if property_of(schema) else member.items()
            return [self._copy(each, Use(use.files, read_only=use.read_only)) for each in branches]
        if keyword == "prefixItems" or (keyword == "items" and member.is_list):
            return [self._copy(each, ANYWHERE) for each in member.items()]
        if keyword in keywords.ONE_SCHEMA:
            has_files = (keyword, use.files) in _LEADS_TO_FILES
            return self._copy(member, Use("value" if has_files else "nowhere"))
        return _literal(member, schema) if keyword in ("enum", "const", "pattern") else member.value

    def _tagged(self, variant: Variant, use: Use) -> Any:
        schema = variant.schema
        if branches_of(schema):
            use = replace(use, kin="none")
        is_inline = use.kin == "none" and schema.at[-2:-1] in (("oneOf",), ("anyOf",))
        copied = self._copy(schema, use) if is_inline else {"$ref": self._define(schema, use)}
        if not variant.tags:
            return copied
        properties = {name: {"enum": values} for name, values in variant.tags.items()}
        return {"allOf": [{"properties": properties, "required": list(properties)}, copied]}

    def _refer(self, target: Element, use: Use) -> str:
        is_parent = use.heir is not None and self.families.inherits(use.heir, target)
        return self._define(target, replace(use, kin="parent" if is_parent else "none"))

    def _define(self, target: Element, use: Use) -> str:
        key = (target, Use(use.files, use.kin, use.is_open))
        if key not in self.names:
            name = portable_name(str(target.at[-1]) if target.at else target.file.stem)
            self.names[key] = distinct_name(name, self.names.values())
            self.pending.append(key)
        return f"#/$defs/{self.names[key]}"


def _applies(schema: Element, keyword: str, use: Use) -> bool:
    """A parent's list of its children would lead in a circle, and a closed part takes no value."""
    if keyword in UNIONS:
        return use.kin != "parent"
    if keyword == "additionalProperties" and use.is_open:
        return not schema[keyword].is_false
    return True


def _overlapping(schema: dict[str, Any]) -> dict[str, Any]:
    """Without a keyword that told two branches apart, `oneOf` would refuse the values of both."""
    changed = map_parts(schema, _overlapping)
    if "oneOf" in changed and "anyOf" not in changed:
        changed["anyOf"] = changed.pop("oneOf")
    return changed


def _annotations(schema: Element, wanted: tuple[str, ...]) -> dict[str, Any]:
    copied: dict[str, Any] = {}
    for keyword in filter(schema.has, wanted):
        member = schema[keyword]
        if keyword in _NOTES and member.text.strip():
            copied[keyword] = hide_credentials(member.text.strip())
        elif keyword == "nullable":
            copied[keyword] = member.is_true
        elif keyword in _SAMPLES and find_credential(ordered_json(member.value)) is None:
            copied[keyword] = _literal(member, schema)
    return copied


def _recursive_anchor(schema: Element) -> Element | None:
    """What `$recursiveRef: "#"` means: the nearest schema around it that is marked so."""
    around, found = schema.root, None
    for segment in schema.at:
        around = around[segment]
        found = around if around["$recursiveAnchor"].is_true else found
    return found


def _literal(element: Element, schema: Element) -> Any:
    """Under `type: string`, `enum: [1.10, true]` lists the texts that were typed."""
    value = element.value
    if element.is_list:
        return [_literal(item, schema) for item in element.items()]
    is_text = schema["type"].text == "string" or element.at[-1] == "pattern"
    return element.text if is_text and isinstance(value, int | float) else value
