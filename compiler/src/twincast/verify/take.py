"""One playing of a scenario: which reply each request gets, and the record of what arrived."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import cast

from twincast_runtime.spec import Model, Spec

from .providers import WIRE_FORMATS
from .responses import Response, model_response, raw_response
from .scenario import ModelReply, Reply, Scenario
from .steps import KeyPath, endpoints_at, find_reply, parse_step, show_path, tool_names, workflow_at
from .variables import effective_values

STEP_HEADER = "twincast-step"

# A status that no engine retries, so that a gap in the scenario shows at once.
NO_REPLY = Reply(status=400, text="The scenario has no reply for this request.")


@dataclass(frozen=True)
class Received:
    """A request as it arrived. `declared` leaves out the headers that HTTP libraries add."""

    method: str
    target: str
    headers: Mapping[str, str]
    declared: Mapping[str, str]
    body: bytes


class Take:
    """`requests` holds each step's attempts in order. Server threads call `answer`."""

    def __init__(
        self, spec: Spec, scenario: Scenario, on_cancel: Callable[[], object] | None = None
    ) -> None:
        self.requests: dict[str, list[Received]] = {}
        self.on_cancel = on_cancel
        self.abandoned = threading.Event()
        """Set when the engine hangs up on the request at which the run was cancelled."""
        self.over = threading.Event()
        self._spec = spec
        self._scenario = scenario
        self._values = effective_values(spec, scenario)
        self._attempts: dict[KeyPath, int] = {}
        self._missing: dict[str, str] = {}
        self._lock = threading.Lock()

    def answer(
        self, method: str, target: str, headers: Mapping[str, str], body: bytes
    ) -> tuple[Reply, Response]:
        step = headers.get(STEP_HEADER, "(no step)")
        positions = parse_step(step)
        endpoints = endpoints_at(self._spec, positions) if positions else []
        names = {name for endpoint in endpoints for name, _ in endpoint["request"]["headers"]}
        declared = {name: headers[name] for name in sorted({*names, STEP_HEADER} & set(headers))}
        with self._lock:
            attempts = self.requests.setdefault(step, [])
            attempts.append(Received(method, target, headers, declared, body))
            reply = self._choose(step, len(attempts)) if endpoints else self._stray(step)

        if not isinstance(reply, ModelReply):
            return reply, raw_response(reply, self._values)
        wire = WIRE_FORMATS[cast(Model, endpoints[0])["provider"]]
        return reply, model_response(reply, self._values, wire, body, positions[-1].ordinal)

    def count(self) -> int:
        """How many requests have arrived, counting every attempt."""
        with self._lock:
            return sum(len(attempts) for attempts in self.requests.values())

    def missing_replies(self) -> dict[str, str]:
        """By step, why its request got no reply."""
        return dict(self._missing)

    def unused_replies(self) -> list[str]:
        unused = []
        for path, reply in self._scenario.replies():
            if self._is_empty_script(path):
                continue
            attempts = self._attempts.get(path, 0)
            if attempts == 0:
                unused.append(f"The run never asked for {show_path(path)}.")
            elif attempts <= len(reply.before):
                unused.append(
                    f"The run made {attempts} of the {len(reply.before) + 1} attempts "
                    f"written for {show_path(path)}."
                )
        return unused

    def _is_empty_script(self, path: KeyPath) -> bool:
        """`{}` holds the place of a sub-workflow's call that sends nothing."""
        keys = [key for key in path if isinstance(key, str)]
        return len(keys) % 2 == 0 and workflow_at(self._spec, tool_names(path)) is not None

    def _choose(self, step: str, attempt: int) -> Reply:
        path, reply = find_reply(self._scenario, parse_step(step))
        if reply is None:
            self._missing[step] = f"The run asked for {show_path(path)}, which the scenario lacks."
            return NO_REPLY
        self._attempts[path] = max(attempt, self._attempts.get(path, 0))
        return reply.before[attempt - 1] if attempt <= len(reply.before) else reply

    def _stray(self, step: str) -> Reply:
        self._missing[step] = "A request came for a step that this workflow cannot have."
        return NO_REPLY
