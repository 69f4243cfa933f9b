"""Runs tool calls that were asked for together, so that timing never decides.

Every call is admitted or refused, and given its position, before the first one starts.
"""

from __future__ import annotations

import asyncio
from typing import NamedTuple

from ..result import ToolUse
from ..spec import Tool
from ..tools.outcome import Outcome
from ..tools.registry import call_tool
from ..values.json import Json
from ..values.schema import schema_errors
from .endings import Stop
from .frame import Evidence, Frame
from .policy import spend_tool_calls


class Call(NamedTuple):
    tool: Tool
    arguments: Json


class Refusal(NamedTuple):
    name: str
    outcome: Outcome


class _Admitted(NamedTuple):
    tool: Tool
    arguments: Json
    step: str


async def run_batch(frame: Frame, calls: list[Call | Refusal]) -> list[Outcome] | Stop:
    """Neighbouring read-only calls run together. Any other call runs alone."""
    entries = [call if isinstance(call, Refusal) else _admit(frame, call) for call in calls]
    if stop := spend_tool_calls(frame, sum(isinstance(entry, _Admitted) for entry in entries)):
        return stop
    outcomes: list[Outcome] = []
    for group in _groups(entries):
        finished = await asyncio.gather(*(_perform(frame, entry) for entry in group))
        for entry, outcome in zip(group, finished, strict=True):
            _record(frame, entry, outcome)
        stops = [outcome.stop for outcome in finished if outcome.stop]
        if stops:
            return stops[0]
        outcomes.extend(finished)
    return outcomes


def _admit(frame: Frame, call: Call) -> _Admitted | Refusal:
    name = call.tool["name"]
    errors = schema_errors(call.tool["input_schema"], call.arguments)
    if errors:
        text = frame.wording.schema_errors(errors)
        message = frame.wording.say("tool.arguments_invalid", errors=text)
        return Refusal(name, Outcome("invalid", None, message))
    return _Admitted(call.tool, call.arguments, frame.next_step(f"tool.{name}"))


def _groups(entries: list[_Admitted | Refusal]) -> list[list[_Admitted | Refusal]]:
    groups: list[list[_Admitted | Refusal]] = []
    after_reader = False
    for entry in entries:
        reader = isinstance(entry, Refusal) or entry.tool["read_only"]
        if reader and after_reader:
            groups[-1].append(entry)
        else:
            groups.append([entry])
        after_reader = reader
    return groups


async def _perform(frame: Frame, entry: _Admitted | Refusal) -> Outcome:
    if isinstance(entry, Refusal):
        return entry.outcome
    frame.emit({"type": "tool_call", "name": entry.tool["name"], "args": entry.arguments})
    return await call_tool(frame, entry.step, entry.tool, entry.arguments)


def _record(frame: Frame, entry: _Admitted | Refusal, outcome: Outcome) -> None:
    name = entry.name if isinstance(entry, Refusal) else entry.tool["name"]
    frame.ledger.tools_used.append(ToolUse(name=name, status=outcome.status))
    frame.emit({"type": "tool_result", "name": name, "status": outcome.status})
    if outcome.status == "ok":
        frame.evidence.append(Evidence(name, outcome.value))
