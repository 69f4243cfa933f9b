"""Saves a case of the last evaluation as a scenario, from the replies that its run got."""

from __future__ import annotations

from pathlib import Path

from twincast_runtime.host import Result, UsageError
from twincast_runtime.host.storage import Recording

from ..diagnostics import closest
from ..snapshot import Frozen
from ..verify.record.keep import Kept, keep
from ..verify.record.live import LiveRun
from .store import STORE_FILE, open_store


def save_case(frozen: Frozen, folder: Path, id: str, out: Path | None) -> Kept:
    """Of several repeats it takes one where the packages differ, or else one that did not pass."""
    if not (folder / STORE_FILE).exists():
        raise UsageError(
            f"No evaluation was made in {folder}. Run `twincast eval` first, or name the folder "
            "that it used with --dist."
        )
    with open_store(folder) as store:
        runs, ids = store.recorded(id), list(store.ids())
    if not runs and id in ids:
        raise UsageError(f"The last evaluation stopped before the case {id}. Run it again first.")
    if not runs:
        guess = closest(id, ids)
        fix = f"Did you mean {guess}?" if guess else "Take an id from its report."
        raise UsageError(f"The last evaluation in {folder} has no case {id}. {fix}")
    run, replies = max(
        runs,
        key=lambda each: (bool(each[0]["difference"]), each[0]["grade"]["outcome"] == "failed"),
    )
    if run["blocked"]:
        return Kept(False, [f"Nothing was saved, because the run stopped before {run['blocked']}."])
    opening, *entries = replies["records"]
    recording = Recording(opening)
    for entry in entries:
        recording.add(entry)
    values = dict.fromkeys(replies["set"], "")
    return keep(frozen, LiveRun(recording, Result(run["result"]), values, replies["seed"]), out)
