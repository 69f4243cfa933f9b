"""The `args` of a tool that the file declares itself."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from ...json_texts import map_texts
from ..base.conversion import Conversion, JsonObject
from ..base.fields import Fields
from .settings import texts_of
from .texts import frozen_text


def convert_arguments(
    conversion: Conversion, tool: Fields, also_required: Collection[str] = ()
) -> JsonObject:
    declared, required = tool.child("args"), [*texts_of(tool, "required"), *also_required]
    arguments = {}
    for name in declared.members:
        written = declared.raw(name)
        schema = {"type": written} if isinstance(written, str) else declared.get(name, JsonObject())
        schema = frozen_schema(conversion, {"type": "string", **schema}, declared.at(name))
        # People mark an argument so, although docker-agent reads only the list.
        is_marked = isinstance(schema.get("required"), bool) and schema.pop("required")
        if name not in required and not is_marked:
            schema["optional"] = True
        is_plain = len(schema) == 1 and isinstance(schema["type"], str)
        arguments[name] = schema["type"] if is_plain else schema
    return arguments


def frozen_schema(conversion: Conversion, schema: Any, at: str) -> Any:
    return map_texts(schema, lambda text: frozen_text(conversion, text, at))
