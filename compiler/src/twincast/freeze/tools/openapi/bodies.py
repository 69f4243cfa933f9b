"""An operation's request body: JSON, a form, a file or a text."""

from __future__ import annotations

import contextlib
from dataclasses import replace
from typing import NamedTuple

from twincast_runtime.spec import BodyTemplate, PathTemplate, Template
from twincast_runtime.values.media import is_media_type, is_textual

from ....diagnostics import WorkflowError
from ...base.scopes import FILE_SCHEMA
from ...base.templates import object_of
from ..http import READING_METHODS
from .arguments import Arguments, Input
from .elements import Element, RefusalError, unsupported
from .facets import (
    COLLECTIONS,
    COMBINATIONS,
    all_properties,
    facets,
    holds_bytes,
    items_of,
    plain_properties,
    required_names,
    types_of,
    writable_properties,
)
from .forms import freeze_form, freeze_multipart, freeze_unnamed_file, has_fields
from .media import (
    FORM_TYPE,
    JSON_LINES,
    bare_type,
    json_type_in,
    media_types,
    takes_json,
    text_schema,
    text_type,
)
from .operations import Operation
from .variants import add_variants

_MULTIPART_TYPE = "multipart/form-data"
_BYTES_TYPE = "application/octet-stream"
_ANY_TYPE = ("*/*", "application/*")


class Body(NamedTuple):
    """A body, and its media type unless that depends on a file."""

    media_type: str | None
    template: BodyTemplate


def freeze_body(operation: Operation, arguments: Arguments, wanted: str) -> Body | None:
    """The body in the type that is `wanted`, or else in the one that suits a model best."""
    body = operation.element["requestBody"].resolved()
    written = media_types(body["content"])
    matches = {name: each for name, each in written.items() if bare_type(name) == bare_type(wanted)}
    written = matches or written
    if not written:
        return None
    description = body["description"].text.strip()
    whole = Input("body", "request", body, body["schema"], body["required"].flag(), description)
    if operation.method in READING_METHODS:
        if not all(_is_empty(each["schema"]) for each in written.values()):
            _leave_out(operation, whole)
        return None
    offered = {bare_type(name): each for name, each in written.items()}
    if (media_type := json_type_in(written)) and _suits_json(written[media_type], offered):
        return Body(media_type, _freeze_json(whole, written[media_type], arguments))
    forms = {name: each for name, each in offered.items() if has_fields(each["schema"])}
    form, multipart = forms.get(FORM_TYPE), forms.get(_MULTIPART_TYPE)
    if form is not None and (multipart is None or not _has_files(multipart["schema"])):
        return Body(FORM_TYPE, freeze_form(whole, form, arguments))
    if multipart is not None:
        return Body(None, freeze_multipart(whole, multipart, arguments))
    for name, media in written.items():
        if found := _freeze_other(whole, name, media, arguments, is_alone=len(offered) == 1):
            return found
    if _MULTIPART_TYPE in offered and holds_bytes(offered[_MULTIPART_TYPE]["schema"]):
        return Body(None, freeze_unnamed_file(offered[_MULTIPART_TYPE]["schema"], arguments))
    cause = f"The body is {' or '.join(written)}, in which its schema cannot be written."
    raise unsupported(body["content"], cause)


def _leave_out(operation: Operation, whole: Input) -> None:
    cause = f"A {operation.method} request cannot have a body."
    if whole.required:
        raise unsupported(whole.element, cause)
    cause = f"In `{operation.label}`: {cause} This one is optional, and is not offered."
    whole.element.warn("unsupported-operation", cause, "Use a POST operation if it is needed.")


def _is_empty(schema: Element) -> bool:
    is_closed = schema.resolved()["additionalProperties"].is_false
    return is_closed and not all_properties(schema)


def _has_files(schema: Element) -> bool:
    return any(holds_bytes(each) for members in all_properties(schema).values() for each in members)


def _suits_json(media: Element, offered: dict[str, Element]) -> bool:
    """False if it requires a file that multipart can carry. Other files are warned of."""
    files = _binary_properties(media["schema"])
    fix = f"If the service takes {_MULTIPART_TYPE}, correct the document."
    # A fault in a type that is not used refuses nothing.
    with contextlib.suppress(RefusalError, WorkflowError):
        if multipart := offered.get(_MULTIPART_TYPE):
            parts = _binary_properties(multipart["schema"])
            if parts.keys() & files.keys() & required_names(media["schema"]):
                return False
            files |= parts
            fix = f"Choose by `Content-Type` under `headers`: {_MULTIPART_TYPE}, or the JSON type."
    for name, member in files.items():
        cause = f"The body is sent as JSON, in which `{name}` cannot be a file."
        member.warn("unchecked-schema", cause, fix)
    return True


def _binary_properties(schema: Element) -> dict[str, Element]:
    """A `contentMediaType` such as `text/html` is at home in JSON, and these are not."""
    return {
        name: member
        for name, (member, _) in writable_properties(schema).items()
        for each in (member, *items_of(member))
        for facet in facets(each, COMBINATIONS)
        if facet["format"].text == "binary" or facet["contentMediaType"].text == _BYTES_TYPE
    }


def _freeze_json(whole: Input, media: Element, arguments: Arguments) -> Template:
    """A JSON body. A plain object's properties each become an argument, as models prefer."""
    schema = media["schema"]
    properties = plain_properties(schema)
    members = None
    if properties is not None and (variants := arguments.copier.families.variants_in(schema)):
        members = add_variants(properties, variants, arguments)
    elif properties is not None:
        members = {
            name: arguments.add(Input(name, "body", each.schema, each.schema, each.required))
            for name, each in properties.items()
        }
    return arguments.add(replace(whole, schema=schema)) if members is None else object_of(members)


def _freeze_other(
    whole: Input, written: str, media: Element, arguments: Arguments, *, is_alone: bool
) -> Body | None:
    """None for a structure in a format that is not JSON, such as XML."""
    name, schema = bare_type(written), media["schema"]
    given = replace(whole, schema=schema, required=True)
    is_structure = bool(types_of(schema) & COLLECTIONS)
    is_bytes = not is_structure and holds_bytes(schema)
    if name in _ANY_TYPE and not is_bytes:
        return Body("application/json", _freeze_json(whole, media, arguments))
    if name.startswith("multipart/") or not (is_media_type(name) or name.endswith("/*")):
        return None
    if is_structure and takes_json(name):
        return Body(name, _freeze_json(whole, media, arguments))
    items = items_of(schema)
    if items and JSON_LINES.search(name) and all(types_of(each) == {"object"} for each in items):
        lines: PathTemplate = {
            **arguments.add(given),
            "filters": [{"kind": "join", "separator": "\n"}],
        }
        return Body(name, {"kind": "verbatim", "json": lines})
    if is_structure and (all_properties(schema) or "array" in types_of(schema)):
        return None
    if is_bytes or not (is_textual(name) or "string" in types_of(schema)):
        file = arguments.declare(given, FILE_SCHEMA)
        is_fixed = is_media_type(name) and (is_alone or name == _BYTES_TYPE)
        return Body(name if is_fixed else None, {"kind": "raw", "file": file})
    media_type = text_type(written) if is_media_type(name) else "text/plain"
    if types_of(schema) - {"null"} == {"string"}:
        text = arguments.add(given)
    elif types_of(schema) & {"integer", "number", "boolean"}:
        return Body(media_type, arguments.add(given))
    else:
        text = arguments.declare(given, text_schema(media_type))
    return Body(media_type, {"kind": "verbatim", "json": text})
