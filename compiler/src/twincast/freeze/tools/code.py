"""The `code` kind of tool: a function `main` in Python or JavaScript."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import SkipValidation

from ...source.code import CodeLimits, JavaScriptCode, PythonCode
from ...source.document import KeyPath
from ...source.tools import DeclaredToolEntry
from ..base.context import Context
from ..base.frozen_text import freeze_text
from ..base.toolbox import FrozenTool
from ..code import LANGUAGES, freeze_code
from ..code.arguments import ByName
from .arguments import freeze_arguments
from .kind import ToolKind

_ADDING_ARGUMENTS = ("$ref", "allOf", "anyOf", "oneOf", "if", "dependentSchemas")


class CodeToolEntry(DeclaredToolEntry):
    """A tool that runs code. `main` gets the arguments by name, and returns JSON."""

    # It is read once its language is known, so that a mistake is not reported for both.
    code: Annotated[PythonCode | JavaScriptCode, SkipValidation]


def freeze_code_step(
    context: Context, name: str, entry: CodeLimits, at: KeyPath, arguments: Iterable[str]
) -> FrozenTool | None:
    """A tool for code that is written where it is called, with `arguments` of any type.

    `at` is the path of the entry's key `python` or `javascript`.
    """
    properties: dict[str, Any] = {argument: {} for argument in arguments}
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    code = freeze_code(context, entry, at, ByName(list(properties), [], "with"))
    return code and FrozenTool(name, "", schema, True, False, "code", code)


def _freeze(context: Context, entry: CodeToolEntry, name: str, at: KeyPath) -> list[FrozenTool]:
    description = freeze_text(context, entry.description, (*at, "description"))
    schema = freeze_arguments(context, entry, at)
    language = context.kind_of((*at, "code"), LANGUAGES)
    section = context.read(LANGUAGES[language], (*at, "code")) if language else None
    if language is None or section is None:
        return []
    arguments = _arguments_in(schema, "args" if entry.input_schema is None else "input_schema")
    code = freeze_code(context, section, (*at, "code", language), arguments)
    if code is None:
        return []
    read_only = entry.read_only is not False
    return [FrozenTool(name, description, schema, read_only, entry.ends_run, "code", code)]


def _arguments_in(schema: Any, place: str) -> ByName | None:
    """None unless the schema plainly lists them."""
    if "properties" not in schema or any(keyword in schema for keyword in _ADDING_ARGUMENTS):
        return None
    required = schema.get("required", [])
    optional = [name for name in schema["properties"] if name not in required]
    return ByName(list(dict.fromkeys([*schema["properties"], *required])), optional, place)


KIND = ToolKind(CodeToolEntry, _freeze)
