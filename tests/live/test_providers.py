"""A real model completes a tool call in every wire format, streamed and not, on both packages."""

import json

import pytest
from live.surfaces import ask_by_command, ask_by_stream
from services.local_model import NAME
from support.packages import ENGINES, installed_packages

FORMS = {
    f"{provider}-{'streamed' if stream else 'whole'}": {"provider": provider, "stream": stream}
    for provider in ("openai-compatible", "openai", "anthropic")
    for stream in (False, True)
}
MODEL = {"name": NAME, "base_url": "${LLM_URL}", "temperature": 0, "max_tokens": 100}
GET_ORDER = {
    "description": "Look up one order by its id.",
    "args": {"id": "string"},
    "http": {
        "method": "GET",
        "url": "${ORDERS_URL}/orders/{{ id }}",
        "headers": {"Authorization": "Bearer ${ORDERS_TOKEN}"},
    },
    "select": {"id": "{{ id }}", "status": "{{ status }}"},
}


@pytest.fixture(scope="module")
def every_form(tmp_path_factory):
    """One pair of packages, whose input names the form in which to ask."""
    folder = tmp_path_factory.mktemp("providers")

    def write(name, **sections):
        head = {"twincast": 1, "name": name, "version": "1.0.0", "description": "Finds an order."}
        (folder / f"{name}.yaml").write_text(json.dumps(head | sections), "utf-8")

    tools, routes, nodes = {}, {}, {}
    for form, settings in FORMS.items():
        prompt = "Look the order up, then give its status in one sentence."
        write(form, model=MODEL | settings, prompt=prompt, tools={"get_order": GET_ORDER})
        node = form.replace("-", "_")
        tools[form] = {"workflow": f"{form}.yaml"}
        routes[node] = {"at": "input", "const": form}
        question = {"input": "Where is my order A-1001?"}
        nodes[node] = {"tool": form, "with": question, "after": f"form.{node}"}
    nodes = {"form": {"route": routes}, **nodes, "answer": {"first": list(nodes)}}
    write("every-form", tools=tools, graph={"nodes": nodes, "output": "{{ answer }}"})
    return installed_packages(folder / "every-form.yaml").installed


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("form", FORMS)
def test_the_answer_comes_from_a_tool_call(form, engine, every_form, model_url, orders_api):
    orders_variables, orders_log = orders_api

    result = ask_by_command(every_form, engine, form, {"LLM_URL": model_url, **orders_variables})

    print(f"\n{form:<27}{engine:<7}{result['usage']}  {result['final_output']!r}")
    assert {"name": f"{form}/get_order", "status": "ok"} in result["tools_used"]
    assert '"GET /orders/A-1001 HTTP/1.1" 200' in orders_log()
    assert "shipped" in result["final_output"].lower()
    assert result["usage"]["input_tokens"] > 0 and result["usage"]["output_tokens"] > 0


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("form", [form for form in FORMS if FORMS[form]["stream"]])
def test_the_answer_arrives_in_deltas(form, engine, every_form, model_url, orders_api):
    *events, last = ask_by_stream(every_form, engine, form, {"LLM_URL": model_url, **orders_api[0]})

    resets = [at for at, event in enumerate(events) if event["type"] == "text_reset"]
    deltas = [event for event in events[max(resets, default=0) :] if event["type"] == "text_delta"]
    seconds = deltas[-1]["at"] - deltas[0]["at"]
    print(f"\n{form:<27}{engine:<7}{len(deltas)} deltas over {seconds:.2f} s")
    assert "".join(delta["text"] for delta in deltas) == last["result"]["final_output"]
    assert len(deltas) > 3 and "shipped" in last["result"]["final_output"].lower()
