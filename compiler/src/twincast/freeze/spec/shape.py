"""The engine's `Spec` type as a validator and as a JSON Schema.

Before Python 3.12, pydantic refuses `typing.TypedDict`. Translating the few forms that `Spec`
uses spares the engine an import of `typing_extensions`.
"""

from __future__ import annotations

import functools
from types import NoneType, UnionType
from typing import (
    Any,
    Literal,
    NotRequired,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from pydantic_core import CoreSchema, core_schema

from twincast_runtime.spec import Spec

_SCALARS: dict[Any, CoreSchema] = {
    Any: core_schema.any_schema(),
    NoneType: core_schema.none_schema(),
    bool: core_schema.bool_schema(strict=True),
    int: core_schema.int_schema(strict=True),
    float: core_schema.float_schema(strict=True, allow_inf_nan=False),
    str: core_schema.str_schema(strict=True),
}


@functools.cache
def snapshot_shape(part: Any = Spec) -> CoreSchema:
    """The shape of a snapshot, or of another `TypedDict` that is made of its parts."""
    definitions: dict[str, CoreSchema] = {}
    root = _translate(part, definitions)
    return core_schema.definitions_schema(root, list(definitions.values()))


def _translate(annotation: Any, definitions: dict[str, CoreSchema]) -> CoreSchema:
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    if is_typeddict(annotation):
        return _reference(annotation, definitions)
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return core_schema.literal_schema(list(arguments))
    members = [_translate(argument, definitions) for argument in arguments]
    if origin is list:
        return core_schema.list_schema(members[0])
    if origin is tuple:
        return core_schema.tuple_schema(members)
    if origin is dict:
        return core_schema.dict_schema(*members)
    if origin in (Union, UnionType):
        return core_schema.union_schema([*members])
    raise TypeError(f"The snapshot's schema has no form for {annotation!r}.")


def _reference(typed_dict: Any, definitions: dict[str, CoreSchema]) -> CoreSchema:
    name = typed_dict.__name__
    if name not in definitions:
        # Templates contain templates, so the name is taken before its fields are translated.
        definitions[name] = core_schema.any_schema()
        hints = get_type_hints(typed_dict, localns={"Json": Any}, include_extras=True)
        fields = {key: _field(annotation, definitions) for key, annotation in hints.items()}
        definitions[name] = core_schema.typed_dict_schema(fields, ref=name, extra_behavior="forbid")
    return core_schema.definition_reference_schema(name)


def _field(annotation: Any, definitions: dict[str, CoreSchema]) -> core_schema.TypedDictField:
    is_optional = get_origin(annotation) is NotRequired
    schema = _translate(get_args(annotation)[0] if is_optional else annotation, definitions)
    return core_schema.typed_dict_field(schema, required=not is_optional)
