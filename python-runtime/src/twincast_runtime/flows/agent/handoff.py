"""What an agent passes on when it hands its dialogue to another workflow."""

from __future__ import annotations

from ...core.frame import DialogueSoFar, Frame
from ...protocol.effects import ToolCall, Turn
from ...spec import tool_traits
from ...values.json import Json
from .dialogue import Dialogue


def is_handoff(frame: Frame, call: ToolCall) -> bool:
    return call["name"] in frame.tools and tool_traits(frame.tools[call["name"]]).handoff


def dialogue_so_far(frame: Frame, dialogue: Dialogue) -> DialogueSoFar:
    """The earlier turns, and one more that tells of this run's calls.

    That one is text, since the other model has other tools and may be another provider's.
    """
    texts = [message["text"] for message in dialogue.summary + dialogue.earlier]
    turns = [Turn(input=texts[at], output=texts[at + 1]) for at in range(0, len(texts), 2)]
    if calls := _finished_calls(frame, dialogue):
        notes = frame.wording.say("handoff.notes", calls=calls)
        turns.append({"input": notes, "output": frame.wording.say("context.noted")})
    files = [attachment["file"] for attachment in dialogue.attachments]
    return DialogueSoFar(turns, dialogue.question, files)


def _finished_calls(frame: Frame, dialogue: Dialogue) -> list[Json]:
    finished: list[Json] = []
    asked: dict[str, ToolCall] = {}
    for message in dialogue.messages:
        if message["role"] == "assistant":
            asked = {call["id"]: call for call in message["calls"]}
        elif message["role"] == "tool" and not is_handoff(frame, call := asked[message["id"]]):
            finished.append(
                {"tool": call["name"], "arguments": call["arguments"], "result": message["text"]}
            )
    return finished
