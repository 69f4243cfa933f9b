"""Reports what code asks for and its interpreter does not have, with what to do instead."""

from __future__ import annotations

import re

from twincast_runtime.spec import Language

from ... import interpreters
from ...diagnostics import closest
from .listing import Listing

_HTTP_CLIENTS = re.compile(
    r"(aiohttp|https?|httplib2|httpx|requests|socket|ssl|urllib\.(error|request)|urllib3)(\..*)?"
    r"|axios|(node-)?fetch|got|node:https?|undici"
)
_USE_HTTP_TOOL = (
    "Code reaches no network. Make the request with an HTTP tool, and give the code its result."
)

_INSTEAD = {
    "module.exports": "Remove it. A function `main` at the top level is found without it.",
    "process.env": "Code reaches no variable. Pass what it needs as an argument.",
    "dateutil": "Use `datetime` and `zoneinfo`.",
    "pytz": "Use `zoneinfo`.",
}


def report_import(listing: Listing, language: Language, name: str, offset: int) -> None:
    cause = f"The code uses `{name}`, which its interpreter does not have."
    listing.report(offset, "unavailable-import", cause, _fix(language, name))


def _fix(language: Language, name: str) -> str:
    if _HTTP_CLIENTS.fullmatch(name):
        return _USE_HTTP_TOOL
    if name in _INSTEAD:
        return _INSTEAD[name]
    if language == "javascript":
        return "Use only the language's own objects, or copy what you need into the code."
    modules = interpreters.modules()
    if (top := name.partition(".")[0]) in modules:
        return f"`{top}` is there, but not this part of it. Check the spelling, or do without it."
    if match := closest(name, modules):
        return f"Did you mean `{match}`?"
    return f"No package can be installed. These modules are there: {', '.join(modules)}."
