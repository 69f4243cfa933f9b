"""The model stage: asks the agent's model for its next message."""

from __future__ import annotations

from ...core.endings import Stop
from ...core.frame import Frame
from ...core.model import ask_model
from ...protocol.effects import ToolCall
from ...protocol.providers.messages import AssistantMessage
from ...values.text import trim
from .dialogue import Dialogue


async def call_model(frame: Frame, dialogue: Dialogue, tools: list[str]) -> AssistantMessage | Stop:
    frame.enter("model")
    dialogue.iterations += 1
    frame.ledger.iterations += 1
    agent = dialogue.agent
    use = dialogue.use("model", agent["repair"]["model"] if dialogue.repairs else agent["model"])
    reply = await ask_model(frame, use, dialogue.system, dialogue.transcript(), tools)
    if isinstance(reply, Stop):
        return reply
    calls = _normalized_calls(reply["calls"], dialogue.iterations)
    message: AssistantMessage = {**reply, "calls": calls}
    dialogue.messages.append(message)
    return message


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
