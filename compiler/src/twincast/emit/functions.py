"""The host functions of a snapshot, as the generated types describe them."""

from dataclasses import replace
from typing import NamedTuple

from twincast.emit.shapes import Record, Scalar, Sequence, Shape, shape_of
from twincast.freeze.base.scopes import FILE_SCHEMA
from twincast_runtime.spec import Spec, host_functions


class Function(NamedTuple):
    name: str
    description: str
    arguments: Shape


def functions_of(spec: Spec) -> list[Function]:
    return [
        Function(name, tool["description"], _with_files(shape_of(tool["input_schema"])))
        for name, tool in host_functions(spec).items()
    ]


def _with_files(shape: Shape) -> Shape:
    """A function gets a file with its bytes, which the schema does not have."""
    if shape == shape_of(FILE_SCHEMA):
        return Scalar("file")
    if isinstance(shape, Sequence):
        return Sequence(_with_files(shape.item))
    if isinstance(shape, Record):
        fields = (replace(field, shape=_with_files(field.shape)) for field in shape.fields)
        return replace(shape, fields=tuple(fields))
    return shape
