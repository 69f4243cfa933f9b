"""The installed example, with a real model and a real orders API.

A model's wording varies, so these assert on the calls it made and the facts it gave.
"""

from typing import NamedTuple

import pytest
from live.surfaces import SURFACES

from twincast.verify.install import ENGINES


class Question(NamedTuple):
    """`fact` is something that the model can only have learnt from the orders API."""

    text: str
    order: str
    fact: str


QUESTIONS = [Question("Where is my order A-1001?", order="A-1001", fact="shipped")]


@pytest.mark.parametrize("surface", SURFACES)
@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question.order)
def test_the_answer_comes_from_the_orders_api(
    question, engine, surface, support_desk, model_url, orders_api
):
    orders_variables, orders_log = orders_api
    variables = {"LLM_URL": model_url, **orders_variables}

    result = SURFACES[surface](support_desk, engine, question.text, variables)

    print(f"\n{engine:<7}{surface:<8}{summary(result)}")
    assert result["stop_reason"] == "completed"
    assert {"name": "get_order", "status": "ok"} in result["tools_used"]
    assert f'"GET /orders/{question.order} HTTP/1.1" 200' in orders_log()
    assert question.order in result["final_output"]
    assert question.fact in result["final_output"].lower()


def summary(result):
    tools = " ".join(f"{tool['name']}:{tool['status']}" for tool in result["tools_used"])
    scores = " ".join(f"{item['name']}={item['score']}" for item in result["criteria_applied"])
    return f"{result['stop_reason']}  {tools}  {scores}  {result['final_output']!r}"
