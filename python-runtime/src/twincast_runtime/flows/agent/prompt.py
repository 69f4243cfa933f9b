"""The prompt stage: fills in the system prompt and opens the dialogue."""

from __future__ import annotations

from ...core.endings import Stop
from ...core.frame import Frame
from ...protocol.effects import Turn
from ...protocol.files import File
from ...protocol.providers.attachments import Attachment, form_of
from ...protocol.providers.messages import from_turn
from ...spec import Agent
from ...values.json import Json, JsonError
from ...values.template import rendering, writing_text
from ...values.work import Work
from .dialogue import Dialogue


def open_dialogue(
    frame: Frame, agent: Agent, turns: list[Turn], value: Json, files: list[File]
) -> Work[Dialogue | Stop]:
    frame.enter("prompt")
    scope = {"input": value, "run": frame.run.facts, "values": frame.briefing.values}
    try:
        system = yield from rendering(agent["prompt"], scope)
    except JsonError:
        return frame.stop("invalid_input", "input_not_json")
    earlier = [message for turn in turns for message in from_turn(turn["input"], turn["output"])]
    question = yield from writing_text(value)
    return Dialogue(agent, system, earlier, question, value, attach(frame, files))


def attach(frame: Frame, files: list[File]) -> list[Attachment]:
    """A label has the whole `File`, so that the model can pass it to a tool."""
    keys = ["file.unshown" if form_of(file) == "unshown" else "file.shown" for file in files]
    return [
        {"label": frame.wording.say(key, file=file), "file": file}
        for key, file in zip(keys, files, strict=True)
    ]
