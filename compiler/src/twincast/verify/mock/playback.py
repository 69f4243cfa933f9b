"""One playing of a scenario: which reply each request gets, and the record of what arrived."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import takewhile
from operator import eq
from typing import Any, NamedTuple, Protocol
from urllib.parse import unquote

from twincast_runtime.host import Event
from twincast_runtime.spec import Spec
from twincast_runtime.values.json import JsonError, canonical, parse

from ...phrases import named
from ...source.document import KeyPath
from ..scenario import ModelReply, Reply, Scenario, embedding
from ..scenario.endpoints import Endpoint, endpoint_at
from ..scenario.steps import (
    Position,
    find_reply,
    node_of,
    parse_step,
    show_path,
    tool_names,
    without_fallback,
    workflow_at,
)
from ..scenario.variables import effective_values
from .loopback import Arrival
from .providers import WIRE_FORMATS
from .responses import Response, host_response, mcp_response, model_response, raw_response
from .shapes import PLAIN, Shape, choose_shape

STEP_HEADER = "twincast-step"

# A status that no engine retries, so that a gap in the scenario shows at once.
NO_REPLY = Reply(status=400, text="The scenario has no reply for this request.")

# An engine keeps a token from run to run, so asking for one belongs to no run.
_TOKEN_STEP = "token"
_TOKEN = Reply(
    json={"access_token": "fake-access-token", "token_type": "Bearer", "expires_in": 3600}
)
_ANY_VECTOR = Reply.model_validate(embedding([0.5, -0.25, 0.125, 1]))


@dataclass(frozen=True)
class Received:
    """A request as it arrived. `declared` leaves out the headers that HTTP libraries add."""

    method: str
    target: str
    headers: Mapping[str, str]
    declared: Mapping[str, str]
    body: bytes


class Approval(NamedTuple):
    """A question to a person, and the answer. `call` is None where only its words are known."""

    call: dict[str, Any] | None
    granted: bool


class Responder(Protocol):
    """Decides replies while a run goes on, in place of a scenario. It is asked once a step."""

    def reply(self, step: str, endpoint: Endpoint, request: Received) -> Reply:
        """A `ModelReply` or `JudgeReply` for a model, and a `ToolReply` for a tool."""

    def approve(self, tool: str, args: Any) -> bool: ...


class Playback:
    """Answers the requests of one run from its scenario, and records them.

    `requests` holds each step's attempts in order. Server threads call `answer`.
    """

    def __init__(
        self,
        spec: Spec,
        scenario: Scenario,
        on_cancel: Callable[[], object] | None = None,
        responder: Responder | None = None,
        wire_seed: int | None = None,
    ) -> None:
        self.requests: dict[str, list[Received]] = {}
        self.approvals: list[Approval] = []
        self.events: list[Event] = []
        self.faults: dict[str, str] = {}
        self.captured: dict[str, Reply] = {}
        """The responder's replies, by step."""
        self.shapes: dict[tuple[str, int], Shape] = {}
        """The replies' wire shapes, by step and attempt."""
        self.on_cancel = on_cancel
        self.abandoned = threading.Event()
        """Set when the engine hangs up on the request at which the run was cancelled."""
        self.holds_late_requests = False
        """Whether what arrives after that goes unanswered, to see if the engine gives it up too."""
        self.over = threading.Event()
        self._spec = spec
        self._scenario = scenario
        self._responder = responder
        self._wire_seed = wire_seed
        self._values = effective_values(spec, scenario)
        self._may_think = not _pins_a_dialogue(spec, scenario)
        self._attempts: dict[KeyPath, int] = {}
        self._takers: dict[KeyPath, set[str]] = {}
        self._missing: dict[str, str] = {}
        self._lacked_by_nodes: set[KeyPath] = set()
        self._is_cancelled = False
        self._held = 0
        self._lock = threading.Condition()

    def answer(self, arrival: Arrival) -> tuple[Reply, Response, Shape]:
        method, target, headers, body = arrival
        step = unquote(headers.get(STEP_HEADER, "(no step)"))
        if step == _TOKEN_STEP:
            return _TOKEN, raw_response(_TOKEN, {}), PLAIN
        positions = parse_step(step)
        endpoint = endpoint_at(self._spec, positions)
        kind = endpoint.kind if endpoint else None
        names = {STEP_HEADER, *(endpoint.headers if endpoint else ())}
        declared = {name: headers[name] for name in sorted(names & headers.keys())}
        compared = (
            _tool_call(body) if kind == "mcp" else _arguments(body) if kind == "host" else body
        )
        request = Received(method, target, headers, declared, compared)
        with self._lock:
            self.requests.setdefault(step, []).append(request)
            attempt = len(self.requests[step])
            reply = (
                self._choose(step, positions, endpoint) if endpoint else self._unknown_step(step)
            )

        if kind == "host":
            # The exchange is that of `verify` with its own function, so it gets no wire shape.
            return reply, host_response(reply, self._values), PLAIN
        if kind == "mcp":
            response = mcp_response(reply, self._values, body)
        elif endpoint and endpoint.provider and isinstance(reply, ModelReply):
            wire = WIRE_FORMATS[endpoint.provider]
            ordinal = without_fallback(positions)[-1].ordinal
            response = model_response(
                reply, self._values, wire, body, ordinal, may_think=self._may_think
            )
        else:
            response = raw_response(reply, self._values)
        response = response.to(method)
        if self._wire_seed is None or reply.fault:
            return reply, response, PLAIN
        shape = self.shapes[step, attempt] = choose_shape(self._wire_seed, step, attempt, response)
        return reply, response, shape

    def approve(self, request: Mapping[str, Any] | None) -> bool:
        """Answers the next approval by step. One that the scenario lacks is denied."""
        answers, asked = self._scenario.approve, len(self.approvals)
        if self._responder and request:
            granted = self._responder.approve(request["tool"], request["args"])
        elif isinstance(answers, bool):
            granted = answers
        elif answers and asked < len(answers):
            granted = answers[asked]
        else:
            granted = False
            self._note_missing(f"approval {asked + 1}", ("approve", asked))
        call = None if request is None else {request["tool"]: request["args"]}
        self.approvals.append(Approval(call, granted))
        return granted

    def count(self) -> int:
        """How many requests have arrived, counting every attempt."""
        with self._lock:
            return sum(len(attempts) for attempts in self.requests.values())

    @contextmanager
    def holding(self) -> Iterator[None]:
        """Counts a request that goes unanswered because the run is cancelled."""
        with self._lock:
            self._held += 1
        try:
            yield
        finally:
            with self._lock:
                self._held -= 1
                self._lock.notify_all()

    def gives_up_all(self, seconds: float) -> bool:
        """Whether the engine hangs up on every such request within the time."""
        with self._lock:
            return self._lock.wait_for(lambda: self._held == 0, seconds)

    def missing_replies(self) -> dict[str, str]:
        """By step, why its request got no reply."""
        return {step: self._missing[step] for step in sorted(self._missing, key=parse_step)}

    def unused_replies(self) -> list[str]:
        unused = []
        for path, reply in self._scenario.replies():
            # Of requests that go out side by side, the first to arrive may keep the others back.
            is_overtaken = reply.fault == "cancel" and self._is_cancelled
            if is_overtaken or self._is_placeholder(path, reply):
                continue
            attempts = self._attempts.get(path, 0)
            if attempts == 0:
                unused.append(f"The run never asked for {show_path(path)}.{self._hint(path)}")
            elif attempts <= len(reply.before):
                unused.append(
                    f"The run made {attempts} of the {len(reply.before) + 1} attempts "
                    f"written for {show_path(path)}."
                )
        answers, asked = self._scenario.approve, len(self.approvals)
        if isinstance(answers, list) and asked < len(answers):
            unused.append(f"The run never asked for {show_path(('approve', asked))}.")
        return unused

    def _hint(self, path: KeyPath) -> str:
        """Nodes and passes each count their own calls, and so may take the same reply of a list."""
        for taken, steps in self._takers.items():
            at = len(list(takewhile(bool, map(eq, taken, path))))
            is_same_list = "tools" in path[:at] and at < len(path)
            nodes = sorted({node_of(parse_step(step)) for step in steps})
            if is_same_list and isinstance(path[at], int) and len(steps) > 1 and all(nodes):
                names = named(nodes)
                return (
                    f" Each node and pass counts its own calls, so {len(steps)} calls in {names} "
                    f"took {show_path(taken[: at + 1])}. Give them their replies under `nodes`."
                )
        if any(lacked[:-1] == path[:-1] for lacked in self._lacked_by_nodes):
            return " Each pass has its own place in a list. Write `{}` for one that makes no call."
        return ""

    def _is_placeholder(self, path: KeyPath, reply: Reply) -> bool:
        """Whether a reply is a `{}` that is not meant to be asked for.

        It stands for a call that sends nothing: a sub-workflow's, or one before another.
        """
        keys = [key for key in path if isinstance(key, str)]
        is_call = len(keys) % 2 == 0 and keys[-2] == "tools"
        if is_call and workflow_at(self._spec, tool_names(path)) is not None:
            return True
        if reply.model_fields_set or not isinstance(path[-1], int):
            return False
        return any(used[: len(path) - 1] == path[:-1] and used > path for used in self._attempts)

    def _choose(self, step: str, positions: list[Position], endpoint: Endpoint) -> Reply:
        attempts = self.requests[step]
        path, reply = find_reply(self._scenario, positions)
        if self._responder:
            if step not in self.captured:
                self.captured[step] = self._responder.reply(step, endpoint, attempts[0])
            reply = self.captured[step]
        if reply is None and endpoint.kind == "embed":
            return _ANY_VECTOR
        if reply is None:
            self._note_missing(step, path)
            if node_of(positions):
                self._lacked_by_nodes.add(path)
            return NO_REPLY
        attempt = len(attempts)
        self._takers.setdefault(path, set()).add(step)
        self._attempts[path] = max(attempt, self._attempts.get(path, 0))
        reply = reply.before[attempt - 1] if attempt <= len(reply.before) else reply
        self._is_cancelled |= reply.fault == "cancel"
        return reply

    def _note_missing(self, step: str, path: KeyPath) -> None:
        self._missing[step] = f"The run asked for {show_path(path)}, which the scenario lacks."

    def _unknown_step(self, step: str) -> Reply:
        self._missing[step] = "A request came for a step that this workflow cannot have."
        return NO_REPLY


def _pins_a_dialogue(spec: Spec, scenario: Scenario) -> bool:
    """Thinking that the scenario did not ask for could break what it expects of a body."""
    pinned = (
        endpoint_at(spec, parse_step(step))
        for step, expected in scenario.expect.requests.items()
        if any(map(expected.has, ("body", "contains", "lacks"))) or expected.file
    )
    return any(endpoint and endpoint.model for endpoint in pinned)


def _arguments(body: bytes) -> bytes:
    """What a host function was given, whichever language has written it down."""
    with suppress(JsonError):
        return canonical(parse(body.decode(errors="replace"))).encode()
    return body


def _tool_call(body: bytes) -> bytes:
    """An MCP call's tool and arguments. The rest of the message is each client's own."""
    with suppress(JsonError):
        match parse(body.decode(errors="replace")):
            case {"method": "tools/call", "params": {"name": name, "arguments": arguments}}:
                return canonical({"name": name, "arguments": arguments}).encode()
    return body
