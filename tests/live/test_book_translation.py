"""The installed example with code and a block of model nodes, against a real model."""

import json

import pytest
from live.surfaces import ask_by_command
from support.packages import ROOT, installed_packages

from twincast.verify.run.environments.install import ENGINES

BOOK = {"text": "The cat is black.\n\nThe house is old.", "language": "German", "part_size": 20}


@pytest.mark.parametrize("engine", ENGINES)
def test_each_part_is_translated_and_the_parts_keep_their_order(engine, model_url):
    installed = installed_packages(ROOT / "examples" / "book-translation").installed

    result = ask_by_command(installed, engine, json.dumps(BOOK), {"LLM_URL": model_url})

    print(f"\n{engine:<7}{result['final_output']!r}")
    used = [tool["name"] for tool in result["tools_used"]]
    assert used == ["parts", *["draft", "review", "final"] * 2]
    assert result["final_output"].index("Katze") < result["final_output"].index("Haus")
