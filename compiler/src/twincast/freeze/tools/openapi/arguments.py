"""A tool's arguments, which come from parameters and a body and share one namespace."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from twincast_runtime.spec import PathTemplate, Template

from ...base.credentials import hide_credentials
from ...base.scopes import closed_object
from ...base.templates import path
from ..names import distinct_name
from .elements import Element
from .schemas import ANYWHERE, SchemaCopier, Use

Pairs: TypeAlias = list[tuple[str, Template]]

# Some providers refuse a property such as `$top` or `page[size]`.
_PUNCTUATION = re.compile(r"[^\w.-]+")


@dataclass(frozen=True)
class Input:
    """A parameter, a member of a body or a whole body. `element` holds its `style`, if any."""

    name: str
    location: str
    element: Element
    schema: Element
    required: bool
    description: str = ""
    as_json: bool = False

    def __str__(self) -> str:
        if self.location == "body":
            return f"The form field `{self.name}`"
        return f"The {self.location} parameter `{self.name}`"


@dataclass
class Arguments:
    """Builds one tool's input schema, and gives each argument a name of its own.

    The arguments must also fit one of the `alternatives`, if there are any.
    """

    copier: SchemaCopier
    properties: dict[str, Any] = field(default_factory=dict)
    required: list[str] = field(default_factory=list)
    alternatives: list[Any] = field(default_factory=list)

    def input_schema(self, origin: Element) -> Any:
        schema = closed_object(self.properties, self.required)
        if self.alternatives:
            schema["anyOf"] = self.alternatives
        return self.copier.lower(schema, origin)

    def add(self, given: Input, use: Use = ANYWHERE) -> PathTemplate:
        """Declares an argument, and returns the template of its value."""
        at = ("properties", self.free_name(given))
        return self.declare(given, self.copier.copy(given.schema, at, use))

    def declare(self, given: Input, schema: Any) -> PathTemplate:
        """Like `add`, with another schema than the document's."""
        name = self.free_name(given)
        if given.description and isinstance(schema, dict):
            schema = schema | {"description": hide_credentials(given.description)}
        self.properties[name] = schema
        if given.required:
            self.required.append(name)
        return {**path("$", name), "filters": ["json"] if given.as_json else []}

    def free_name(self, given: Input) -> str:
        name = "_".join(filter(None, _PUNCTUATION.split(given.name))) or given.location
        if name in self.properties:
            name = f"{given.location}_{name}"
        return distinct_name(name, self.properties)
