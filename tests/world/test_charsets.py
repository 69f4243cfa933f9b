"""Both engines give the same text for the same bytes, or both refuse them."""

import random

import pytest

BYTES = [bytes([byte]) for byte in range(256)]
# Every pair that starts with a lead byte and could go on with a trail byte.
PAIRS = [lead + trail for lead in BYTES[0x81:0xFF] for trail in BYTES[0x40:0xFF]]
SINGLE_BYTE = [
    *(f"windows-{page}" for page in (874, *range(1250, 1259))),
    *(f"iso-8859-{part}" for part in range(1, 17) if part != 12),
    *("koi8-r", "koi8-u", "ibm866", "macintosh"),
]
LONGER = {
    "gbk": [bytes([0x81, 0x35, third, last]) for third in range(0x81, 0xFF) for last in b"0579"],
    "big5": [],
    "euc-jp": [b"\x8f" + pair for pair in PAIRS if b"\xa1" <= pair < b"\xb1"],
}
FRAGMENTS = {
    "gb18030": [b"a", b"0", b"5", b"\x80", b"\x81", b"\x84", b"\x90", b"\xa3", b"\xe3", b"\xff"],
    "big5": [b"a", b"b", b"\n", b"\x80", b"\x88", b"\xa1", b"\xa4", b"\xc6", b"\xff"],
    "euc-jp": [b"a", b"\x8e", b"\x8f", b"\xa1", b"\xa2", b"\xad", b"\xb7", b"\xe0", b"\xff"],
    "iso-2022-jp": [
        *(b"\x1b" + mode for mode in (b"(B", b"(J", b"(I", b"$B", b"$@", b"$", b"")),
        *(b"0!", b"-!", b"!A", b"\\", b"~", b"\n", b"\x0e", b"\xb0"),
    ],
    "utf-16": [b"\xff\xfe", b"\xfe\xff", b"a\0", b"\xd8\xd8", b"\xdc\xdc", b"a"],
    "utf-16be": [b"\xff\xfe", b"\xfe\xff", b"a\0", b"\xd8\xd8", b"\xdc\xdc", b"a"],
}


@pytest.fixture
def decoded(python_world, node_world):
    """The texts of the bodies that are not refused."""

    def decode(bodies, label):
        question = ("decode_each", [body.hex() for body in bodies], label)
        answers = zip(bodies, python_world(*question), node_world(*question), strict=True)
        texts = {body: (python, node) for body, python, node in answers}
        assert {body: pair for body, pair in texts.items() if pair[0] != pair[1]} == {}
        return {body: text for body, (text, _) in texts.items() if text is not None}

    return decode


@pytest.mark.parametrize("label", SINGLE_BYTE)
def test_each_byte_is_read_alike(decoded, label):
    assert len(decoded(BYTES, label)) > 170


@pytest.mark.parametrize("label", LONGER)
def test_each_character_is_read_alike_alone_and_in_a_long_text(decoded, label):
    texts = decoded(BYTES + PAIRS + LONGER[label], label)
    assert len(texts) > 7000
    assert [*decoded([b"".join(texts) * 3], label).values()] == ["".join(texts.values()) * 3]


@pytest.mark.parametrize("label", FRAGMENTS)
def test_sound_and_broken_sequences_are_read_alike(decoded, label):
    chance = random.Random(label)
    bodies = {
        b"".join(chance.choices(FRAGMENTS[label], k=chance.randint(1, 5))) for _ in range(3000)
    }
    assert 0 < len(decoded(sorted(bodies), label)) < len(bodies)
