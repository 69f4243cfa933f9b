"""How the reports show where two texts differ."""

import random
from unicodedata import normalize

import pytest

from twincast.verify.report.excerpts import excerpts
from twincast.verify.report.folding import folded
from twincast.verify.run.observation import PhraseSides, Sides

RULES = " ".join(f"Rule {number} is to be kind." for number in range(400))


def code_points(sides):
    return [excerpt.note.rpartition(": ")[2] for excerpt in excerpts(sides)]


@pytest.mark.parametrize(
    ("left", "right", "shown"),
    [
        ("한", normalize("NFD", "한"), ["U+D55C", "U+1112 U+1161 U+11AB"]),
        ("café", "cafe\u0301", ["U+00E9", "U+0065 U+0301"]),
        ("a b", "a\u00a0b", ["U+0020", "U+00A0"]),
        ("ab", "a\u200bb", ["none", "U+200B"]),
        ("ab", "a\u3164b", ["none", "U+3164"]),
        ("Done", "Done ", ["none", "U+0020"]),
        ("a\nb", "a\r\nb", ["none", "U+000D"]),
        ("pay", "p\u0430y", ["U+0061", "U+0430"]),
        ("it's", "it’s", ["U+0027", "U+2019"]),
        ("1-2", "1–2", ["U+002D", "U+2013"]),
        ("A1", "A１", ["U+0031", "U+FF11"]),
        ("가·나", "가ㆍ나", ["U+00B7", "U+318D"]),
        ("樂", "\uf914", ["U+6A02", "U+F914"]),
        ("❤", "❤\ufe0f", ["U+2764", "U+2764 U+FE0F"]),
    ],
)
def test_texts_that_look_alike_show_their_code_points(left, right, shown):
    assert code_points(Sides(f"<{left}", f"<{right}")) == shown


@pytest.mark.parametrize(
    "sides", [("system", "sistem"), ("배송", "반품"), ("Hi", "안녕"), ("a", "a b"), ("네", ".")]
)
def test_texts_that_plainly_differ_do_not(sides):
    assert code_points(Sides(*sides)) == ["", ""]


@pytest.mark.parametrize(
    ("phrase", "marked"),
    [
        ("order 1002 is late", ["2", "1"]),
        ("order 1001", ["order 1001", "order 1001"]),
        ("Order 1001 is late", ["O", "o"]),
        ('says "no"', ['says "no"', 'says \\"no\\"']),
        (normalize("NFD", "한글"), [normalize("NFD", "한글"), "한글"]),
        ("zzzzzz", ["", ""]),
    ],
)
def test_a_phrase_is_shown_beside_the_place_in_the_body_that_is_nearest_to_it(phrase, marked):
    body = f'{RULES} order 1001 is late, 한글, says \\"no\\" {RULES}'

    assert [each.differing for each in excerpts(PhraseSides(phrase, body))] == marked


@pytest.mark.parametrize("known", [RULES, "Be kind. " * 1000], ids=["varied", "repetitive"])
@pytest.mark.parametrize("seed", range(10))
def test_folding_keeps_all_that_is_new_wherever_it_is(known, seed):
    dice, text = random.Random(seed), known
    for place in sorted(dice.sample(range(len(known)), 3), reverse=True):
        text = f"{text[:place]}새것{text[place + dice.choice([0, 5, 300]) :]}"

    pieces = folded(text, known)

    assert "".join(piece.text for piece in pieces) == text
    new = "".join(piece.text for piece in pieces if piece.kind == "new")
    assert new.count("새것") == text.count("새것")
    assert sum(piece.shown_length for piece in pieces) < 2500


def test_a_huge_request_keeps_its_start_and_its_end():
    text = f"{RULES}first{'x' * 200_000}last"

    pieces = folded(text, RULES)

    assert "".join(piece.text for piece in pieces) == text
    shown = "".join(piece.text for piece in pieces if piece.shown_length)
    assert len(shown) == 40_000 and "first" in shown and shown.endswith("last")
