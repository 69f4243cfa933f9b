"""A scripted stand-in for a model, so that the example runs with no key. It understands nothing.

It speaks chat completions, and reads what a request is for from its Twincast-Step header.
"""

import json
import re
from typing import Any

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

_KOREAN = re.compile("[가-힣]")
_PRESENTATION = re.compile(
    r"^(?:show|chart|give)(?: me)? | (?:as|in) (?:an? )?(?:html|report|dashboard|chart)\b.*"
    r"|[을를]? (?:html|리포트|보고서|대시보드|차트).*",
    re.IGNORECASE | re.ASCII,
)


async def _complete(request: Request) -> JSONResponse:
    body = await request.json()
    last = body["messages"][-1]
    purpose = request.headers["twincast-step"].split(".")[-2]
    if purpose == "rewrite":
        message = {"content": _rewrite(last["content"])}
    elif purpose == "title":
        message = {"content": _title(last["content"])}
    elif last["role"] == "tool":
        message = {"content": _answer(last["content"])}
    else:
        message = _call(body["tools"][0]["function"], last["content"])
    finish = "tool_calls" if "tool_calls" in message else "stop"
    choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": finish}
    return JSONResponse({"choices": [choice]})


def _field(name: str, text: str) -> str:
    [line] = [line for line in text.split("\n") if line.startswith(f"{name}: ")]
    return json.loads(line.removeprefix(f"{name}: "))


def _rewrite(text: str) -> str:
    caller, request = _field("Caller", text), _PRESENTATION.sub("", _field("Request", text))
    request = re.sub(r"\b(?:내|우리)\b", lambda _: f"{caller}의", request)
    request = re.sub(r"\b(?:my|our)\b", lambda _: f"{caller}'s", request, flags=re.IGNORECASE)
    return f"{request} 현황은?" if _KOREAN.search(request) else f"What are {request}?"


def _title(text: str) -> str:
    caller = _field("Caller", text)
    is_korean = _KOREAN.search(_field("Question", text))
    return f"{caller} 담당 선사 KPI" if is_korean else f"Carrier KPIs for {caller}"


def _call(tool: dict[str, Any], question: str) -> dict[str, Any]:
    arguments = json.dumps({tool["parameters"]["required"][0]: question})
    function = {"name": tool["name"], "arguments": arguments}
    return {"content": None, "tool_calls": [{"id": "1", "type": "function", "function": function}]}


def _answer(result: str) -> str:
    try:
        rows = json.loads(result)["items"]
    except ValueError:
        return f"(Scripted stand-in) {result}"
    if not rows:
        return "(Scripted stand-in) You may see no such carrier."
    best = max(rows, key=lambda row: row["on_time_percent"])
    return f"(Scripted stand-in) Of {len(rows)}, {best['carrier_name']} is the most punctual."


stand_in = Starlette(routes=[Route("/v1/chat/completions", _complete, methods=["POST"])])
