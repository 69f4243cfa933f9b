"""Saves a live run as a scenario, or says why it cannot be one."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from ...snapshot import Frozen
from ..scenario.save import scenario_text
from .destination import default_name, why_unreadable, write_attached, write_new
from .live import LiveRun
from .transcribe import transcribe

# `verify` passes over a file with this ending, so a scenario that would fail breaks nothing.
_DRAFT = ".draft"

_REQUESTS = ("model", "http", "mcp", "host")


class Kept(NamedTuple):
    """Whether a usable scenario was saved, and what to tell the user."""

    is_scenario: bool
    messages: list[str]


def keep(frozen: Frozen, run: LiveRun | None, out: Path | None) -> Kept:
    if run is None:
        return Kept(False, ["Nothing was saved, because no run began."])
    if reason := _not_worth_keeping(run):
        return Kept(False, [f"Nothing was saved, because {reason}."])

    scenario, unplayable_faults, differences = transcribe(frozen, run)
    name, version = frozen.spec["name"], frozen.spec["version"]
    files: dict[str, bytes] = {}
    text = scenario_text(scenario, f"Recorded from a live run of {name} {version}.", files)
    messages = [
        f"Step {step} met the fault {fault}." for step, fault in sorted(unplayable_faults.items())
    ]
    obstacle = why_unreadable(frozen.spec, text, files)
    if differences:
        obstacle = " ".join(["Played again, the run does not end as it did.", *differences])
    wanted = out or frozen.folder / "scenarios" / default_name(scenario)
    path = write_new(wanted, text, _DRAFT if obstacle else "")
    messages += [f"Saved the file {each}." for each in write_attached(path.parent, files)]
    if obstacle:
        advice = f"Saved as {path}, which `verify` ignores. Correct it, then remove `{_DRAFT}`."
        return Kept(False, [*messages, f"{obstacle} {advice}"])
    advice = "It holds the run's input and every reply, so read it before you commit it."
    return Kept(True, [*messages, f"Saved {path}. {advice}"])


def _not_worth_keeping(run: LiveRun) -> str | None:
    if run.is_interrupted:
        return "how far an interrupted run gets depends on the clock"
    turns = (*run.earlier, run)
    if any(map(_is_partly_answered, turns)):
        return "a scenario answers all of a run's approvals or none. Answer each, and record again"
    entries = (entry for turn in turns for entry in turn.recording.entries.values())
    replies = [entry["reply"] for entry in entries if entry["kind"] in _REQUESTS]
    if replies and all("fault" in reply for reply in replies):
        return "no request succeeded"
    return None


def _is_partly_answered(run: LiveRun) -> bool:
    kinds = [entry["kind"] for entry in run.recording.entries.values()]
    return run.result.stop_reason == "approval_required" and "approval" in kinds
