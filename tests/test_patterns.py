"""Both engines' matchers, against V8's own, which says what an ECMAScript pattern means."""

import json
import os
import random
import subprocess

import pytest

from twincast.freeze.regex.problems import pattern_problems
from twincast.freeze.workflow.redactors import REDACTORS
from twincast_runtime.values.regex import matching, replacing
from twincast_runtime.values.work import TooCostly, finish

from .suites.engines import in_node, in_python

COUNT = int(os.environ.get("PATTERNS_COUNT", "1500"))
ATOMS = [*"aaabbK😀.", "[ab]", "[^a]", r"\w", r"\s", "[^]", "()"]
ANCHORS = ["^", "$", r"\b"]
OPENINGS = ["(", "(", "(?:", "(?:"]
LOOKAROUNDS = ["(?=", "(?!", "(?<=", "(?<!"]
COUNTS = ["*", "+", "?", "{2}", "{0,2}", "{1,3}", "{2,}", "{2,4}", "{0}"]
# Match by match, since the shortcut that V8 takes in `replace` can miss empty matches.
IN_V8 = """
function marked([, [pattern, flags, text]]) {
  let [result, end] = ["", 0];
  for (const match of text.matchAll(new RegExp(pattern, `${flags}gu`))) {
    result += `${text.slice(end, match.index)}<$&${match[0]}>`;
    end = match.index + match[0].length;
  }
  return result + text.slice(end);
}
console.log(JSON.stringify(JSON.parse(require("node:fs").readFileSync(0, "utf8")).map(marked)));
"""


def random_pattern(chance, depth, references):
    def term():
        kind = chance.random()
        if kind < 0.06:
            return chance.choice(ANCHORS)
        if depth and kind < 0.2:
            return f"{chance.choice(LOOKAROUNDS)}{random_pattern(chance, depth - 1, references)})"
        atom = chance.choice(ATOMS + references)
        if depth and kind < 0.5:
            atom = f"{chance.choice(OPENINGS)}{random_pattern(chance, depth - 1, references)})"
        if chance.random() < 0.45:
            atom += chance.choice(COUNTS) + chance.choice(["", "", "?"])
        return atom

    lengths = chance.choices([0, 1, 2, 3], [1, 6, 6, 3], k=chance.choice([1, 1, 2, 3]))
    return "|".join("".join(term() for _ in range(length)) for length in lengths)


def assert_as_in_v8(calls):
    v8 = subprocess.run(
        ["node", "-e", IN_V8], input=json.dumps(calls).encode(), capture_output=True, check=True
    )
    python = in_python(calls)
    assert python == in_node(calls)
    results = zip(calls, json.loads(v8.stdout), python, strict=True)
    differing = [(call, ours) for call, theirs, ours in results if ours != theirs]
    # A back reference may use up its bound, though hardly ever on so short a text.
    assert [each for each in differing if "too many steps" not in str(each[1])][:3] == []
    assert len(differing) <= len(calls) // 5000


@pytest.mark.parametrize("references", [[], [r"\1", r"\1", r"\2"]], ids=["linear", "references"])
def test_each_pattern_that_compiles_matches_what_v8_matches(references):
    chance = random.Random(len(references))
    # Node 20 can crash on a back reference in a text beyond Latin-1.
    letters = "aaaabbAk \n" + ("" if references else "😀\u212a")
    calls = []
    for _ in range(COUNT):
        pattern, flags = random_pattern(chance, 2, references), chance.choice(["", "i"])
        if not pattern_problems(pattern, guard=False, flags=flags):
            for length in (3, 9):
                text = "".join(chance.choices(letters, k=length))
                calls.append(("regex_replace", [pattern, flags, text]))
    assert len(calls) > COUNT / 3
    assert_as_in_v8(calls)


@pytest.mark.parametrize("name", REDACTORS)
def test_the_built_in_redactors_match_what_v8_matches_in_a_long_text(name):
    pieces = "kim@example.com 010-1234-5678 +82 4111 1111 900101-1234567 3. ( ) - . @ 가 😀 7 a"
    text = "".join(random.Random(1).choices([*pieces.split(), " ", " "], k=6000))
    assert_as_in_v8([("regex_replace", [REDACTORS[name]["pattern"], "", text])])


@pytest.mark.parametrize(
    ("pattern", "piece"),
    [
        (r"^\S+@\S+\.\S+$", "@."),
        (".{0,200}ignore.{0,200}previous.{0,200}instructions", "ignore previous "),
        (".{0,200}?instructions.{0,200}?previous.{0,200}?ignore", "previous ignore "),
        (r"(?=.*\d)(?<!x.*)a*a*a*a*a*b", "ab "),
        (r"\s*,\s*$", " "),
    ],
)
def test_twice_the_text_takes_at_most_twice_the_stretches_of_work(pattern, piece):
    short, long = (
        sum(1 for _ in matching(pattern, "", piece * (size // len(piece)) + " "))
        for size in (50_000, 100_000)
    )
    assert 40 < long <= 2 * short + 2


def test_a_pattern_with_more_states_than_are_remembered_still_matches_as_in_v8():
    text = "".join(random.Random(2).choices("ab", k=12_000))
    assert_as_in_v8([("regex_replace", ["[ab]{17}a{3}", "", text])])


def test_a_back_reference_has_a_bound_that_grows_with_the_text():
    assert finish(replacing(r"(\w)\1{3}", "", "ab" * 20_000 + "cccc", len_of)).endswith("b4")
    assert not finish(matching(r"(.{10,200})\1{3}", "", " ".join(map(str, range(200)))))
    with pytest.raises(TooCostly, match="took too many steps on a text of 80 characters"):
        finish(matching(r"(.*)(.*)(.*)\1\2\3[^a]a", "", "a" * 80))


def len_of(matched):
    return str(len(matched))
