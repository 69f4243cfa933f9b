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
_UNPACKED = re.compile(r"(\w+(?:, *\w+)+)\]? *= *\S+\.split\(")
_NUMBER = re.compile(r"(?<![\w.])\d{1,6}(?:\.\d+)?(?![\w.])", re.ASCII)
_PATTERN_SIGN = re.compile(r"\\[dws]|\[.+\]|\w\|\w")
_ESCAPES = {"\\n": "\n", "\\t": "\t", "\\r": "\r"}
_LONGEST_WORD = 40

# What a use of the name NAME says about its value.
_USES = {
    "json": [r"(?:loads|JSON\.parse)\([^\n]*\bNAME\b"],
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
    """What a source holds. In `source` itself, subscripts are rewritten as properties.

    `widths` are the numbers of parts into which it unpacks a text that it has split.
    """

    source: str
    words: list[str]
    patterns: list[str]
    separators: list[str]
    keys: list[str]
    numbers: list[float]
    widths: list[int]

    def kinds_of(self, name: str) -> list[str]:
        return _kinds_of(self.source, name)

    def words_beside(self, name: str) -> list[str]:
        """The words on the lines that use the name. It may be compared with them."""
        uses = re.findall(rf"^.*\b{re.escape(name)}\b.*$", self.source, re.MULTILINE)
        return [word for word in self.words if any(word in line for line in uses)]


@cache
def clues_in(source: str, *, is_javascript: bool) -> Clues:
    quoted = [double or single for double, single in _QUOTED.findall(source)]
    keys = [first or second for first, second in _SUBSCRIPT.findall(source)]
    written = [each.replace("\\\\", "\\") for each in quoted if _PATTERN_SIGN.search(each)]
    if is_javascript:
        keys += _PROPERTY.findall(source)
        keys += re.findall(r"\w+", " ".join(_DESTRUCTURED.findall(source)))
        written += _SLASHED.findall(source)
    patterns = [re.sub(r"\(\?P<\w+>", "(", each).removeprefix("(?i)") for each in written]
    texts = [
        re.sub(r"\\[ntr]", lambda found: _ESCAPES[found[0]], each)
        for each in dict.fromkeys(quoted)
        if 0 < len(each) <= _LONGEST_WORD and not _PATTERN_SIGN.search(each)
    ]
    # The keys of what it returns say nothing about what it takes.
    words = [each for each in texts if not re.search(rf"{re.escape(each)}[\"']:", source)]
    return Clues(
        source=_SUBSCRIPT.sub(lambda found: f".{found[1] or found[2]}", source),
        words=[each for each in words if re.search(r"\w", each) and each not in keys],
        patterns=[each for each in patterns if not pattern_problems(each, guard=False)],
        separators=[each for each in texts if not re.search(r"\w", each)],
        keys=list(dict.fromkeys(keys)),
        numbers=[float(each) if "." in each else int(each) for each in _NUMBER.findall(source)],
        widths=[names.count(",") + 1 for names in _UNPACKED.findall(source)],
    )


@cache
def _kinds_of(source: str, name: str) -> list[str]:
    return [
        kind
        for kind, uses in _USES.items()
        if any(re.search(use.replace("NAME", re.escape(name)), source) for use in uses)
    ]
