"""What the text of code hints at: its literals, and the way in which it uses a name.

Nothing here understands code. A wrong clue costs one run, which shows that it was wrong.
"""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from ...freeze.regex.problems import pattern_problems

_QUOTED = re.compile(r""""((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'""")
_SLASHED = re.compile(r"(?<=[(=,:\s])/(?![/*\s])((?:\\.|[^/\\\n])+)/[a-z]*\s*[.,;)]")
_SUBSCRIPT = re.compile(r"""\[["']([\w-]+)["']\]|\.get\(["']([\w-]+)["'][^()]*\)""")
_PROPERTY = re.compile(r"[\w\])?]\.(?!length\b)([^\W\d]\w*)\b(?!\s*\()")
_DESTRUCTURED = re.compile(r"\{([\w\s,]+)\}\s*(?:=|\)\s*=>|of\b)")
_UNPACKED = re.compile(r"\b(\w+(?:, *\w+){1,15})\]? *= *\S+\.split\(")
_MEMBER = re.compile(r"""["']([^"'\n]+)["']:""")
_NUMBER = re.compile(r"(?<![\w.])\d{1,6}(?:\.\d+)?(?![\w.])", re.ASCII)
_PATTERN_SIGN = re.compile(r"\\[dws]|\[.+\]|\w\|\w")
_PARSERS = {"json": ("loads(", "JSON.parse("), "csv": ("DictReader(",)}
_ESCAPES = {"\\n": "\n", "\\t": "\t", "\\r": "\r"}
_LONGEST_WORD = 40

# Code may hold data. A pattern here may take quadratic time in a line, but never across lines.
_LONGEST_LINE = 300
_MOST_PATTERNS = 32

# What a use of the name NAME says about its value.
_USES = {
    "json": [r"(?:loads|JSON\.parse)\([^\n)]*\bNAME\b"],
    "digits": [r"(?:int|float|Decimal|Number|parseInt|parseFloat)\([\w.]*\bNAME[,)]"],
    "date": [r"(?:fromisoformat|strptime|Date|Date\.parse)\([\w.]*\bNAME\b"],
    "list": [
        r"(?:\bfor\b[^\n]*?\b(?:in|of) +|(?:sum|sorted|enumerate|join)\()[\w.]*\bNAME\b(?!\.)",
        r"\bNAME(?:\??\.(?:map|filter|reduce|forEach|join|sort|find|some|every)\(|\[\d|: list)",
    ],
    "object": [r"\bNAME(?:\??\.(?:items\(|keys\(|values\(|(?!length\b)\w+\b(?!\())|: dict)"],
    "number": [r"\bNAME(?: *[-*/%<>]|: int|: float)", r"(?<!=)[-*/%<>]=? *[\w.]*\bNAME\b(?!\.)"],
    "text": [
        r"\bNAME(?:\??\.(?:split|strip|trim|lower|upper|replace|match|toLower|starts|ends)|: str)",
        r"\bNAME *[=!]==? *[\"']",
        r"\bre\.\w+\([^\n]*\bNAME\)",
    ],
}


class Clues(NamedTuple):
    """What a source holds. In `source`, long lines are cut and subscripts become properties.

    `widths` are the numbers of parts into which it unpacks a text that it has split. `formats` are
    those that it parses, though perhaps not straight from an argument.
    """

    source: str
    words: list[str]
    patterns: list[str]
    separators: list[str]
    keys: list[str]
    numbers: list[float]
    widths: list[int]
    formats: list[str]

    def kinds_of(self, name: str) -> list[str]:
        return _kinds_of(self.source, name)

    def words_beside(self, name: str) -> list[str]:
        """The words on the lines that use the name. It may be compared with them."""
        beside = _quoted_beside(self.source, name)
        return [word for word in self.words if word in beside]


@cache
def clues_in(source: str, *, is_javascript: bool) -> Clues:
    source = "\n".join(line[:_LONGEST_LINE] for line in source.split("\n"))
    quoted = _quoted_in(source)
    keys = [first or second for first, second in _SUBSCRIPT.findall(source)]
    written = [each.replace("\\\\", "\\") for each in quoted if _PATTERN_SIGN.search(each)]
    if is_javascript:
        keys += _PROPERTY.findall(source)
        keys += re.findall(r"\w+", " ".join(_DESTRUCTURED.findall(source)))
        written += _SLASHED.findall(source)
    patterns = [
        re.sub(r"\(\?P<\w+>", "(", each).removeprefix("(?i)")
        for each in list(dict.fromkeys(written))[:_MOST_PATTERNS]
    ]
    texts = [
        re.sub(r"\\[ntr]", lambda found: _ESCAPES[found[0]], each)
        for each in dict.fromkeys(quoted)
        if 0 < len(each) <= _LONGEST_WORD and not _PATTERN_SIGN.search(each)
    ]
    # The keys of what it returns say nothing about what it takes.
    all_keys = {*keys, *_MEMBER.findall(source)}
    return Clues(
        source=_SUBSCRIPT.sub(lambda found: f".{found[1] or found[2]}", source),
        words=[each for each in texts if re.search(r"\w", each) and each not in all_keys],
        patterns=[each for each in patterns if not pattern_problems(each, guard=False)],
        separators=[each for each in texts if not re.search(r"\w", each)],
        keys=list(dict.fromkeys(keys)),
        numbers=[float(each) if "." in each else int(each) for each in _NUMBER.findall(source)],
        widths=[names.count(",") + 1 for names in _UNPACKED.findall(source)],
        formats=[name for name, calls in _PARSERS.items() if any(each in source for each in calls)],
    )


def _quoted_in(source: str) -> list[str]:
    return [double or single for double, single in _QUOTED.findall(source)]


@cache
def _quoted_beside(source: str, name: str) -> set[str]:
    uses = filter(re.compile(rf"\b{re.escape(name)}\b").search, source.split("\n"))
    return set(_quoted_in("\n".join(uses)))


@cache
def _kinds_of(source: str, name: str) -> list[str]:
    return [
        kind
        for kind, uses in _USES.items()
        if any(re.search(use.replace("NAME", re.escape(name)), source) for use in uses)
    ]
