"""The World's pure rules, on both engines. Nothing here opens a connection."""

import base64
import html
import json
import random
import re
from pathlib import Path
from urllib.parse import quote, quote_plus

import pytest

FIXTURES = Path(__file__).parents[2] / "shared-fixtures" / "world"
CASES = [
    pytest.param(case, id=f"{path.stem}: {case['name']}")
    for path in sorted(FIXTURES.glob("*.json"))
    for case in json.loads(path.read_text(encoding="utf-8"))["cases"]
]


@pytest.mark.parametrize("case", CASES)
def test_both_engines_give_the_shared_answer(case, python_world, node_world):
    assert python_world(case["op"], *case["input"]) == case["expect"]
    assert node_world(case["op"], *case["input"]) == case["expect"]


def test_no_standard_encoder_hides_a_secret(python_world, node_world):
    chance = random.Random(1)
    for length in [*range(8, 120), 5000]:
        secret = "".join(chance.choices("abcXYZ025%\\/+=&?\"'<;:# \t~é비😀", k=length - 1)) + "z"
        spellings = [secret, quote(secret), quote(secret, safe=""), quote_plus(secret)]
        spellings += [json.dumps(secret, ensure_ascii=only)[1:-1] for only in (True, False)]
        spellings += [html.escape(secret), json.dumps(html.escape(secret))[1:-1]]
        spellings += ["".join(f"&#{ord(character)};" for character in secret)]
        texts = [f"<{spelling}>" for spelling in spellings]
        for encode in (base64.b64encode, base64.urlsafe_b64encode):
            texts += [encode(b"u" * shift + secret.encode() + b"!").decode() for shift in range(3)]
        scrubbed = python_world("scrub", [secret], texts)
        assert node_world("scrub", [secret], texts) == scrubbed
        assert scrubbed[: len(spellings)] == ["<[secret]>"] * len(spellings)
        assert all("[secret]" in text and len(text) <= 16 for text in scrubbed)


def test_both_engines_find_the_same_parts_of_any_value(python_world, node_world):
    chance = random.Random(2)
    words = ["Bearer ", "https://", "key", "services", "x9Qw7Lp2", "a2ltOnN1bnNoaW5l", "%2F", "%C3"]
    words += ["&amp;", "\\u00e9", "12345678", *'/:;=?&@#" +\\é😀']
    for _ in range(500):
        pieces = [chance.choice(words[:3]), *chance.choices(words, k=chance.randint(1, 12))]
        texts = ["".join(pieces[start:end]) for end in range(14) for start in range(end)]
        question = ("scrub", ["".join(pieces)], texts)
        assert python_world(*question) == node_world(*question)


def test_no_secret_makes_the_search_of_a_long_reply_quadratic(python_world, node_world):
    """A search that starts again after each near miss would not end within the tests' patience."""
    run = "a" * 100_000
    text = "a" * 3_000_000 + "%41" * 100_000
    question = ("scrub", [f"{run}b", f"b{run}", f"{run}b{run}"], f"{text}{run}%62{run}.")
    assert python_world(*question) == node_world(*question) == f"{text}[secret]."


def test_every_hangul_syllable_decodes(python_world, node_world):
    syllables = "".join(map(chr, range(0xAC00, 0xD7A4)))
    question = ("decode", syllables.encode("cp949").hex(), "text/plain; charset=EUC-KR")
    assert python_world(*question) == node_world(*question) == syllables


def test_every_double_byte_of_shift_jis_decodes(python_world, node_world):
    pairs = [bytes([lead, trail]) for lead in range(0x81, 0xFD) for trail in range(0x40, 0xFD)]
    known = [pair for pair in pairs if re.fullmatch("[^\ufffd]", pair.decode("cp932", "replace"))]
    question = ("decode", b"".join(known).hex(), "text/plain; charset=shift_jis")
    assert python_world(*question) == node_world(*question) == b"".join(known).decode("cp932")


@pytest.mark.parametrize(("content", "cause"), [(None, "cannot be read"), ("x", "no certificate")])
def test_a_bad_ca_file_is_named_before_any_run(content, cause, tmp_path, python_world, node_world):
    path = tmp_path / "ca.pem"
    if content is not None:
        path.write_text(content)
    question = ("now", {"SSL_CERT_FILE": str(path)})
    assert python_world(*question) == node_world(*question)
    assert cause in python_world(*question)["usage"]
