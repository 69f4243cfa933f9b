"""A dialogue as the engine keeps it, before a provider puts it in its own format."""

from __future__ import annotations

from typing import Literal, NotRequired, TypeAlias, TypedDict, final

from ...spec import Fillers
from ...values.json import Json
from ...values.text import trim
from ..effects import ToolCall
from .attachments import Attachment


class UserMessage(TypedDict):
    role: Literal["user"]
    text: str
    attachments: NotRequired[list[Attachment]]


@final
class AssistantMessage(TypedDict):
    """What the model said. `opaque` is what the provider wants back unchanged, or None.

    `author` is the `source` of the model that said it. A stored turn has none. `written` is
    the text with its thoughts, if it had any.
    """

    role: Literal["assistant"]
    text: str
    calls: list[ToolCall]
    opaque: Json
    author: NotRequired[str]
    written: NotRequired[str]


class ToolMessage(TypedDict):
    role: Literal["tool"]
    id: str
    text: str
    failed: bool
    attachments: NotRequired[list[Attachment]]


Message: TypeAlias = UserMessage | AssistantMessage | ToolMessage


def from_user(text: str) -> UserMessage:
    return {"role": "user", "text": text}


def from_turn(question: str, answer: str) -> list[Message]:
    return [from_user(question), {"role": "assistant", "text": answer, "calls": [], "opaque": None}]


def attachments_of(message: Message) -> list[Attachment]:
    return [] if message["role"] == "assistant" else message.get("attachments", [])


def readable_by(reader: str, messages: list[Message]) -> list[Message]:
    """The dialogue for one model, without what only the other models understand.

    Their reasoning is signed or encrypted for themselves. Their calls get new ids of nine letters
    and digits, because providers differ in the ids that they accept.
    """
    readable: list[Message] = []
    new_ids: dict[str, str] = {}
    renamed = 0
    for message in messages:
        if message["role"] == "tool":
            readable.append({**message, "id": new_ids.get(message["id"], message["id"])})
            continue
        new_ids = {}
        if message["role"] == "user" or message.get("author", reader) == reader:
            readable.append(message)
            continue
        calls: list[ToolCall] = []
        for call in message["calls"]:
            renamed += 1
            new_id = new_ids[call["id"]] = f"call{renamed:05}"
            calls.append({"id": new_id, "name": call["name"], "arguments": call["arguments"]})
        readable.append({**message, "calls": calls, "opaque": None})
    return readable


def filled(fillers: Fillers, reader: str, message: Message) -> Message:
    if message["role"] != "assistant" or not message["calls"]:
        if not fillers["text"] or trim(message["text"]) or attachments_of(message):
            return message
        blank = message.copy()
        blank["text"] = fillers["text"]
        return blank
    if message.get("author") == reader:
        return message
    calls: list[ToolCall] = [{**call, "opaque": fillers["call"]} for call in message["calls"]]
    return {**message, "calls": calls, "opaque": fillers["reply"]}
