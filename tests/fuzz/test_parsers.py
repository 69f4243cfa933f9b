"""The parsers written here. Templates and paths have one, in the compiler; the rest have two.

`test_engines.py` also damages whole streams, and the journals of its runs.
"""

import json
import re

from hypothesis import given, settings
from hypothesis import strategies as st
from suites.engines import in_node, in_python

from fuzz.dice import Dice
from twincast.source.templates import (
    NAME,
    Placeholder,
    TemplateError,
    VariableName,
    parse_path,
    parse_template,
)

repeatable = settings(max_examples=100, derandomize=True, deadline=None, database=None)

PIECES = (
    "{{",
    "}}",
    "{",
    "}",
    "${",
    "$",
    "\\",
    "|",
    "json",
    ".",
    "[",
    "]",
    '"',
    "*",
    "0",
    "a",
    " ",
)
FRAMES = ("%s", "{{ a%s }}", '{{ a["%s"] }}', 'a["%s"]', "{{ a|join('%s') }}", "{{a|default(%s)}}")
scraps = st.lists(st.sampled_from([*PIECES, "\\ud83d", "\\u00", "이", "\n", "\x7f"])).map("".join)
keys = st.text(st.characters(exclude_categories=["Cs"]), max_size=4) | scraps
steps = st.lists(keys | st.integers(0, 999_999_999) | st.none(), max_size=4).map(tuple)
literals = keys | st.sampled_from([0, -1.5, 2**64, True, False, None, [], {}])
filters = st.lists(
    st.sampled_from(["json", "parse", "length"])
    | st.fixed_dictionaries({"kind": st.just("join"), "separator": keys})
    | st.fixed_dictionaries({"kind": st.just("default"), "value": literals}),
    max_size=2,
).map(tuple)
placeholders = st.builds(Placeholder, steps, st.just(True), filters)
variables = st.sampled_from(["A", "_b1"]).map(VariableName)
# A brace, `$` or backslash at the edge of a text could join its neighbour's marks.
texts = st.lists(st.sampled_from(["{{", "${", "}}", "$", "{", "\\", "이"])).map(
    lambda marks: f"<{' '.join(marks)}>"
)


def spell_step(step):
    if isinstance(step, str):
        return f".{step}" if re.fullmatch(NAME, step) else f"[{json.dumps(step)}]"
    return "[*]" if step is None else f"[{step}]"


def spell_filter(applied):
    if isinstance(applied, str):
        return applied
    literal = applied["separator" if applied["kind"] == "join" else "value"]
    return f"{applied['kind']}({json.dumps(literal)})"


def spell(part):
    if isinstance(part, str):
        return part.replace("${", "$${").replace("{{", "\\{{")
    if isinstance(part, VariableName):
        return f"${{{part.name}}}"
    path = "$" + "".join(map(spell_step, part.segments))
    return f"{{{{ {' | '.join([path, *map(spell_filter, part.filters)])} }}}}"


@repeatable
@given(st.lists(st.tuples(texts, placeholders | variables), max_size=3))
def test_a_template_that_is_written_out_reads_back_the_same(pairs):
    parts = [part for pair in pairs for part in pair]
    assert parse_template("".join(map(spell, parts))) == parts


@repeatable
@given(scraps, st.sampled_from(FRAMES))
def test_any_text_is_read_as_a_template_or_path_or_refused_with_a_fix(scrap, frame):
    text = frame % scrap
    for parse in (parse_template, parse_path):
        try:
            parse(text)
        except TemplateError as error:
            assert error.fix
            assert 0 <= error.offset <= len(text)


def test_the_engines_read_damaged_json_and_event_streams_alike():
    dice = Dice(0)
    lines = ("data:", "data: ", "data", "event: a", ":", " ", "{}", "😀", "\ufeff", "\u2028")
    ends = ("\n", "\n", "\r", "\r\n", "\x0b", "\x85")
    calls = []
    for _ in range(1000):
        calls.append(["parse_then_canonical", [dice.splinter(dice.spell(dice.value(3)))]])
        calls.append(["event_data", ["".join(dice.choices(lines + ends, k=20))]])
    python, node = in_python(calls), in_node(calls)
    assert [
        call for call, *both in zip(calls, python, node, strict=True) if both[0] != both[1]
    ] == []
    assert 100 < sum(isinstance(answer, dict) for answer in python[::2]) < 900
    assert sum(map(bool, python[1::2])) > 100
