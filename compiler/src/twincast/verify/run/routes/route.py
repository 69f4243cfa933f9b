"""What all routes have in common: the case they are given and the answer they bring back."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Awaitable, Callable, Hashable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TextIO, TypeAlias

from twincast_runtime.host import Event, Result
from twincast_runtime.spec import Spec
from twincast_runtime.values.json import canonical

from ...mock.playback import Approval, Playback, Responder
from ...scenario import Scenario

# A package that asks more often in one run is going round in circles.
MOST_APPROVALS = 100


@dataclass(frozen=True)
class Case:
    """One turn of a scenario, as a route runs it.

    `number` is the scenario's, and its turns are listed in order.

    `alone` asks for the command's `run`, in a process of its own, where `batch` would do. `legacy`
    asks for the MCP that opens with `initialize`. `scripted` leaves no tool to a real server.

    `approvals` are those of the run from source, once it has been made and unless it was cut short.
    """

    name: str
    number: int
    scenario: Scenario
    alone: bool = False
    legacy: bool = False
    scripted: bool = False
    responder: Responder | None = None
    approvals: tuple[Approval, ...] | None = None

    @property
    def session(self) -> str | None:
        """The session's id, numbered: scenarios share a state folder, but never a conversation."""
        name = self.scenario.session
        return None if name is None else f"{name}-{self.number}"

    def options(self) -> dict[str, Any]:
        """The options of `run` that the scenario sets, as Python's API takes them."""
        scenario = self.scenario
        files = [{**file.as_json(), "data": file.content()} for file in scenario.files]
        options = {"session": self.session, "caller": scenario.caller, "files": files or None}
        options |= scenario.model_dump(include={"history", "state"})
        return {name: value for name, value in options.items() if value is not None}


class Answer(NamedTuple):
    """What a route got back for one case.

    `result` is None where the route gives none. `output` is all that the caller was shown.
    `events` has at least the deltas, or is None where the route does not show those.
    """

    result: dict[str, Any] | None
    output: str
    events: Sequence[Event] | None = None

    @staticmethod
    def of(result: Result[Any]) -> Answer:
        """A result that was made in this process, as a command would have printed it."""
        text = canonical(result)
        return Answer(json.loads(text), text)


class RouteError(Exception):
    """A package broke the contract of its command or its MCP server. The message says how."""


Ask: TypeAlias = Callable[[Case, Playback, asyncio.Event], Awaitable[Answer]]
"""Runs one case, and cancels the run when the event is set."""


def split_variables(
    spec: Spec, variables: Mapping[str, str]
) -> tuple[dict[str, str], dict[str, str]]:
    """Those of the process, and those that an application passes for one caller."""
    environ = dict(variables)
    names = [variable["name"] for variable in spec["variables"] if variable["scope"] == "caller"]
    return environ, {name: environ.pop(name) for name in names if name in environ}


async def answer_pauses(
    case: Case, playback: Playback, answer: Answer, resume: Callable[[str, bool], Awaitable[Answer]]
) -> Answer:
    """Answers each approval at which a run pauses, and resumes it from its journal.

    A pause reports the open question with the lowest step, so the order never depends on timing. A
    callback would be asked by whichever branch came first.
    """
    result, output, events = answer
    while case.scenario.approve is not None and result and (pending := result.get("pending")):
        if len(playback.approvals) == MOST_APPROVALS:
            raise RouteError(f"The run still pauses after {MOST_APPROVALS} approvals.")
        result, printed, events = await resume(pending["journal"], playback.approve(pending))
        output += printed
    return Answer(result, output, events)


class Route(Protocol):
    """A way to run a scenario: from source, or by either package's command, MCP server or API."""

    name: str
    big_integers_as_text: bool

    def sharing(self, case: Case) -> Hashable:
        """Cases share a process when this and their variables are equal."""

    def start(
        self, case: Case, variables: Mapping[str, str], stderr: TextIO
    ) -> AbstractAsyncContextManager[Ask]:
        """Starts what can run `case` and the cases that share with it."""
