"""Shapes as TypeScript types."""

import json

from twincast.emit.render import doc_comment, literal
from twincast.emit.shapes import Choice, Constant, Dictionary, Record, Scalar, Sequence, Shape

SCALARS = {
    "any": "unknown",
    "never": "never",
    "null": "null",
    "boolean": "boolean",
    "string": "string",
    "number": "number",
    "integer": "number",
    "big integer": "number | bigint",
    "file": "HostFile",
}


def spell(shape: Shape, indent: str = "") -> str:
    match shape:
        case Scalar(kind):
            return SCALARS[kind]
        case Constant(value):
            return json.dumps(value, ensure_ascii=False)
        case Sequence(item):
            return f"Array<{spell(item, indent)}>"
        case Dictionary(value):
            return f"Record<string, {spell(value, indent)}>"
        case Choice(options):
            return " | ".join(dict.fromkeys(spell(option, indent) for option in options))
        case Record():
            return _spell_record(shape, indent)


def _spell_record(record: Record, indent: str) -> str:
    inner = indent + "  "
    lines = []
    for field in record.fields:
        if field.description:
            lines.append(doc_comment(field.description))
        mark = "" if field.required else "?"
        lines.append(f"{literal(field.key)}{mark}: {spell(field.shape, inner)};")
    if not record.closed:
        lines.append("[key: string]: unknown;")
    return "{\n" + "".join(f"{inner}{line}\n" for line in lines) + indent + "}"
