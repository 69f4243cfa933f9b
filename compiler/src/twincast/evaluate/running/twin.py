"""Replays a live run on the other package, and finds where the two first differ."""

from __future__ import annotations

from pathlib import Path
from typing import Any
from urllib.parse import unquote

from twincast_runtime.host.effects import Reply, fault
from twincast_runtime.host.storage import Recording
from twincast_runtime.values.json import equal

from ...verify.mock.playback import Received
from ...verify.run.compare import differing_part, result_difference, show_json, show_request
from ..records import Difference
from .journals import write_journal
from .process import PackageProcess, RefusedError
from .requests import request_of

_SENT = ["model", "http", "mcp", "host", "code"]


async def replay(
    twin: PackageProcess,
    journal: Path,
    recording: Recording,
    result: dict[str, Any],
    resuming: dict[str, Any],
) -> Difference | None:
    """The first difference from the live run's `result`. `resuming` is an order to resume it."""
    try:
        replayed = (await twin.order({"do": "replay", "journal": str(journal)})).result
    except RefusedError as error:
        return Difference(message=str(error), step=None, live="", replayed="")
    code = (replayed["error"] or {}).get("code")
    # A run that was stopped half-way can only be replayed as far as it got.
    if result["stop_reason"] == "cancelled" and code == "journal_ends":
        return None
    problem = result_difference(result, replayed, twin.engine)
    if problem is None or problem.sides is None:
        return None
    if code == "journal_mismatch" and (found := await _probe(twin, journal, recording, resuming)):
        return found
    live, other = problem.sides
    return Difference(message=problem.message, step=None, live=live, replayed=other)


async def _probe(
    twin: PackageProcess, journal: Path, recording: Recording, resuming: dict[str, Any]
) -> Difference | None:
    """A replay names the step but not the request. So the run is made again, with nothing sent."""
    found: list[Difference] = []

    async def answer(effect: dict[str, Any], _: dict[str, str]) -> Reply:
        entry = recording.entries.get(effect["step"])
        if entry and equal([entry["kind"], entry["request"]], [effect["kind"], effect["request"]]):
            return entry["reply"]
        found.append(_request_difference(effect["step"], entry, effect, recording))
        return fault("cancelled")

    probe = journal.with_suffix(".probe")
    unsent = [entry for entry in recording.entries.values() if entry["kind"] not in _SENT]
    write_journal(probe, [{**recording.opening, "contents": recording.contents}, *unsent])
    try:
        await twin.order({**resuming, "journal": str(probe), "asks": _SENT}, answer)
    finally:
        probe.unlink()
    return found[0] if found else None


def _request_difference(step: str, live: Any, other: Any, recording: Recording) -> Difference:
    expected = _received(live, recording) if live else None
    actual = _received(other, recording)
    part = differing_part(expected, actual) if expected else "was not sent by the live run"
    sides = [show_request(expected), show_request(actual)]
    if part is None:
        part, sides = (
            "differs in its address",
            [show_json(each["request"]) for each in (live, other)],
        )
    step = unquote(step)
    return Difference(message=f"Step {step} {part}.", step=step, live=sides[0], replayed=sides[1])


def _received(effect: Any, recording: Recording) -> Received:
    request = request_of(effect["kind"], effect["request"], recording.contents)
    headers = request["headers"]
    return Received(
        request["method"], request["target"], headers, headers, request["body"].encode()
    )
