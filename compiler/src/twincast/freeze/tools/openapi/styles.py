"""Turns `style`, `explode` and `allowReserved` into what an engine needs to write a value.

https://spec.openapis.org/oas/v3.1.2.html#style-examples has the table. A value that an engine
writes that way by itself gets no `Style`.
"""

from __future__ import annotations

from collections.abc import Collection
from urllib.parse import quote

from twincast_runtime.spec import PathTemplate, Style

from ...base.scopes import closed_object
from ...base.templates import FrozenPart, path
from .arguments import Arguments, Input, Pairs
from .elements import Element, invalid
from .facets import COLLECTIONS, all_properties, allows_null, items_of, plain_properties, types_of

# For each style, what parts the items of one field.
_DELIMITERS = {
    "form": ",",
    "simple": ",",
    "cookie": ",",
    "spaceDelimited": " ",
    "pipeDelimited": "|",
    "deepObject": ",",
}
# For each style of a path, its first mark and what parts exploded fields.
_PATH_MARKS = {"simple": ("", ","), "label": (".", "."), "matrix": (";", ";")}


def add_to_path(given: Input, arguments: Arguments) -> list[FrozenPart]:
    name = _style_name(given, _PATH_MARKS, "simple")
    mark, exploded = _PATH_MARKS[name]
    value = arguments.add(given)
    # Without a style, an engine would write null as a word.
    if given.as_json or not (_is_collection(given) or allows_null(given.schema)):
        return [f";{quote(given.name, '')}=" if name == "matrix" else mark, value]
    style = _style(given.schema, ",")
    if given.element["explode"].flag():
        style |= {"spread": "flat", "separator": exploded}
    style["name"] = given.name if name == "matrix" else ""
    return [mark, {**value, "style": style}]


def add_to_header(given: Input, arguments: Arguments) -> PathTemplate:
    value = arguments.add(given)
    if not _is_collection(given):
        return value
    style = _style(given.schema, ",")
    style["spread"] = "flat" if given.element["explode"].flag() else "none"
    return {**value, "style": style}


def add_to_pairs(
    given: Input, arguments: Arguments, beside: list[Input], frozen: Collection[str] = ()
) -> Pairs:
    """The pairs of a query, a form or a cookie. None of them has a name that is `frozen`.

    Nor has one that the schema does not list the name of an input `beside` it, as it would get
    past that input's schema and guards.
    """
    listed = all_properties(given.schema).keys()
    own = {given.name, *listed, *(f"{given.name}[{key}]" for key in listed)}
    style = pair_style(given, [*frozen, *(each.name for each in beside if each.name not in own)])
    members = plain_properties(given.schema) if style and _lists_its_pairs(given, style) else None
    if style is None or members is None:
        return [(given.name, with_style(arguments.add(given), style))]
    name, copy = arguments.free_name(given), arguments.copier.copy
    sent = {key: each for key, each in members.items() if key not in style["omit"]}
    properties = {
        key: copy(each.schema, ("properties", name, "properties", key))
        for key, each in sent.items()
    }
    required = [key for key, each in sent.items() if each.required]
    arguments.declare(given, closed_object(properties, required))
    is_deep = style["spread"] == "deep"
    return [(f"{given.name}[{key}]" if is_deep else key, path("$", name, key)) for key in sent]


def pair_style(given: Input, frozen: Collection[str] = (), is_part: bool = False) -> Style | None:
    """Nothing is percent-encoded in a part of a multipart body."""
    style = _style(given.schema, "")
    style["reserved"] = given.location != "cookie" and given.element["allowReserved"].is_true
    # A schema that names no type allows a list too, which matters where a style is asked for.
    is_open = not types_of(given.schema) and (given.element["style"] or given.element["explode"])
    if given.as_json or not (is_open or _is_collection(given)):
        return style if style["reserved"] else None
    # An exploded value has no delimiter, so a style that is not known changes nothing.
    is_exploded = given.element["explode"].is_true or not _is_collection(given)
    name = _style_name(given, _DELIMITERS, "form", is_needed=not is_exploded)
    if name == "deepObject":
        start = f"{given.name}["
        style["spread"] = "deep"
        style["omit"] = [
            key[len(start) :].partition("]")[0] for key in frozen if key.startswith(start)
        ]
    elif not given.element["explode"].flag(default=name in ("form", "cookie")):
        style["separator"] = _DELIMITERS[name] if is_part else quote(_DELIMITERS[name], ",")
    elif "object" in types_of(given.schema) or style["reserved"]:
        style |= {"spread": "flat", "omit": list(frozen)}
    else:
        return None
    return style


def other_members(named: Collection[str]) -> Style:
    """The style that sends each member of an object as a field, but for those that are `named`."""
    style = _plain_style("")
    style |= {"spread": "flat", "omit": list(named)}
    return style


def with_style(value: PathTemplate, style: Style | None) -> PathTemplate:
    return {**value, "style": style} if style else value


def _style(schema: Element, separator: str) -> Style:
    return {**_plain_style(separator), "first": list(all_properties(schema))}


def _plain_style(separator: str) -> Style:
    return Style(spread="none", separator=separator, name="", first=[], omit=[], reserved=False)


def _style_name(
    given: Input, known: Collection[str], default: str, *, is_needed: bool = True
) -> str:
    written = given.element["style"]
    if not written.text or written.text in known:
        return written.text or default
    cause, fix = f"{given} cannot have the style `{written.text}`.", "Mend the document."
    if is_needed:
        raise invalid(written, cause, fix)
    written.warn("invalid-openapi", f"{cause} It is sent as `{default}`.", fix)
    return default


def _is_collection(given: Input) -> bool:
    return not given.as_json and bool(types_of(given.schema) & COLLECTIONS)


def _lists_its_pairs(given: Input, style: Style) -> bool:
    """Whether the compiler can name each pair of a spread object, given a list of its members."""
    is_object = types_of(given.schema) - {"null"} == {"object"}
    if style["spread"] == "none" or style["reserved"] or not is_object:
        return False
    members = [each for schemas in all_properties(given.schema).values() for each in schemas]
    types = {kind for each in members for kind in types_of(each)}
    item_types = {kind for each in members for item in items_of(each) for kind in types_of(item)}
    if "object" in types or item_types & COLLECTIONS:
        return False
    # The services that take deep forms want brackets after the name of a list.
    return not (given.location == "body" and style["spread"] == "deep" and "array" in types)
