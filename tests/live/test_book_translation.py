"""The installed example with code and a block of model nodes, against a real model.

The model is too small to revise a text reliably. So this asserts on its drafts, and on what the
graph does with whatever it says.
"""

import json

import pytest
from live.surfaces import ask_by_command
from support.packages import ROOT, installed_packages

from twincast.verify.run.environments.install import ENGINES

BOOK = {"text": "Anna has a garden.\n\nPaul has a house.", "language": "German", "part_size": 20}


@pytest.mark.parametrize("engine", ENGINES)
def test_each_part_is_translated_and_the_parts_keep_their_order(engine, model_url, tmp_path):
    installed = installed_packages(ROOT / "examples" / "book-translation").installed
    journal = tmp_path / "run.jsonl"

    variables = {"LLM_URL": model_url}
    result = ask_by_command(installed, engine, json.dumps(BOOK), variables, "--journal", journal)

    print(f"\n{engine:<7}{result['final_output']!r}")
    assert [use["name"] for use in result["tools_used"]] == [
        "parts",
        *["draft", "review", "final"] * 2,
    ]
    garden, house = replies_of("draft", journal)
    assert "Garten" in garden
    assert "Haus" in house
    assert result["final_output"] == "\n\n".join(replies_of("final", journal))


def replies_of(node, journal):
    records = map(json.loads, journal.read_text("utf-8").splitlines())
    replies = {each["step"]: each["reply"] for each in records if each.get("kind") == "model"}
    return [replies[step]["text"] for step in sorted(replies) if f".tool.{node}." in step]
