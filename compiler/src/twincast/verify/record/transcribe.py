"""Turns a live run into a scenario, by running it again with its own replies."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from twincast_runtime.host import Result
from twincast_runtime.spec import Spec, languages_of

from ...snapshot import Frozen
from ..run.capture import Unscripted, capture
from ..run.expect import last_verdicts
from ..run.runner import run_from_source
from ..scenario import Expectation, Scenario
from .credentials import Credentials
from .live import LiveRun
from .replies import RecordedResponder, escaped, recorded_file, texts_of_files


class Transcript(NamedTuple):
    """A live run as a scenario, whose `expect` is how the live run ended.

    `differences` says how playing the scenario falls short of that.
    """

    scenario: Scenario
    unplayable_faults: Mapping[str, str]
    differences: list[str]


def transcribe(frozen: Frozen, run: LiveRun) -> Transcript:
    """Captures a second run, which leaves out what reaches no server, such as a refused address."""
    spec, runs = frozen.spec, [*run.earlier, run]
    credentials = _credentials(spec, runs)
    responders = [RecordedResponder(each.recording, credentials) for each in runs]
    *earlier, last = (
        Unscripted(_opening(spec, each, credentials, asks=bool(responder.answers)), responder)
        for each, responder in zip(runs, responders, strict=True)
    )
    captured = capture(frozen, {"run": last._replace(earlier=earlier)})["run"].scenario
    *turns, scenario = (
        turn.model_copy(update={"expect": _expectation(each.result, credentials)})
        for turn, each in zip((*captured.earlier, captured), runs, strict=True)
    )
    if turns:
        scenario = scenario.model_copy(update={"earlier": turns})
    [verdict] = run_from_source(frozen, {"run": scenario}, scripted=["run"])
    faults = {step: code for each in responders for step, code in each.unplayable_faults.items()}
    return Transcript(scenario, faults, [problem.message for problem in verdict.problems])


def _credentials(spec: Spec, runs: list[LiveRun]) -> Credentials:
    names = [variable["name"] for variable in spec["variables"] if variable["secret"]]
    inputs = [run.recording.opening["input"] for run in runs]
    replies = [entry["reply"] for run in runs for entry in run.recording.entries.values()]
    texts = [text for run in runs for text in texts_of_files(run.recording)]
    secrets = [run.values[name] for run in runs for name in names if name in run.values]
    return Credentials(secrets, [*inputs, *replies, *texts])


def _opening(spec: Spec, run: LiveRun, credentials: Credentials, *, asks: bool) -> Scenario:
    """A scenario with no replies yet: the run's input, variables, caller, time and seed.

    No variable's value is kept. Only whether it was set can change a decision.
    """
    opening = run.recording.opening
    keys: dict[str, Any] = {"input": credentials.remove(opening["input"])}
    if "history" in opening:
        keys["history"] = [
            {"role": role, "content": credentials.remove(content)}
            for turn in opening["history"]
            for role, content in (("user", turn["input"]), ("assistant", turn["output"]))
        ]
    if state := opening.get("state"):
        keys["state"] = credentials.remove(state)
    if files := opening.get("files"):
        keys["files"] = [recorded_file(each, run.recording, credentials.remove) for each in files]
    if unset := [each["name"] for each in spec["variables"] if each["name"] not in run.values]:
        keys["env"] = dict.fromkeys(unset)
    if opening["caller"]:
        keys["caller"] = credentials.remove(opening["caller"])
    for entry in run.recording.entries.values():
        if now := entry["reply"].get("now"):
            keys["now"] = now
    if languages_of(spec):
        keys["seed"] = run.seed
    return Scenario.model_validate(keys | ({"approve": []} if asks else {}))


def _expectation(result: Result[Any], credentials: Credentials) -> Expectation:
    keys: dict[str, Any] = {"stop_reason": result.stop_reason, "tools_used": result.tools_used}
    if criteria := last_verdicts(result["criteria_applied"]):
        keys["criteria"] = criteria
    if files := [each for each in result.artifacts or [] if each.get("encoding")]:
        keys["artifacts"] = [
            credentials.remove({"title": each["title"], "media_type": each["media_type"]})
            if each in files
            else {}
            for each in result.artifacts or []
        ]
    if result.stop_reason == "completed":
        keys["final_output"] = escaped(credentials.remove(result.final_output))
    return Expectation.model_validate(keys)
