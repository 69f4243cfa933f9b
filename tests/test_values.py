"""Both engines give the shared vectors' answers, and agree with each other on generated input."""

import json
import math
import random
import struct
from pathlib import Path

import pytest
import rfc8785

from twincast.freeze.regex.problems import pattern_problems
from twincast.freeze.wording import WORDING

from .suites.engines import OPERATIONS, in_node, in_python

FIXTURE = json.loads((Path(__file__).parents[1] / "shared-fixtures/vectors.json").read_bytes())
VECTORS = FIXTURE["vectors"]
LETTERS = 'ab1 "\\/\n\x00\x7f[{é한\u2028～😀'


def agreed(calls):
    """The answers, once the engines are seen to agree. As text, since in Python True == 1."""
    answers = in_python(calls)
    for call, python, node in zip(calls, answers, in_node(calls), strict=True):
        assert json.dumps(python) == json.dumps(node), call
    return answers


@pytest.fixture(scope="module", params=[in_python, in_node], ids=["python", "node"])
def answers(request):
    results = request.param([(vector["op"], vector["input"]) for vector in VECTORS])
    return {vector["id"]: result for vector, result in zip(VECTORS, results, strict=True)}


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["id"])
def test_engine_gives_the_expected_answer(answers, vector):
    answer = answers[vector["id"]]
    if isinstance(answer, dict) and "error" in answer:
        answer = {"error": True}
    assert json.dumps(answer) == json.dumps(vector["expect"])


def test_no_operation_that_the_engines_have_is_left_out():
    inside = {vector["input"][0] for vector in VECTORS if vector["op"] == "each"}
    assert {vector["op"] for vector in VECTORS} | inside == OPERATIONS.keys()


def test_the_engines_word_the_refusals_of_the_vectors_alike():
    refused = [vector for vector in VECTORS if vector["expect"] == {"error": True}]
    assert agreed([(vector["op"], vector["input"]) for vector in refused])


def test_every_keyword_that_can_fail_has_a_vector_and_a_sentence():
    lists = [v["expect"] for v in VECTORS if v["op"] == "schema_errors"]
    failing = {error[1] for errors in lists if isinstance(errors, list) for error in errors}
    worded = {key.removeprefix("schema.") for key in WORDING if key.startswith("schema.")}
    assert failing == worded - {"at_root", "at_path", "more"}


def random_text(chance):
    return "".join(chance.choices(LETTERS, k=chance.randrange(5)))


def random_value(chance, depth=0):
    kind = chance.randrange(7 if depth < 3 else 5)
    if kind == 0:
        return chance.choice([None, True, False, chance.randint(1 - 2**53, 2**53 - 1)])
    if kind == 1:
        (number,) = struct.unpack("<d", chance.randbytes(8))
        return number if math.isfinite(number) else -0.0
    if kind in (2, 3):
        return round(chance.uniform(-9, 9), chance.randrange(17)) * 10.0 ** chance.randint(-9, 23)
    if kind == 4:
        return random_text(chance)
    items = [random_value(chance, depth + 1) for _ in range(chance.randrange(5))]
    return items if kind == 5 else {random_text(chance): item for item in items}


def random_json(chance, value):
    return json.dumps(value, ensure_ascii=chance.random() < 0.5, indent=chance.choice([None, 1]))


def test_canonical_form_is_that_of_an_independent_implementation_and_is_stable():
    chance = random.Random(1)
    values = [random_value(chance) for _ in range(4000)]
    expected = [rfc8785.dumps(value).decode() for value in values]
    sources = [random_json(chance, value) for value in values] + expected
    assert agreed([("parse_then_canonical", [source]) for source in sources]) == expected * 2


def test_engines_accept_and_refuse_the_same_damaged_text():
    chance = random.Random(2)
    damage = [*'[]{}",:\\-.e0 \t\x0b\xa0\ud83d', "", "NaN", "e999", "9" * 20, "\\udc00", "[" * 64]
    sources = []
    for _ in range(6000):
        source = random_json(chance, random_value(chance))
        for _ in range(chance.randint(1, 2)):
            at = chance.randint(0, len(source))
            source = source[:at] + chance.choice(damage) + source[at + chance.randrange(2) :]
        sources.append(source)
    answers = agreed([("parse_then_canonical", [source]) for source in sources])
    outcomes = {answer["error"] if isinstance(answer, dict) else "read" for answer in answers}
    assert len(outcomes) == 4


def test_long_text_is_read_in_pieces_as_it_is_read_whole():
    chance = random.Random(4)

    def long_value(depth):
        small = [random_value(chance) for _ in range(chance.choice([0, 3, 300]))]
        inner = [long_value(depth - 1) for _ in range(chance.randrange(3) if depth else 0)]
        items = [*small, *inner, *chance.choice([[], [], ['"\\,]' * 1500]])]
        chance.shuffle(items)
        keys = ["__proto__", "k" * 5000, *map(str, range(len(items)))]
        return chance.choice([items, dict(zip(keys, items, strict=False))])

    space, padding = " " * 5000, '"' + "x" * 5000 + '"'
    shapes = [
        "[_]",
        "[1_,]",
        "[_,1]",
        "[1,_,2]",
        "{_}_",
        "[1_}",
        '{"a"_:_1_}',
        "{1_:2}",
        "1_2",
        "_",
    ]
    sources = [shape.replace("_", space) for shape in shapes]
    sources += ["[" * depth + padding + "]" * depth for depth in (64, 65)]
    sources += ["[" * depth + f"{padding},[[]]" + "]" * depth for depth in (62, 63)]
    for _ in range(60):
        source = random_json(chance, long_value(2))
        marks = [at for at, mark in enumerate(source) if mark in '[]{}",:']
        at = chance.choice([*marks[:9], *marks[-9:], *chance.choices(marks, k=9)])
        sources += [source, source[:at] + chance.choice(["", ",", "]", "{"]) + source[at + 1 :]]
    whole = in_python([("parse_then_canonical", [source]) for source in sources])
    calls = [("parse_in_pieces", [source]) for source in sources]
    for answers in (in_python(calls), in_node(calls)):
        assert [isinstance(each, str) and each for each in answers] == [
            isinstance(each, str) and each for each in whole
        ]
    assert 30 < sum(isinstance(each, dict) for each in whole) < 70


def test_enormous_input_is_read_or_refused_without_a_crash():
    size = 500_000
    escapes = '"' + '\\"[' * size + '"'
    sources = ["9" * size, "[" * size, escapes[:-1], "0." + "3" * size, escapes]
    assert agreed([("parse_then_canonical", [source]) for source in sources]) == [
        {"error": "a number is not finite, or is too large"},
        {"error": "the value is nested more than 64 levels deep"},
        {"error": "the text is not valid JSON"},
        "0.3333333333333333",
        escapes,
    ]


def test_a_join_that_would_fill_the_memory_is_refused():
    join = {"kind": "join", "separator": "x" * 2**20}
    [answer] = agreed([("filtered", [{"value": [0] * 2000}, [join]])])
    assert "more than 134217728 characters" in answer["error"]


def test_a_deep_value_under_a_deep_recursive_schema_is_validated():
    schema, value = {"type": "array", "items": {"$ref": "#"}}, 1
    for _ in range(30):
        schema, value = {"allOf": [schema]}, [[value]]
    assert agreed([("schema_errors", [schema, value])]) == [[["/0" * 60, "type", ""]]]


def test_engines_tokenize_every_code_point_alike():
    codes = [code for code in range(0x20100) if not 0xD800 <= code < 0xE000]
    # Side by side they combine and pair, and after a letter a mark may compose with it.
    texts = [glue.join(map(chr, codes)) for glue in ("", " e")]
    assert all(len(tokens) > 40_000 for tokens in agreed([("tokens", [text]) for text in texts]))


PATTERN_PIECES = r"""
    a b k S 한 😀 . ^ $ | ( ( ) ) ) (?: (?= (?! (?<= (?<! (?<n> (?i: * + ? *? {2} {1,2} {2,1} {,2}
    [ ] [^ - [a-z] [^a] [^] [] [\w-a] [\W] [^\W] [\b] \b \B \d \w \W \s \S \1 \2 \k<n> \0 \01 \- \/
    \p{L} \p{Lu} \P{Lu} [^\P{Ll}] \p{Script=Hangul} \p{Hangul} \p{RGI_Emoji} \u{1F600} \ud83d \u12
    \ud83d\ude00 \x41 \cA \c \e { } \
""".split()  # noqa: SIM905


def test_engines_agree_on_every_pattern_that_the_compiler_accepts():
    chance = random.Random(3)
    calls = []
    for _ in range(12_000):
        pattern = "".join(chance.choices(PATTERN_PIECES, k=chance.randint(1, 6)))
        flags = chance.choice(["", "i"])
        if all(each.warning for each in pattern_problems(pattern, guard=False, flags=flags)):
            subject = "".join(chance.choices("aabAkKSs1 -\n한😀\u017f\u212a", k=8))
            calls.append(("regex_replace", [pattern, flags, subject]))
    assert len(calls) > 1000
    assert {"error": "invalid pattern"} not in agreed(calls)
