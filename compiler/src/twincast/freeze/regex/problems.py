"""Checks a regular expression, so that both engines take it, agree on it and finish quickly."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from regress import Regex, RegressError

from twincast_runtime.values.patterns.syntax import (
    ANCHORS,
    ESCAPE,
    LOOKAROUNDS,
    Alternation,
    Assertion,
    PatternNode,
    Repeat,
    Token,
    bounds,
    build_tree,
    tokenize,
)
from twincast_runtime.values.text import well_formed

from .cost import exponential_repeat
from .tree import can_be_empty

_MAX_LENGTH = 4000
_MAX_NESTING = 32
# In a guard, a higher count costs as much as an open end.
_MAX_GUARD_COUNT = 1000
_SUGGESTED_COUNT = 64

_ESCAPES = re.compile(ESCAPE, re.VERBOSE | re.DOTALL)
_HANGUL = re.compile(r"[\u1100-\u11ff\u3130-\u318f\uac00-\ud7a3]")
_HALF_A_PAIR = re.compile(r"\\u(?:\{0*)?d[89a-f][0-9a-f]{2}\}?", re.IGNORECASE)
_FOREIGN_ESCAPES = {r"\A": "^", r"\Z": "$", r"\z": "$", r"\h": r"[ \t]"}
# Scripts from Unicode 17, which the oldest supported Node does not know.
_NEW_SCRIPT = re.compile(r"=(?:Beria_Erfe|Berf|Sidetic|Sidt|Tai_Yo|Tayo|Tolong_Siki|Tols)\}")


@dataclass(frozen=True)
class PatternProblem:
    message: str
    fix: str
    warning: bool = False


def pattern_problems(pattern: str, *, guard: bool, flags: str = "") -> list[PatternProblem]:
    """List what is wrong with a pattern. A guard faces untrusted text, and has stricter rules."""
    if len(pattern) > _MAX_LENGTH:
        message = f"The pattern is longer than {_MAX_LENGTH} characters."
        return [PatternProblem(message, "Split it into several patterns.")]
    tokens = tokenize(pattern)
    problems = [
        *_group_problems(tokens),
        *_escape_problems(tokens, flags),
        *_count_problems(tokens),
    ]
    problems = problems or _syntax_problems(pattern)
    if problems:
        return list(dict.fromkeys(problems))
    tree = build_tree(tokens)
    problems = _cost_problems(tree, pattern, flags) + _floating_problems(tree, tokens)
    if guard and not problems:
        problems = list(_guard_problems(tree, pattern))
    return problems + _boundary_warnings(tokens)


def _group_problems(tokens: list[Token]) -> Iterator[PatternProblem]:
    names = set()
    for text in (token.text for token in tokens):
        if not text.startswith("(?") or text == "(?:" or text in LOOKAROUNDS:
            continue
        if text == "(?P":
            yield PatternProblem("`(?P` is Python's syntax.", r"Write `(?<name>…)` or `\k<name>`.")
        elif re.fullmatch(r"\(\?[a-z-]", text):
            yield PatternProblem(
                "Inline flags such as `(?i)` do not work on Node 20.",
                "Remove the flag. To match either case, write both, as in `[Aa]`.",
            )
        elif not re.fullmatch(r"\(\?<[A-Za-z_]\w*>", text):
            yield PatternProblem(
                f"`{text}` does not open a group in ECMAScript.",
                "Write `(…)`, `(?:…)`, a lookaround, or `(?<name>…)` with a plain name.",
            )
        elif text in names:
            yield PatternProblem(
                f"Two groups are named `{text[3:-1]}`, which Node 20 refuses.", "Rename one."
            )
        names.add(text)
    depth_changes = (token.text.startswith("(") - (token.text == ")") for token in tokens)
    if max(accumulate(depth_changes), default=0) > _MAX_NESTING:
        yield PatternProblem(f"Groups are nested more than {_MAX_NESTING} deep.", "Flatten them.")


def _escape_problems(tokens: list[Token], flags: str) -> Iterator[PatternProblem]:
    for token in tokens:
        in_class = token.text.startswith("[")
        escapes = _ESCAPES.findall(token.text)
        # regress folds the case of the complement, which lets in `k` and `s`.
        if in_class and "i" in flags and r"\W" in escapes and r"\w" not in escapes:
            yield PatternProblem(
                r"The engines disagree on `\W` inside a class when case is ignored.",
                r"Move it out of the class, as in `(?:\W|_)`, or list the characters.",
            )
        for escape in escapes:
            if problem := _escape_problem(escape, in_class):
                yield problem


def _escape_problem(escape: str, in_class: bool) -> PatternProblem | None:
    if escape == r"\B":
        return PatternProblem(
            r"The engines disagree on `\B`.", r"Say what must be there, with `(?<=\w)` or `(?=\w)`."
        )
    if escape in _FOREIGN_ESCAPES:
        return PatternProblem(
            f"ECMAScript has no `{escape}`.", f"Write `{_FOREIGN_ESCAPES[escape]}`."
        )
    if _NEW_SCRIPT.search(escape):
        return PatternProblem(f"Node 20 may not know `{escape}`.", "Write the range of characters.")
    if escape == r"\u" or (not in_class and _HALF_A_PAIR.fullmatch(escape)):
        return PatternProblem(
            f"`{escape}` is not a whole character.", r"Write the code point, as in `\u{1F600}`."
        )
    character = escape[1]
    allowed = r"^$\.*+?()[]{}|/" + ("-" if in_class else "")
    if character in allowed or (character.isascii() and character.isalnum()):
        return None
    return PatternProblem(
        f"`{escape}` is not a valid escape under the `u` flag.",
        f"Write `{character}` without the backslash.",
    )


def _count_problems(tokens: list[Token]) -> Iterator[PatternProblem]:
    for before, token in pairwise(tokens):
        if before.text in ANCHORS and bounds(token):
            yield PatternProblem(f"`{before.text}` cannot be repeated.", f"Remove `{token.text}`.")


def _syntax_problems(pattern: str) -> list[PatternProblem]:
    try:
        Regex(pattern, "u")
    except RegressError as error:
        reason = str(error).rstrip(".")
    except UnicodeError:
        reason = f"`{well_formed(pattern)}` holds half of a surrogate pair"
    else:
        return []
    return [
        PatternProblem(
            f"The pattern is not valid ECMAScript under the `u` flag: {reason}.",
            "Correct it. A literal bracket, brace or parenthesis needs a backslash.",
        )
    ]


def _cost_problems(tree: Alternation, pattern: str, flags: str) -> list[PatternProblem]:
    repeat = exponential_repeat(tree, pattern, flags)
    if repeat is None:
        return []
    return [
        PatternProblem(
            f"`{_source(repeat, pattern)}` can match the same text in many ways, "
            "so a near miss takes exponential time.",
            r"Leave one way to split the text: `a+` for `(a+)+`, `\w+(\s\w+)*` for `(\w+\s?)+`.",
        )
    ]


def _floating_problems(tree: Alternation, tokens: list[Token]) -> list[PatternProblem]:
    """Refuses a negative lookaround that can match alone, at any position.

    V8 also tries an empty match between the halves of a surrogate pair, and regress does not.
    """
    is_negated = any(token.text in ("(?!", "(?<!") for token in tokens)
    if not is_negated or not can_be_empty(tree, at_anchor=False):
        return []
    return [
        PatternProblem(
            "The engines disagree on a negative lookaround that can match alone, at any place.",
            "Anchor the pattern with `^`, or make it need a character.",
        )
    ]


def _guard_problems(tree: Alternation, pattern: str) -> Iterator[PatternProblem]:
    if can_be_empty(tree):
        yield PatternProblem(
            "The pattern can match without consuming any text.",
            "Make it need a character: write `+` for `*`, and remove any empty alternative.",
        )
    early = sorted(_early_open_repeats(tree, True), key=lambda repeat: repeat.quantifier.start)
    if not early:
        return
    bounded = pattern
    for repeat in reversed(early):
        start, text = repeat.quantifier.start, repeat.quantifier.text
        least = min(repeat.least, _MAX_GUARD_COUNT - _SUGGESTED_COUNT)
        most = _SUGGESTED_COUNT if least < _SUGGESTED_COUNT else least + _SUGGESTED_COUNT
        lazy = "?" if text.endswith("?") else ""
        bounded = f"{bounded[:start]}{{{least},{most}}}{lazy}{bounded[start + len(text) :]}"
    yield PatternProblem(
        f"`{_source(early[0], pattern)}` is open-ended and does not come last, "
        "so a long text can take quadratic time.",
        f"Give it an upper bound: `{bounded}`.",
    )


def _early_open_repeats(node: PatternNode | None, is_last: bool) -> Iterator[Repeat]:
    """The open-ended repeats after which the match can still fail."""
    if isinstance(node, Alternation):
        for branch in node.branches:
            for position, term in enumerate(branch, 1):
                yield from _early_open_repeats(term, is_last and position == len(branch))
    elif isinstance(node, Assertion):
        yield from _early_open_repeats(node.body, False)
    elif isinstance(node, Repeat):
        if node.most > _MAX_GUARD_COUNT and not is_last:
            yield node
        yield from _early_open_repeats(node.body, is_last and node.least <= 1)


def _boundary_warnings(tokens: list[Token]) -> list[PatternProblem]:
    atoms = [token.text for token in tokens if token.text[0] not in "()" and bounds(token) is None]
    if not any(r"\b" in pair and _HANGUL.search("".join(pair)) for pair in pairwise(atoms)):
        return []
    return [
        PatternProblem(
            r"`\b` knows only ASCII words, so it finds no boundary between Hangul and a space.",
            r"Remove `\b`, or write `(?<![가-힣])` before the word and `(?![가-힣])` after it.",
            warning=True,
        )
    ]


def _source(repeat: Repeat, pattern: str) -> str:
    return pattern[repeat.start : repeat.quantifier.start] + repeat.quantifier.text
