"""Runs tool calls that were asked for together, so that timing never decides.

Every call is admitted or refused, and given its position, before the first one starts.
"""

from __future__ import annotations

import asyncio
from itertools import repeat
from typing import NamedTuple, TypeAlias

from ..events import Event, Listener
from ..result import ToolUse
from ..spec import Tool
from ..tools.outcome import Outcome
from ..tools.registry import call_tool
from ..values.json import Json
from ..values.schema import schema_errors
from .endings import Stop
from .frame import Evidence, Frame, Site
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


_Entry: TypeAlias = _Admitted | Refusal


async def run_batch(frame: Frame, calls: list[Call | Refusal]) -> list[Outcome] | Stop:
    """Neighbouring read-only calls run together. Any other call runs alone."""
    entries = _admit_all(frame, calls)
    if isinstance(entries, Stop):
        return entries
    outcomes: list[Outcome] = []
    for group in _groups(entries):
        finished = await _run_group(frame, group)
        if isinstance(finished, Stop):
            return finished
        outcomes += finished
    return outcomes


async def run_together(frame: Frame, calls: list[Call | Refusal]) -> list[Outcome] | Stop:
    entries = _admit_all(frame, calls)
    return entries if isinstance(entries, Stop) else await _run_group(frame, entries)


def _admit_all(frame: Frame, calls: list[Call | Refusal]) -> list[_Entry] | Stop:
    entries = [call if isinstance(call, Refusal) else _admit(frame, call) for call in calls]
    count = sum(isinstance(entry, _Admitted) for entry in entries)
    return spend_tool_calls(frame, count) or entries


def _admit(frame: Frame, call: Call) -> _Entry:
    name = call.tool["name"]
    errors = schema_errors(call.tool["input_schema"], call.arguments)
    if errors:
        text = frame.wording.schema_errors(errors)
        message = frame.wording.say("tool.arguments_invalid", errors=text)
        return Refusal(name, Outcome("invalid", None, message))
    return _Admitted(call.tool, call.arguments, frame.next_step(f"tool.{name}"))


def _groups(entries: list[_Entry]) -> list[list[_Entry]]:
    groups: list[list[_Entry]] = []
    after_reader = False
    for entry in entries:
        reader = isinstance(entry, Refusal) or entry.tool["read_only"]
        if reader and after_reader:
            groups[-1].append(entry)
        else:
            groups.append([entry])
        after_reader = reader
    return groups


async def _run_group(frame: Frame, group: list[_Entry]) -> list[Outcome] | Stop:
    for entry in group:
        if isinstance(entry, _Admitted):
            name = frame.qualified(entry.tool["name"])
            frame.emit({"type": "tool_call", "name": name, "args": entry.arguments})
    # The first call's events pass at once. The others' wait their turn, so the order is fixed.
    held: list[list[Event]] = [[] for _ in group]
    listeners: list[Listener] = [frame.emit, *(events.append for events in held[1:])]
    outcomes = await asyncio.gather(*map(_perform, repeat(frame), group, listeners))
    for entry, outcome, events in zip(group, outcomes, held, strict=True):
        for event in events:
            frame.emit(event)
        _record(frame, entry, outcome)
    stops = [outcome.stop for outcome in outcomes if outcome.stop]
    if stops:
        return min(stops, key=lambda stop: stop.depth)
    # Sub-workflows that ran side by side may have overspent between them.
    return spend_tool_calls(frame, 0) or outcomes


async def _perform(frame: Frame, entry: _Entry, emit: Listener) -> Outcome:
    if isinstance(entry, Refusal):
        return entry.outcome
    site = Site(frame, entry.tool["name"], entry.step, emit)
    return await call_tool(site, entry.tool, entry.arguments)


def _record(frame: Frame, entry: _Entry, outcome: Outcome) -> None:
    tool = entry.name if isinstance(entry, Refusal) else entry.tool["name"]
    name = frame.qualified(tool)
    frame.ledger.tools_used.append(ToolUse(name=name, status=outcome.status))
    if outcome.ledger:
        frame.ledger.absorb(outcome.ledger)
    frame.emit({"type": "tool_result", "name": name, "status": outcome.status})
    if outcome.status == "ok":
        frame.evidence.append(Evidence(tool, outcome.value))
