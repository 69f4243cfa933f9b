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

# These are names and no imports, so JavaScript itself would find them missing only in a call.
_HOST_CALL = re.compile(
    r"""
      //.* | /\*[\s\S]*?\*/ | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' | `(?:\\.|[^`\\])*`
    | (?:^|[=;]|=>|\bawait|\breturn) [ \t]* (?P<name>fetch|require)\( (?![^()]*\)\s*\{)
      (?:["'](?P<text>[^"'\n]*)["'])?
    | (?<![\w.$]) (?P<global>
          (?:URL|URLSearchParams|TextEncoder|TextDecoder|structuredClone|setTimeout) (?=\()
        | (?:Buffer|Intl) (?=\.\w) | module\.exports | process\.env
      )
    """,
    re.VERBOSE | re.MULTILINE,
)
_DECLARING = r"\b(class|function|const|let|var|typeof)\s+"
_INSTEAD = {
    "module.exports": "Remove it. A function `main` at the top level is found without it.",
    "process.env": "Code reaches no variable. Pass what it needs as an argument.",
    "dateutil": "Use `datetime` and `zoneinfo`.",
    "pytz": "Use `zoneinfo`.",
}


def report_import(listing: Listing, language: Language, name: str, offset: int) -> None:
    cause = f"The code uses `{name}`, which its interpreter does not have."
    listing.report(offset, "unavailable-import", cause, _fix(language, name))


def check_host_calls(listing: Listing) -> None:
    """Reports JavaScript's uses of what only hosts have, unless it defines or tests for them."""
    for call in _HOST_CALL.finditer(listing.source):
        group = "name" if call["name"] else "global"
        name = call[group]
        if name and not re.search(rf"{_DECLARING}{name.partition('.')[0]}\b", listing.source):
            wanted = call["text"] if name == "require" and call["text"] else name
            report_import(listing, "javascript", wanted, call.start(group))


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
