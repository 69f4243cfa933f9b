"""The person at the terminal, if there is one: they see the events, and answer approvals."""

from __future__ import annotations

import asyncio
import os
from contextlib import aclosing

from ...protocol.effects import ApprovalRequest
from ...protocol.events import Event
from ...spec import Spec
from ...world.interactive import Approver
from ..base.console import write_stderr, write_stdout
from ..base.narration import describe, question
from ..base.reading import STDIN, read_lines

_ANSWERS = {"y": True, "yes": True, "n": False, "no": False, "": False}
_ANSWER_BYTES = 80


class Watcher:
    """Shows events on a terminal, and the answer while it is written. A pipe gets only the result.

    `has_answer` tells afterwards that the whole answer has been printed.
    """

    def __init__(self, as_json: bool) -> None:
        self.has_answer = False
        self._shows_text = not as_json and os.isatty(1)
        self._shows_events = os.isatty(2)
        self._is_in_line = False

    def show(self, event: Event) -> None:
        """Of the stages only `model` is shown: the others take no time."""
        if event["type"] == "text_delta":
            self._show_text(event["text"])
            return
        line = describe(event) if event["type"] != "stage" or event["stage"] == "model" else None
        if event["type"] == "text_reset":
            line, self.has_answer = line if self.has_answer else None, False
            self.end_line()
        if line and self._shows_events:
            self.end_line()
            write_stderr(f"· {line}\n")

    def end_line(self) -> None:
        if self._is_in_line:
            self._is_in_line = False
            write_stdout("\n")

    def _show_text(self, text: str) -> None:
        if self._shows_text:
            self.has_answer = self._is_in_line = write_stdout(text)


def approver(spec: Spec, stop: asyncio.Event) -> Approver | None:
    """Asks at the terminal. The end of input is no answer, so the run pauses."""

    async def ask(request: ApprovalRequest) -> bool | None:
        write_stderr(f"{question(spec, request)} [y/N] ")
        async with aclosing(read_lines(STDIN, _ANSWER_BYTES, stop)) as lines:
            async for line in lines:
                answer = _ANSWERS.get(line.decode(errors="replace").strip().lower())
                if answer is not None:
                    return answer
                write_stderr("Answer y or n: ")
        write_stderr("\n")
        return None

    return ask if os.isatty(0) and os.isatty(2) else None
