"""Workflows, events and runs as the page shows them.

A JSON value leaves here as text. A browser would round its long integers, and a person must
approve the very arguments that will be sent. What can be large is worked out in a runner.
"""

from __future__ import annotations

import json
from typing import Any

from twincast_runtime.spec import Spec, history_turns
from twincast_runtime.values.json import Json, canonical
from twincast_runtime.values.schema import SchemaError
from twincast_runtime.values.text import printable

from ..outcome import Outcome
from ..store.exchanges import Listed
from ..store.records import Run


def workflow(spec: Spec) -> dict[str, Any]:
    takes_json = spec["input_kind"] == "json"
    return {
        "name": spec["name"],
        "version": spec["version"],
        "description": spec["description"],
        "remembers": bool(history_turns(spec)),
        "schema": _indented(spec["input_schema"]) if takes_json else None,
    }


def file_rule(spec: Spec, body_bytes: int) -> dict[str, Any] | None:
    """What may be attached. The page checks it, as a browser hides the refusal of a long upload."""
    if (rule := spec.get("files")) is None:
        return None
    room = (body_bytes - spec["bounds"]["input_bytes"]) * 3 // 4
    return {**rule, "total_bytes": min(rule["total_bytes"], room)}


def position(run: Run) -> dict[str, Any]:
    """Enough to tell whether what a page shows of the run is out of date."""
    facts = {"run_id": run.id, "version": run.version, "state": run.state, "leg": run.leg}
    return {**facts, "decisions": run.decisions or {}}


def record(run: Run) -> dict[str, Any]:
    return {**run.record(), **position(run), "attempt": run.attempt}


def conversation(listed: Listed) -> dict[str, Any]:
    return {key: value for key, value in listed._asdict().items() if key != "latest"}


def fault(error: SchemaError) -> dict[str, Any]:
    return {**error, "expected": canonical(error["expected"])}


def first_line(position: dict[str, Any], question: str) -> bytes:
    """`asked` is None if nothing is kept of the message, and has no `input` if that was denied."""
    asked = json.loads(question)
    if asked is not None:
        input = None if asked.get("is_withheld") else _output(asked["input"])
        asked |= {"input": input, "files": list(map(printable, asked["files"]))}
    return _line({"asked": asked, "position": position})


def event_lines(events: list[dict[str, Any]]) -> bytes:
    return b"".join(_line({"event": _event(each)}) for each in events)


def run_line(record: dict[str, Any], outcome: Outcome | None) -> bytes:
    """A run's record with its `result`, which is None until it settles and once it is erased."""
    result = None if outcome is None else _result(outcome.result())
    return _line({"run": {**record, "result": result}})


def _line(value: dict[str, Any]) -> bytes:
    return json.dumps(value).encode() + b"\n"


def _event(event: dict[str, Any]) -> dict[str, Any]:
    if event["type"] == "tool_call" and event["args"] is not None:
        return {**event, "args": _indented(event["args"])}
    return event


def _result(result: dict[str, Any]) -> dict[str, Any]:
    pending = result.get("pending")
    is_completed = result["stop_reason"] == "completed"
    return {
        "output": _output(result["final_output"]) if is_completed else None,
        "draft": _output(result["draft"]) if "draft" in result else None,
        "error": result["error"],
        "pending": pending and {"tool": pending["tool"], "args": _indented(pending["args"])},
        "artifacts": result.get("artifacts", []),
    }


def _output(value: Json) -> dict[str, str]:
    return {"text": value} if isinstance(value, str) else {"json": _indented(value)}


def _indented(value: Json) -> str:
    lines = json.dumps(value, ensure_ascii=False, indent=2).split("\n")
    return "\n".join(map(printable, lines))
