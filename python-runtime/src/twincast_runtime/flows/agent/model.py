"""The model stage: asks the agent's model for its next message."""

from __future__ import annotations

import re

from ...core.compute import compute
from ...core.endings import Stop
from ...core.frame import Frame
from ...core.model import ask_model
from ...protocol.effects import ToolCall
from ...protocol.providers.arguments import holds_object
from ...protocol.providers.messages import AssistantMessage
from ...values.text import cut, trim
from ...values.work import Work, collecting
from .dialogue import Dialogue

NAME_CHARACTERS = 64
"""No provider allows a tool a longer name."""
_NOT_IN_NAMES = re.compile(r"[^A-Za-z0-9_-]")


async def call_model(frame: Frame, dialogue: Dialogue, tools: list[str]) -> AssistantMessage | Stop:
    frame.enter("model")
    dialogue.iterations += 1
    frame.ledger.iterations += 1
    agent, revision = dialogue.agent, frame.run.snapshot.revision
    declared = [] if dialogue.repairs and not agent["repair"].get("keeps_tools") else tools
    if declared != dialogue.declared and revision >= 2:
        dialogue.drop_thinking()
    dialogue.declared = declared
    use = dialogue.use("model", agent["repair"]["model"] if dialogue.repairs else agent["model"])
    reply = await ask_model(frame, use, dialogue.system, dialogue.transcript(), tools)
    if isinstance(reply, Stop):
        return reply
    calls = _normalized_calls(reply["calls"], dialogue.iterations)
    kept: list[ToolCall] | Stop = calls
    if calls and revision >= 2:
        kept = await compute(frame, collecting(map(_sendable, calls)))
    if isinstance(kept, Stop):
        return kept
    dialogue.messages.append({**reply, "calls": kept})
    return {**reply, "calls": calls}


def _normalized_calls(calls: list[ToolCall], iteration: int) -> list[ToolCall]:
    """Some servers send no id or one id twice, and no text for a tool without arguments."""
    seen = {""}
    normalized = []
    for index, original in enumerate(calls):
        call = original.copy()
        if call["id"] in seen:
            call["id"] = f"call_{iteration}_{index + 1}"
        if not trim(call["arguments"]):
            call["arguments"] = "{}"
        seen.add(call["id"])
        normalized.append(call)
    return normalized


def _sendable(call: ToolCall) -> Work[ToolCall]:
    """The call as later requests show it. Servers refuse a whole dialogue over one broken call."""
    name = _NOT_IN_NAMES.sub("_", cut(call["name"], NAME_CHARACTERS)) or "_"
    arguments = call["arguments"] if (yield from holds_object(call["arguments"])) else "{}"
    return {**call, "name": name, "arguments": arguments}
