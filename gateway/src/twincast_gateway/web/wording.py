"""Reads and writes the parts of MCP messages that can be large, in a runner if they are.

The SDK goes over a message several times, and nothing else is served meanwhile. So it is given a
stand-in for a large input, large files or a large result.
"""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from twincast_runtime.host import TOOL_NAME, Result
from twincast_runtime.host.mcp_messages import checked_request, form, mcp_message, tool_result
from twincast_runtime.spec import Spec
from twincast_runtime.values.json import Json, canonical

from ..access.bodies import BODY_BYTES, check_before_parsing, check_beside_files
from ..outcome import Outcome, with_warning
from ..runners.pool import SMALL_TEXT

_MAY_BE_LARGE = ("input", "files")
_HOW_TO_APPROVE = (
    "A person must answer, in a client that supports elicitation. "
    "There, call {tool} with {arguments}. No argument can approve it."
)


class SplitBody(NamedTuple):
    """A message, and the JSON of those arguments that are large. It has `true` in their place."""

    message: bytes
    large: dict[str, str]


class WrittenReply(NamedTuple):
    """A tool's result. `members` has `content` and `structuredContent` as JSON, without braces."""

    members: bytes
    is_error: bool


def split_body(body: bytes) -> SplitBody:
    check_before_parsing(body)
    text = mcp_message(body)
    if len(text) <= SMALL_TEXT:
        return SplitBody(text.encode(), {})
    try:
        message = json.loads(text)
    except (ValueError, RecursionError):
        # The SDK has the same to say of this, and says it sooner.
        return SplitBody(b"{", {})
    try:
        arguments = message["params"]["arguments"]
        written = {key: json.dumps(arguments[key]) for key in _MAY_BE_LARGE if key in arguments}
    except (LookupError, TypeError):
        return SplitBody(text.encode(), {})
    large = {key: each for key, each in written.items() if len(each) > SMALL_TEXT}
    if not large:
        return SplitBody(text.encode(), {})
    if len(body) > BODY_BYTES:
        check_beside_files(len(written.get("input", "")))
    arguments.update(dict.fromkeys(large, True))
    return SplitBody(json.dumps(message).encode(), large)


def read_input(spec: Spec, text: str) -> Json:
    return checked_request(spec, {"input": json.loads(text)}).input


def reply(spec: Spec, run_id: str, result: dict[str, Any]) -> dict[str, Any]:
    worded = tool_result(spec, Result({**result, "run_id": run_id}))
    if worded["isError"]:
        # A snapshot that 0.1.0 built has no words for this.
        text = worded["content"][0]
        text["text"] = with_warning(text["text"], result["tools_used"])
    if result["stop_reason"] == "approval_required":
        advice = _HOW_TO_APPROVE.format(tool=TOOL_NAME, arguments=canonical({"run_id": run_id}))
        worded["content"].append({"type": "text", "text": advice})
    return worded


def written_reply(spec: Spec, run_id: str, outcome: Outcome) -> WrittenReply:
    worded = reply(spec, run_id, outcome.result())
    is_error = worded.pop("isError")
    return WrittenReply(json.dumps(worded, separators=(",", ":"))[1:-1].encode(), is_error)


def question(spec: Spec, outcome: Outcome) -> dict[str, Any]:
    pending = outcome.result()["pending"]
    return form(spec, {"tool": pending["tool"], "args": pending["args"]})
