"""The estimate of tokens. It errs on the high side, and needs no model's vocabulary."""

from __future__ import annotations

from ..protocol.providers.attachments import Attachment, form_of
from ..protocol.providers.messages import Message, attachments_of

_BYTES_PER_TOKEN = 3
_TOKENS_PER_MESSAGE = 4
# Providers scale an image down to about this. A PDF counts as one page, as its length is unknown.
_TOKENS_PER_IMAGE = 1600


def text_tokens(text: str) -> int:
    return -(-len(text.encode()) // _BYTES_PER_TOKEN)


def message_tokens(messages: list[Message]) -> int:
    total = 0
    for message in messages:
        total += _TOKENS_PER_MESSAGE + text_tokens(message["text"])
        total += sum(map(_attachment_tokens, attachments_of(message)))
        if message["role"] == "assistant":
            total += sum(text_tokens(call["name"] + call["arguments"]) for call in message["calls"])
    return total


def request_tokens(system: str, messages: list[Message], tools: list[str]) -> int:
    return text_tokens(system) + message_tokens(messages) + sum(map(text_tokens, tools))


def _attachment_tokens(attachment: Attachment) -> int:
    label, file = text_tokens(attachment["label"]), attachment["file"]
    if form_of(file) == "text":
        return label + -(-file["size"] // _BYTES_PER_TOKEN)
    return label if form_of(file) == "unshown" else label + _TOKENS_PER_IMAGE
