"""Records the scenarios of a shared workflow as cases, with their variations.

A variation has no `expect`. It sets conditions that no scenario can, and the engines must agree.
"""

import asyncio
import json
import sys
from unittest.mock import patch

from fuzz.campaign import without_waits
from fuzz.host import marked
from support.golden import read_golden

from twincast.snapshot import load_snapshot
from twincast.verify.mock.loopback import Arrival
from twincast.verify.mock.playback import Playback
from twincast.verify.mock.server import MockServer
from twincast.verify.run.cases import cases_of
from twincast.verify.run.routes.route import split_variables
from twincast.verify.scenario.load import load_scenarios
from twincast.verify.scenario.real_servers import real_calls
from twincast_runtime.flows.logged import LoggedWorld
from twincast_runtime.protocol.effects import fault
from twincast_runtime.spec import host_functions
from twincast_runtime.values.json import canonical

from .players.code import recording_code
from .players.scenario import Recorded, play_scenario

# The workflows for each variation. Together they reach all the code that it concerns.
AS_REVISION_1 = ("edges", "harness", "mcp-tools", "nested", "providers")
WITH_TIGHT_BOUNDS = ("code", "edges", "judge", "mcp-tools", "report", "structured")
INTERRUPTED = ("blocks", "code", "edges", "graph", "mcp-tools", "report", "retrieval")

_TIGHT_BOUNDS = {
    "input_bytes": 120,
    "shown_result_characters": 30,
    "shown_error_characters": 5,
    "shown_schema_errors": 1,
    "each_items": 2,
}
# A delay only has to change the order of replies, so it is some rounds of the event loop.
_ROUNDS_A_SECOND = 1000


def record_scenarios(folder):
    """The suite, and what the Python engine showed in each case. No real MCP server is started."""
    frozen = without_waits(load_snapshot(folder))
    scenarios, golden = load_scenarios(frozen.spec, folder / "scenarios"), read_golden(folder)
    with MockServer(frozen.spec) as mock:
        recorder = _Recorder(frozen, mock)
        for name, scenario in scenarios.items():
            if not any(real_calls(frozen.spec, turn) for turn in scenario.turns()):
                recorder.add_scenario(name, scenario, golden["scenarios"][name])
    return {"spec": frozen.text, "cases": recorder.cases}, recorder.seen


class _Recorder:
    def __init__(self, frozen, mock):
        self.cases, self.seen = [], []
        self._frozen = frozen
        self._mock = mock
        self._interrupted = set()

    def add_scenario(self, name, scenario, golden):
        spec, workflow = self._frozen.spec, self._frozen.folder.name
        turns, callers = cases_of(spec, {name: scenario}, ()), {}
        with _noting_callers(callers):
            seen = self._add(name, self._scripted(turns))
        result = seen.get("result", seen)
        if any(result.get(key) != golden.get(key) for key in ("stop_reason", "trace_digest")):
            raise ValueError(
                f"With no socket, {workflow}/{name} strays from expected.json: {result}"
            )
        if "result" not in seen or scenario.may_wait():
            return
        if workflow in INTERRUPTED:
            self._interrupt(name, self.cases[-1]["turns"], callers)
        if workflow in AS_REVISION_1:
            self._add(f"{name}, as revision 1", self._scripted(turns), revision=1)
        if workflow in WITH_TIGHT_BOUNDS:
            bounds = spec["bounds"] | _TIGHT_BOUNDS
            self._add(f"{name}, with tight bounds", self._scripted(turns), bounds=bounds)

    def _interrupt(self, name, turns, callers):
        """Stops the run once at each line of the engine that waits for an effect or for work."""
        for caller, (place, kind) in callers.items():
            if caller not in self._interrupted:
                self._interrupted.add(caller)
                cause = fault("deadline", seconds=1, depth=0)
                if kind in ("recall", "remember"):
                    cause = fault("history_unavailable")
                stopped = (Recorded(turn | {"faults": {place: cause}}) for turn in turns)
                self._add(f"{name}, stopped at {place}", list(stopped))

    def _scripted(self, turns):
        return [_Scripted(self._frozen, self._mock, turn) for turn in turns]

    def _add(self, name, outsides, **changes):
        seen = asyncio.run(play_scenario(self._frozen.spec | changes, outsides))
        turns = [outside.turn for outside in outsides]
        self.cases.append({"name": name, "changes": changes, "turns": turns})
        self.seen.append(canonical(seen))
        return seen[-1]


def _noting_callers(callers):
    """Notes a place and its kind for each two lines, caller and callee, that lead there."""
    perform, compute = LoggedWorld.perform, LoggedWorld.compute

    def note(place, kind, frame):
        lines = tuple((each.f_code, each.f_lineno) for each in (frame, frame.f_back))
        callers.setdefault(lines, (place, kind))

    def performing(world, effect):
        note(effect.step, effect.kind, sys._getframe(1))
        return perform(world, effect)

    def computing(world, place, *others):
        note(place, "work", sys._getframe(1))
        return compute(world, place, *others)

    return patch.multiple(LoggedWorld, perform=performing, compute=computing)


class _Scripted:
    """The outside of a turn, as `verify` plays it. `turn` is the record of that."""

    def __init__(self, frozen, mock, case):
        environ, env = split_variables(frozen.spec, mock.variables(case.scenario))
        self.interpreters = frozen.interpreters
        self.turn = {
            "given": json.dumps(marked({"input": case.scenario.input, "options": case.options()})),
            "environ": environ | {"TWINCAST_DEBUG": "1"},
            "env": env,
            "functions": list(host_functions(frozen.spec)),
            "replies": {},
            "code": {},
            "approvals": [],
            "faults": {},
        }
        self._scenario = case.scenario
        self._playback = Playback(frozen.spec, case.scenario)

    def code(self):
        return recording_code(self.turn["code"])

    def reply(self, step, _attempt, request):
        is_function = len(request) == 2
        method, target, headers, body = ("POST", "/", {}, "") if is_function else request
        arrival = Arrival(
            method, target, {**headers, "twincast-step": step}, body.encode("latin-1")
        )
        written, response, _ = self._playback.answer(arrival)
        body = response.body.decode("latin-1") if response.has_body else ""
        if is_function:
            body = json.dumps(marked(json.loads(response.body)))
        reply = {
            "fault": written.fault,
            "rounds": round(written.delay * _ROUNDS_A_SECOND),
            "status": response.status,
            "headers": response.headers,
            "body": body[: len(body) // 2] if written.fault == "truncate" else body,
        }
        self.turn["replies"].setdefault(step, []).append(reply)
        return reply

    def approval(self, _number, pending):
        if self._scenario.approve is None:
            return None
        self.turn["approvals"].append(self._playback.approve(pending))
        return self.turn["approvals"][-1]
