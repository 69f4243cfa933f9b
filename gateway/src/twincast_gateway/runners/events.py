"""Collects an attempt's events in its runner, up to a bound, and passes them on in batches."""

from __future__ import annotations

import asyncio
import json
from typing import Any, cast

from twincast_runtime.host import Event, Snapshot
from twincast_runtime.host.intake import screened_failure

from ..outcome import RunEvent
from .draft import Draft
from .program import Job

_MOST_EVENTS = 2000
_MOST_ARGUMENT_BYTES = 256 * 1024
_MOST_MESSAGE_CHARACTERS = 1000
_MOST_CHARACTERS = 250_000
_SECONDS_BETWEEN_DELTAS = 0.025


class EventLog:
    """The events that followers get. A loop can emit millions, and the gateway holds them all.

    Deltas have a bound of their own. The first leaves at once, and those that follow it closely are
    joined, so the gateway's work grows with an answer's duration and not with their number.
    """

    def __init__(self, job: Job, attempt: int, snapshot: Snapshot) -> None:
        self._job = job
        self._snapshot = snapshot
        self._loop = asyncio.get_running_loop()
        self._kept: list[RunEvent] = [{"type": "attempt", "attempt": attempt}]
        self._argument_bytes = 0
        self._draft = Draft()
        self._is_too_long = False
        self._unsent: list[RunEvent] = []
        self._flushing: asyncio.TimerHandle | None = None
        self._next_delta_at = 0.0

    def note(self, event: Event) -> None:
        if event["type"] == "text_delta":
            self._add_text(event["text"])
        elif event["type"] == "text_reset":
            self._withdraw_text()
            self._is_too_long = False
        # The result follows `text` at once, and holds the same.
        elif event["type"] != "text" and len(self._kept) <= _MOST_EVENTS:
            is_last = len(self._kept) == _MOST_EVENTS
            self._kept.append({"type": "omitted"} if is_last else self._bounded(event))
            self._send(self._kept[-1], 0)

    def finish(self) -> list[RunEvent]:
        """The events for the outcome. The text comes last, for followers who lack its end."""
        self._flush()
        return [*self._kept, *self._draft.events()]

    def _add_text(self, text: str) -> None:
        if self._draft.length + len(text) > _MOST_CHARACTERS:
            # Its beginning alone would pass for the answer.
            self._withdraw_text()
            self._is_too_long = True
        if self._is_too_long:
            return
        self._draft.add(text)
        if self._unsent and (last := self._unsent[-1])["type"] == "text_delta":
            last["text"] += text
        else:
            self._send({"type": "text_delta", "text": text}, self._next_delta_at)

    def _withdraw_text(self) -> None:
        if self._draft.length:
            self._draft.reset()
            self._unsent = [each for each in self._unsent if each["type"] != "text_delta"]
            self._send({"type": "text_reset"}, 0)

    def _send(self, event: RunEvent, latest: float) -> None:
        """The event leaves by that time of the loop, after all that came before it."""
        self._unsent.append(event)
        if self._flushing is not None:
            if self._flushing.when() <= latest:
                return
            self._flushing.cancel()
        self._flushing = self._loop.call_at(latest, self._flush)

    def _flush(self) -> None:
        events, self._unsent, self._flushing = self._unsent, [], None
        if any(event["type"] == "text_delta" for event in events):
            self._next_delta_at = self._loop.time() + _SECONDS_BETWEEN_DELTAS
        if events:
            self._job.tell("note", events)

    def _bounded(self, event: Event) -> Event:
        if event["type"] == "tool_call":
            return {**event, "args": self._if_room(event["args"])}
        return self._with_cause({**event}) if "message" in event else event

    def _with_cause(self, result: dict[str, Any]) -> Event:
        """A failure's message may quote a service, and goes to the caller as an error's does."""
        told = result["message"], result.pop("uncut")
        # Why the run stops is for its result to say.
        message = not result["stop"] and screened_failure(self._snapshot, result["name"], *told)
        message = self._if_room(message[:_MOST_MESSAGE_CHARACTERS]) if message else None
        return cast("Event", {**result, "message": message})

    def _if_room(self, value: Any) -> Any:
        size = len(json.dumps(value))
        if self._argument_bytes + size > _MOST_ARGUMENT_BYTES:
            return None
        self._argument_bytes += size
        return value
