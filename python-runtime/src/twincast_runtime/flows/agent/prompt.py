"""The prompt stage: fills in the system prompt and opens the dialogue."""

from __future__ import annotations

from ...core.endings import Stop
from ...core.frame import Frame
from ...protocol.effects import Turn
from ...protocol.providers.messages import Message, from_user
from ...spec import Agent
from ...values.json import Json, JsonError
from ...values.template import rendering, writing_text
from ...values.work import Work
from .dialogue import Dialogue


def open_dialogue(
    frame: Frame, agent: Agent, turns: list[Turn], value: Json
) -> Work[Dialogue | Stop]:
    frame.enter("prompt")
    scope = {"input": value, "run": frame.run.facts, "values": frame.briefing.values}
    try:
        system = yield from rendering(agent["prompt"], scope)
    except JsonError:
        return frame.stop("invalid_input", "input_not_json")
    earlier = [message for turn in turns for message in _messages(turn)]
    return Dialogue(agent, system, earlier, (yield from writing_text(value)), value)


def _messages(turn: Turn) -> list[Message]:
    return [
        from_user(turn["input"]),
        {"role": "assistant", "text": turn["output"], "calls": [], "opaque": None},
    ]
