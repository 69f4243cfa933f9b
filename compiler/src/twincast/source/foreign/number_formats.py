"""Writes a number as an Office format code shows it, with English separators and names.

openpyxl and python-pptx give only the code. ECMA-376, part 1, 18.8.31 defines the codes.
"""

from __future__ import annotations

import datetime
import functools
import math
import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

_TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|a{3,}|.', re.IGNORECASE
)
_TIME_TOKEN = re.compile(r"y+|m+|d+|h+|s+|a{3,}|\[(h+|m+|s+)\]", re.IGNORECASE)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
ISO_DATE = "YYYY-MM-DD"
# The years of the Japanese, Taiwanese and Buddhist calendars.
_ERA_YEARS = {"g", "e", "b"}
_PLACES = ("0", "#", "?")
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)
_DAY_ZERO = datetime.datetime(1899, 12, 30)
_LAST_DAY = 2958465
# The names in `calendar` follow the machine's locale.
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_SECONDS = {"h": 3600, "m": 60, "s": 1}


def shown(value: float, code: str) -> str:
    if not math.isfinite(value):
        return str(value)
    tokens, sign = _section_for(value, _sections(code))
    lowered = [token.lower() for token in tokens]
    if any(map(_TIME_TOKEN.fullmatch, tokens)):
        if _ERA_YEARS.intersection(lowered):
            return shown(value, ISO_DATE)
        return _moment(value, tokens) if 0 <= value <= _LAST_DAY else _general(value)
    if "general" in lowered or "@" in tokens:
        number = _general(abs(value))
        pairs = zip(tokens, lowered, strict=True)
        return sign + "".join(
            number if low in ("general", "@") else _literal(t) for t, low in pairs
        )
    if "e+" in lowered or "e-" in lowered:
        decimals = re.search(r"\.([0#]*)", "".join(tokens))
        return sign + f"{abs(value):.{len(decimals[1]) if decimals else 0}E}"
    if fraction := re.search(r"([0#] +)?\?+/(\?+|[1-9]\d*)", "".join(tokens)):
        return sign + _fraction(abs(value), fraction[2], has_whole=bool(fraction[1]))
    text = _number(abs(value), tokens)
    return (sign if re.search("[1-9]", text) else "") + text


@functools.lru_cache(maxsize=1024)
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    # A last section with @ is for text.
    return sections[:-1] if len(sections) > 1 and "@" in sections[-1] else sections


def _section_for(value: float, sections: list[list[str]]) -> tuple[list[str], str]:
    """The section that applies, and the minus sign unless that section writes its own."""
    sign = "-" if value < 0 else ""
    conditions = [next(filter(None, map(_CONDITION.fullmatch, each)), None) for each in sections]
    if any(conditions):
        for tokens, test in zip(sections, conditions, strict=True):
            if test is None or _COMPARISONS[test[1]](value, float(test[2])):
                return tokens, "" if "-" in tokens[:3] or "(" in tokens else sign
        return ["General"], sign
    if value < 0 and len(sections) > 1:
        return sections[1], ""
    return sections[2 if value == 0 and len(sections) > 2 else 0], sign


def _literal(token: str) -> str:
    """Padding and colours show nothing, and `[$€-407]` shows its symbol."""
    if len(token) == 1:
        return token
    if token[0] in '"\\':
        return token[1:-1] if token[0] == '"' else token[1]
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    return "" if token[0] in "_*[" else token


def _general(value: float) -> str:
    """Excel keeps 15 digits, which hides the errors of binary fractions."""
    return str(value) if isinstance(value, int) else f"{value:.15G}"


def _number(value: float, tokens: list[str]) -> str:
    point = tokens.index(".") if "." in tokens else len(tokens)
    places = [at for at, token in enumerate(tokens) if token in _PLACES]
    if not places:
        return "".join(map(_literal, tokens))
    whole_places = [at for at in places if at < point]
    decimal_places = [at for at in places if at > point]
    # A comma between digits groups thousands, and one after them divides by a thousand.
    commas = [at for at, token in enumerate(tokens) if token == "," and at > places[0]]
    divisions = sum(at > places[-1] for at in commas)
    number = Decimal(_general(value)).scaleb(2 * tokens.count("%") - 3 * divisions, _ROUNDING)
    rounded = _ROUNDING.quantize(number, Decimal(1).scaleb(-len(decimal_places)))
    whole, _, decimals = f"{rounded:f}".partition(".")
    whole = whole.lstrip("0").zfill(sum(tokens[at] == "0" for at in whole_places))
    decimals = decimals.rstrip("0").ljust(sum(tokens[at] == "0" for at in decimal_places), "0")

    texts = ["" if at in places or at in commas else _literal(t) for at, t in enumerate(tokens)]
    for at, digit in zip(decimal_places, decimals, strict=False):
        texts[at] = digit
    if len(commas) > divisions:
        whole = re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", whole)
    else:
        for at in reversed(whole_places[1:]):
            whole, texts[at] = whole[:-1], whole[-1:]
    first = min(places[0], point)
    texts[first] = whole + texts[first]
    return "".join(texts)


def _fraction(value: float, below: str, has_whole: bool) -> str:
    if below.isdigit():
        above, parts = round(value * int(below)), int(below)
    else:
        above, parts = Fraction(value).limit_denominator(10 ** len(below) - 1).as_integer_ratio()
    whole, above = divmod(above, parts) if has_whole else (0, above)
    return f"{whole or ''} {above}/{parts}".strip() if above else str(whole)


def _moment(value: float, tokens: list[str]) -> str:
    decimals = re.search(r"[sS]\]?\.(0{1,3})", "".join(tokens))
    digits = len(decimals[1]) if decimals else 0
    seconds = round(value * 86400, digits)
    # Excel counts a 29 February 1900, which there never was.
    moment = _DAY_ZERO + datetime.timedelta(days=int(value < 60), seconds=seconds)
    lowered = [token.lower() for token in tokens]
    has_noon = "am/pm" in lowered or "a/p" in lowered
    fields = [at for at, token in enumerate(tokens) if _TIME_TOKEN.fullmatch(token)]
    letters = ["", *(lowered[at].lstrip("[")[0] for at in fields), ""]
    texts = [_literal(token) for token in tokens]
    for order, at in enumerate(fields):
        token = lowered[at]
        if token[0] == "[":
            texts[at] = f"{int(seconds // _SECONDS[token[1]]):0{len(token) - 2}}"
        elif token in ("m", "mm") and (letters[order] == "h" or letters[order + 2] == "s"):
            texts[at] = f"{moment.minute:0{len(token)}}"
        else:
            texts[at] = _field(moment, token, has_noon)
    fraction = iter(f"{moment.microsecond:06}"[:digits])
    for at, token in enumerate(lowered):
        if token in ("am/pm", "a/p"):
            texts[at] = tokens[at].split("/")[moment.hour >= 12]
        elif token == "0":
            texts[at] = next(fraction, "0")
    return "".join(texts)


def _field(moment: datetime.datetime, token: str, has_noon: bool) -> str:
    letter, length = token[0], len(token)
    if letter == "y":
        return str(moment.year)[0 if length > 2 else 2 :]
    if letter in "mda" and length > 2:
        is_month = letter == "m"
        name = _MONTHS.split()[moment.month - 1] if is_month else _DAYS.split()[moment.weekday()]
        return name[:3] if length == 3 else name
    hour = (moment.hour % 12 or 12) if has_noon else moment.hour
    number = {"m": moment.month, "d": moment.day, "h": hour, "s": moment.second}[letter]
    return f"{number:0{min(length, 2)}}"
