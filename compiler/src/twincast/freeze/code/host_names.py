"""Finds JavaScript's uses of what only Node and browsers have.

These are names and no imports, so the interpreter would find them missing only in a call.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

_NOT_CODE = re.compile(
    r"""
      //.* | /\*[\s\S]*?\*/ | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' | `(?:\\[\s\S]|[^`\\])*`
    | (?:(?<=[-=(,:;!&|?{}\[>+\n])|(?<=\breturn)) [ \t]*
      /(?![/*]) (?:\\.|\[(?:\\.|[^]\\\n])*\]|[^[/\\\n])+ /
    """,
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(r"\$\{([^{}]*)\}")

_CALLED = r"\((?![^()]*\)\s*\{)"
_FUNCTIONS = "fetch require URL URLSearchParams TextEncoder TextDecoder structuredClone setTimeout"
# What follows each name where it is the host's.
_USES = dict.fromkeys(_FUNCTIONS.split(), _CALLED) | {
    "Buffer": r"\.\w",
    "Intl": r"\.\w",
    "module": r"(\.exports)\b",
    "process": r"(\.env)\b",
}
_REQUIRED = re.compile(r"""require\(["']([^"'\n]+)""")


def host_names(source: str) -> Iterator[tuple[str, int]]:
    """Each use with its offset. A name that also stands in any other way may be the code's own."""
    code = _only_code(source)
    for name, use in _USES.items():
        mentions = [each.start() for each in re.finditer(rf"(?<![\w.$]){name}(?![\w$])", code)]
        as_the_hosts = re.compile(rf"(?<!function ){name}{use}")
        uses = [found for at in mentions if (found := as_the_hosts.match(code, at))]
        if len(uses) == len(mentions):
            for found in uses:
                required = _REQUIRED.match(source, found.start())
                yield required[1] if required else name + "".join(found.groups()), found.start()


def _only_code(source: str) -> str:
    """The source with spaces for its comments and literals, so that offsets stay as they are."""
    return _NOT_CODE.sub(lambda found: _blanked(found[0]), source)


def _blanked(literal: str) -> str:
    if not literal.startswith("`"):
        return " " * len(literal)
    parts = _PLACEHOLDER.split(literal)
    return "".join(
        f" ({_only_code(part)})" if index % 2 else " " * len(part)
        for index, part in enumerate(parts)
    )
