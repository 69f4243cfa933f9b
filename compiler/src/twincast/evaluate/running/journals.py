"""The journal of a run that is not settled yet, from which it goes on without paying again."""

from __future__ import annotations

import json
from collections.abc import Container, Iterable
from pathlib import Path
from typing import Any

from twincast_runtime.host import UsageError
from twincast_runtime.host.storage import JournalFile, Recording
from twincast_runtime.values.json import canonical

from ..case import Case
from .tools import scripted_reply


def read_journal(path: Path, spec_digest: str) -> Recording:
    return JournalFile(str(path)).read(spec_digest)


def write_journal(path: Path, records: Iterable[Any]) -> None:
    aside = path.with_suffix(".new")
    aside.touch(0o600)
    aside.write_bytes("".join(f"{canonical(record)}\n" for record in records).encode())
    aside.replace(path)


def prepare_to_resume(path: Path, spec_digest: str, case: Case) -> bool:
    """Whether an earlier attempt has left a journal to go on from."""
    try:
        recording = read_journal(path, spec_digest)
    except UsageError:
        # There is none, or the process was killed before it had written the first line.
        path.unlink(missing_ok=True)
        return False
    # A scripted write that was interrupted has reached nobody, and may be made again.
    unanswered = recording.intents - recording.entries.keys()
    if harmless := {step for step in unanswered if scripted_reply(case, step) is not None}:
        _take_back(path, harmless)
    return True


def can_rewind(recording: Recording, step: str, case: Case) -> bool:
    """Whether the run can be made again from `step` without sending a write twice."""
    return not any(_was_written(recording, each, case) for each in _steps_from(step, recording))


def rewind(path: Path, recording: Recording, step: str) -> None:
    _take_back(path, set(_steps_from(step, recording)))


def _steps_from(step: str, recording: Recording) -> list[str]:
    steps = list(recording.entries)
    return steps[steps.index(step) :]


def _take_back(path: Path, steps: Container[str]) -> None:
    *lines, _torn = path.read_bytes().split(b"\n")
    records = [json.loads(line) for line in lines]
    kept = [each for each in records if each["type"] not in ("end", "overrun", "question")]
    write_journal(path, [each for each in kept if each.get("step") not in steps])


def _was_written(recording: Recording, step: str, case: Case) -> bool:
    reply: Any = recording.entries[step]["reply"]
    is_real = step in recording.intents and scripted_reply(case, step) is None
    return is_real and ("fault" not in reply or "sent" in reply["detail"])
