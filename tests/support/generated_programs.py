"""Makes up programs in Python and JavaScript, from a seed.

A program works out random expressions, and returns them as text. In a form, `<f>`, `<i>`,
`<s>` and `<l>` stand for a float, an integer, a string and a list of integers. Nothing keeps an
expression from raising, so errors are compared too.
"""

import json
import re
from random import Random

_FLOATS = [0.0, -0.0, 0.1, 2.5, 1e-7, 1e10, 1e22, 5e-324, 1.7976931348623157e308, 2.675]
_WORDS = [
    "Straße",
    "İstanbul",
    "한글",
    "ﬁn",
    "e\u0301",
    "😀",
    "ǅ",
    "ΟΔΟΣ",
    "a,b",
    "12.50",
    " ",
    "\n",
    "٣",
]
_PATTERNS = [r"\w+", r"\d+\.?\d*", r"(.)\1", r"[^\s,]{2,}?", r"(?<=a).|\b", r"(\S)(\S)?", "["]

_PYTHON = {
    "f": [
        *(f"math.{name}(<f>)" for name in ("sin", "tan", "atan", "tanh", "erf", "cbrt", "exp")),
        *(
            "math.log(abs(<f>) + 1)",
            "math.hypot(<f>, <f>)",
            "math.lgamma(<f>)",
            "math.fmod(<f>, <f>)",
        ),
        *("(<f> + <f>)", "(<f> * <f>)", "(<f> / <f>)", "(abs(<f>) ** <f>)", "round(<f>, 2)"),
        *("(<f> * math.inf)", "random.random()", "random.gauss(<f>, 2)", "time.time()"),
        *("statistics.stdev(<l> + [0, 1])", "float(Fraction(<i>, <i>))"),
    ],
    "i": [
        *(
            "(<i> * <i>)",
            "(<i> // <i>)",
            "(<i> ^ <i>)",
            "pow(<i>, 65537, 2 ** 127 - 1)",
            "int(<f>)",
        ),
        *("hash(<s>)", "hash(<f>)", "id(object())", "len(<s>)", "sum(<l>)", "<l>[2]"),
        *("random.randrange(10 ** 20)", "zlib.crc32(<s>.encode())"),
    ],
    "s": [
        *("format(<f>, ',.3f')", "('%g|%e' % (<f>, <f>))", "struct.pack('>d', <f>).hex()"),
        *("format(<i>, '#_x')", "str(Decimal(<f>).sqrt())", "str(Decimal(<i>) / 7)"),
        *("<s>.upper()", "<s>.title()", "<s>.casefold()", "<s>[::-1]", "(<s> + <s>)"),
        *("unicodedata.normalize('NFKD', <s>)", "<s>.encode('euc-kr', 'replace').hex()"),
        *("'|'.join(set(<s>))", "str({<s>, <f>, <i>, None, (<s>,)})", "repr(object())"),
        *("re.sub(<p>, r'[\\g<0>]', <s>)", "str(re.findall(<p>, <s>, re.I))", "quote(<s>)"),
        *(
            "str(uuid.uuid4())",
            "hashlib.sha256(<s>.encode()).hexdigest()",
            "json.dumps([<f>, <s>])",
        ),
        "(datetime.now() + timedelta(hours=<i> % 10 ** 6)).strftime('%c %G-%V')",
        "datetime.fromtimestamp(<i> % 2 ** 32, ZoneInfo('Europe/Berlin')).isoformat()",
        "textwrap.fill(<s>, 5)",
    ],
    "l": [
        *(
            "list(set(<l>))",
            "sorted(<l>, key=str)",
            "random.sample(range(99), 5)",
            "[<i>, <i>, <i>]",
        ),
        *("list(<s>.encode('utf-16'))", "list(Counter(<s>).values())"),
    ],
}
_JAVASCRIPT = {
    "f": [
        *(f"Math.{name}(<f>)" for name in ("sin", "tan", "atan", "tanh", "log1p", "cbrt", "exp")),
        *("Math.hypot(<f>, <f>)", "Math.fround(<f>)", "Math.pow(<f>, <f>)", "parseFloat(<s>)"),
        *(
            "(<f> + <f>)",
            "(<f> * <f>)",
            "(<f> / <f>)",
            "(<f> % <f>)",
            "Math.random()",
            "Date.now()",
        ),
    ],
    "i": [
        *("(<i> * <i>)", "(<i> ^ <i>)", "Math.imul(<i>, <i>)", "Math.round(<f>)", "<s>.length"),
        *("Number(BigInt(<i>) ** 9n % 1000003n)", "<s>.localeCompare(<s>)", "<l>[2].valueOf()"),
    ],
    "s": [
        *(
            "(<f>).toFixed(3)",
            "(<f>).toPrecision(7)",
            "(<f>).toString(36)",
            "(<f>).toExponential()",
        ),
        *("new Uint8Array(Float64Array.of(<f>).buffer).join()", "(<i>).toLocaleString()"),
        *("<s>.toUpperCase()", "<s>.toLowerCase()", "<s>.normalize('NFKD')", "<s>.slice(1, -1)"),
        *("(<s> + <s>)", "[...new Set(<s>)].join('|')", "encodeURIComponent(<s>)", "btoa(<s>)"),
        *("<s>.replace(new RegExp(<p>, 'giu'), '[$&]')", "String(<s>.match(/\\p{L}+/gu))"),
        *("new Date(<i> * 1000).toISOString()", "new Date(2024, <i> % 99, 31).toString()"),
        *("JSON.stringify({[<s>]: <f>, [<i>]: <l>})", "String(JSON.parse(<s>))"),
    ],
    "l": [
        *("[...new Set(<l>)]", "<l>.toSorted()", "<l>.toSorted(() => Math.random() - 0.5)"),
        *("[<i>, <i>, <i>]", "Array.from(<s>, (each) => each.codePointAt(0))"),
    ],
}
_IMPORTS = """\
import hashlib, json, math, random, re, statistics, struct, textwrap, time, unicodedata, uuid, zlib
from collections import Counter
from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from urllib.parse import quote
from zoneinfo import ZoneInfo
"""


def generate(seed):
    """A language and a source. The last expression is not guarded, so it may fail the call."""
    dice = Random(seed)
    language = ("python", "javascript")[seed % 2]
    forms = _PYTHON if language == "python" else _JAVASCRIPT
    *guarded, last = (_expression(dice, forms, dice.choice("ffisssl"), 3) for _ in range(12))
    return language, (_python if language == "python" else _javascript)(guarded, last)


def _python(guarded, last):
    lines = ["def main():", "    results = []"]
    for each in guarded:
        lines.append(f"    try: results.append(repr({each}))")
        lines.append("    except Exception as error: results.append(repr(error))")
    return _IMPORTS + "\n".join([*lines, f"    return [*results, {last}]"])


def _javascript(guarded, last):
    lines = ["export function main() {", "  const results = [];"]
    for each in guarded:
        lines.append(f"  try {{ results.push(String({each})) }}")
        lines.append("  catch (error) { results.push(String(error)) }")
    return "\n".join([*lines, f"  return [...results, {last}];", "}"])


def _expression(dice, forms, kind, depth):
    if kind == "p":
        return json.dumps(dice.choice(_PATTERNS))
    if depth == 0 or (depth < 3 and dice.random() < 0.3):
        return _literal(dice, kind)
    form = dice.choice(forms[kind])
    return re.sub("<([fislp])>", lambda hole: _expression(dice, forms, hole[1], depth - 1), form)


def _literal(dice, kind):
    if kind == "f":
        return (
            f"({dice.choice([dice.choice(_FLOATS), dice.uniform(-9, 9), dice.expovariate(1e-4)])})"
        )
    if kind == "i":
        return f"({dice.randrange(-9, 10 ** dice.randrange(1, 12))})"
    if kind == "s":
        return json.dumps("".join(dice.choices(_WORDS, k=dice.randrange(4))), ensure_ascii=False)
    return str([dice.randrange(-99, 999) for _ in range(dice.randrange(2, 7))])
