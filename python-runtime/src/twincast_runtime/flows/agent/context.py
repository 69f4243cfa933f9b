"""The context stage: keeps the next request within the window.

The prompt, the question and the latest exchange always stay. The rest goes oldest first, and in
whole exchanges, so that a call is never parted from its results.
"""

from __future__ import annotations

from ...core.endings import Stop
from ...core.frame import Frame
from ...core.model import ask_model
from ...core.tokens import message_tokens, request_tokens, text_tokens
from ...protocol.providers.messages import Message, from_turn, from_user
from ...spec import Summarizer
from ...values.json import Json, canonical
from ...values.text import length
from .dialogue import Dialogue


async def fit_context(frame: Frame, dialogue: Dialogue, tools: list[str]) -> Stop | None:
    window = dialogue.agent["context"]
    if window is None:
        return None
    frame.enter("context")

    def excess() -> int:
        return request_tokens(dialogue.system, dialogue.transcript(), tools) - window["tokens"]

    if excess() <= 0:
        return None
    summarizer, summary = window["summarizer"], dialogue.summary
    dropped = _drop_oldest(dialogue, excess() + (summarizer["tokens"] if summarizer else 0))
    if summarizer and dropped:
        stop = await _summarize(frame, dialogue, summarizer, dropped, window["tokens"])
        if stop:
            return stop
    _cut_results(frame, dialogue, excess())
    if excess() > 0:
        dialogue.summary = []
    # The results that were cut come after all thinking, and so do not concern it.
    is_changed = dropped or len(summary) > len(dialogue.summary)
    if is_changed and frame.run.snapshot.revision >= 2:
        dialogue.drop_thinking()
    return frame.stop("budget_exceeded", "context_window") if excess() > 0 else None


def _drop_oldest(dialogue: Dialogue, tokens: int) -> list[Message]:
    turns = _split(dialogue.earlier, "user")
    exchanges = _split(dialogue.messages, "assistant")
    dropped: list[Message] = []
    for group in turns + exchanges[:-1]:
        if tokens <= 0:
            break
        tokens -= message_tokens(group)
        dropped += group
    dialogue.messages = dialogue.messages[max(len(dropped) - len(dialogue.earlier), 0) :]
    dialogue.earlier = dialogue.earlier[len(dropped) :]
    return dropped


def _split(messages: list[Message], opening_role: str) -> list[list[Message]]:
    groups: list[list[Message]] = []
    for message in messages:
        if message["role"] == opening_role:
            groups.append([])
        groups[-1].append(message)
    return groups


async def _summarize(
    frame: Frame, dialogue: Dialogue, summarizer: Summarizer, dropped: list[Message], window: int
) -> Stop | None:
    material = canonical([_as_material(message) for message in dialogue.summary + dropped])
    room = window - request_tokens(summarizer["system"], [from_user("")], [])
    question = from_user(_cut_to(frame, material, room))
    use = dialogue.use("summary", summarizer["model"])
    reply = await ask_model(frame, use, summarizer["system"], [question], [])
    if isinstance(reply, Stop):
        return reply
    room_for_notes = summarizer["tokens"] - message_tokens(_as_exchange(frame, ""))
    dialogue.summary = _as_exchange(frame, _cut_to(frame, reply["text"], room_for_notes))
    return None


def _as_exchange(frame: Frame, notes: str) -> list[Message]:
    """The summary and an acknowledgement: some chat templates refuse two user messages in a row."""
    summary = frame.wording.say("context.summary", text=notes)
    return from_turn(summary, frame.wording.say("context.noted"))


def _as_material(message: Message) -> Json:
    material: dict[str, Json] = {"role": message["role"], "text": message["text"]}
    if message["role"] == "assistant" and message["calls"]:
        material["calls"] = [[call["name"], call["arguments"]] for call in message["calls"]]
    return material


def _cut_results(frame: Frame, dialogue: Dialogue, excess: int) -> None:
    """Cuts tool results to equal shares of the room. What a short one leaves goes to the others."""
    if excess <= 0:
        return
    results = [message for message in dialogue.messages if message["role"] == "tool"]
    results.sort(key=lambda result: text_tokens(result["text"]))
    room = sum(text_tokens(result["text"]) for result in results) - excess
    for index, result in enumerate(results):
        result["text"] = _cut_to(frame, result["text"], room // (len(results) - index))
        room -= text_tokens(result["text"])


def _cut_to(frame: Frame, text: str, tokens: int) -> str:
    characters = length(text)
    shown = text
    while characters > 0 and text_tokens(shown) > tokens:
        characters = characters * 9 // 10
        shown = frame.wording.shortened(text, characters)
    return shown
