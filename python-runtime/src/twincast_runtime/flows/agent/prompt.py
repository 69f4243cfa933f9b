"""The prompt stage: fills in the system prompt and opens the dialogue."""

from __future__ import annotations

from ...core.endings import Stop
from ...core.frame import Frame
from ...protocol.providers.messages import Message
from ...spec import Agent
from ...values.json import Json, JsonError
from ...values.template import rendering, writing_text
from ...values.work import Work
from .dialogue import Dialogue


def open_dialogue(
    frame: Frame, agent: Agent, earlier: list[Message], value: Json
) -> Work[Dialogue | Stop]:
    frame.enter("prompt")
    try:
        system = yield from rendering(agent["prompt"], {"input": value, "run": frame.run.facts})
    except JsonError:
        return frame.stop("invalid_input", "input_not_json")
    return Dialogue(agent, system, earlier, (yield from writing_text(value)), value)
