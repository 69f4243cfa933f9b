"""Has guards read the message of a failure, which may quote a service.

A long quotation is cut in the message. The guards read it uncut, since a cut could break a match.
"""

from __future__ import annotations

from typing import NamedTuple

from ..protocol.effects import Fault
from ..spec import Point
from ..values.fields import list_at
from ..values.template import as_text
from ..values.text import length
from ..values.work import Work
from .frame import Call, Frame
from .guards import denying_guard, redacted


class Message(NamedTuple):
    """A failure's words, and the whole of the quotation that is cut in them, if one is."""

    text: str
    uncut: str | None


def uncut_quotation(frame: Frame, cause: Fault) -> str | None:
    """The text of a fault that its wording cuts. In revision 1, guards read it after the cut."""
    if frame.run.snapshot.revision < 2:
        return None
    limit = frame.run.snapshot.spec["bounds"]["shown_error_characters"]
    facts = cause["detail"].values()
    return next((fact for fact in facts if isinstance(fact, str) and length(fact) > limit), None)


def screened_message(
    frame: Frame, point: Point, message: Message, call: Call | None = None
) -> Work[Message | None]:
    """The message after redaction, or None if a guard denies it."""
    limit = frame.run.snapshot.spec["bounds"]["shown_error_characters"]
    parts = [message.text]
    if message.uncut is not None:
        before, found, after = message.text.partition(frame.wording.shortened(message.uncut, limit))
        parts = [before, message.uncut, after] if found else parts
    if (yield from denying_guard(frame, point, parts, call)):
        return None
    first, *rest = map(as_text, list_at((yield from redacted(frame, point, parts, call))))
    if not rest:
        return Message(first, None)
    return Message(first + frame.wording.shortened(rest[0], limit) + rest[1], rest[0])
