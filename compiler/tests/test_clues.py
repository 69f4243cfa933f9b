"""What the generator of scenarios reads from the text of code."""

import pytest

from twincast.verify.generate.clues import clues_in

MAIN = """
def main(text):
    kind, count = text.split(";")
    return {"urgent": text == "now"}
"""
# Each is so large that a search in quadratic time would not end.
DATA = {
    "hex": f'"{"a1" * 200_000}"',
    "numbers": str(list(range(100_000))),
    "escapes": "'" + '\\"' * 200_000 + "'",
    "rows": "[" + "".join(f'{{"text": "row {each}"}},\n' for each in range(10_000)) + "]",
}


@pytest.mark.parametrize("name", DATA)
def test_data_in_code_hides_no_clue(name):
    clues = clues_in(f"DATA = {DATA[name]}{MAIN}", is_javascript=False)

    assert clues.widths == [2]
    assert "text" in clues.kinds_of("text")
    assert "now" in clues.words_beside("text")
    assert "urgent" not in clues.words
