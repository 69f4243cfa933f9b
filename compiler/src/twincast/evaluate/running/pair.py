"""The two packages of one version: a case runs live on one, and is replayed on the other."""

from __future__ import annotations

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, NamedTuple, cast
from urllib.parse import unquote

from twincast_runtime.host import Snapshot
from twincast_runtime.host.effects import process_caller
from twincast_runtime.host.review import review
from twincast_runtime.host.storage import Recording
from twincast_runtime.host.world import Secrets
from twincast_runtime.spec import host_functions

from ...verify.run.environments.install import Engine, Installed
from ..case import Case
from ..records import Run, Spending, no_spending
from ..version import Version
from .journals import prepare_to_resume, read_journal
from .process import Done, PackageProcess, RefusedError, started
from .reading import approvals_in, calls_in, find_outage
from .requests import request_of
from .tools import Permissions, ToolCalls
from .twin import replay


class Attempt(NamedTuple):
    """One run to make. `seed` is what the randomness of its code starts from.

    Unless the case `is_checked` against this version, it may have files or state that it refuses.
    """

    case: Case
    engine: Engine
    journal: Path
    seed: str
    is_checked: bool = True


class Made(NamedTuple):
    """A run with its journal. After an outage, another attempt would begin at `outage_step`."""

    run: Run
    recording: Recording | None
    outage_step: str | None


class Pair:
    """Runs cases on a version's wheel and tarball, any number at once."""

    def __init__(
        self, version: Version, processes: Mapping[Engine, PackageProcess], permissions: Permissions
    ) -> None:
        self._version = version
        self._spec = version.frozen.spec
        self._snapshot = Snapshot(self._spec, version.frozen.digest)
        self._processes = processes
        self._permissions = permissions
        self._secrets = Secrets(version.secrets())
        self._caller = process_caller(self._spec).name
        self._functions = list(host_functions(self._spec))

    async def run(self, attempt: Attempt) -> Made:
        """Goes on from the attempt's journal if there is one."""
        case, journal, digest = attempt.case, attempt.journal, self._snapshot.digest
        limit = self._spec["bounds"]["response_bytes"]
        calls = ToolCalls(case, self._permissions, self._secrets, limit)
        is_resumed = prepare_to_resume(journal, digest, case)
        try:
            result, seconds = await self._live(attempt, calls, is_resumed)
        except RefusedError as refusal:
            if attempt.is_checked or is_resumed:
                raise
            return _refused(attempt, str(refusal))
        recording = read_journal(journal, digest)
        twin = self._processes["node" if attempt.engine == "python" else "python"]
        difference = await replay(twin, journal, recording, result, self._order(attempt, "resume"))
        reviewed = await review(self._snapshot, recording)
        outage = find_outage(self._spec, case, recording, result)
        result.get("pending", {}).pop("journal", None)
        if case.expect.artifacts is None:
            result.pop("artifacts", None)
        cost = reviewed.cost if self._version.is_priced() else None
        run = Run(
            engine=attempt.engine,
            seconds=None if is_resumed else round(seconds, 4),
            spent=cast(Spending, {**result["usage"], "cost": cost}),
            result=result,
            calls=calls_in(reviewed),
            approvals=[
                {each["request"]["tool"]: each["request"]["args"]}
                for each in approvals_in(recording)
            ],
            requests={
                unquote(step): request_of(entry["kind"], entry["request"], recording.contents)
                for step, entry in recording.entries.items()
                if unquote(step) in case.expect.requests
            },
            difference=difference,
            outage=outage.outage if outage else None,
            blocked=calls.blocked,
        )
        return Made(run, recording, outage.step if outage else None)

    async def _live(self, attempt: Attempt, calls: ToolCalls, is_resumed: bool) -> Done:
        process = self._processes[attempt.engine]
        order = self._order(attempt, "resume") if is_resumed else self._opening(attempt)
        result, seconds = await process.order({**order, "asks": calls.asks}, calls.answer)
        while result["stop_reason"] == "approval_required":
            approve = attempt.case.approve
            if isinstance(approve, list):
                answered = len(approvals_in(read_journal(attempt.journal, self._snapshot.digest)))
                approve = approve[answered] if answered < len(approve) else None
            if approve is None:
                break
            order = self._order(attempt, "resume", approve=approve)
            result, more = await process.order({**order, "asks": calls.asks}, calls.answer)
            seconds += more
        return Done(result, seconds)

    def _opening(self, attempt: Attempt) -> dict[str, Any]:
        case = attempt.case
        options = case.model_dump(include={"history", "state"}, exclude_none=True)
        if case.files:
            options["files"] = [file.as_json() for file in case.files]
        order = self._order(attempt, "run", caller=case.caller or self._caller, **options)
        return {**order, "input": case.input}

    def _order(self, attempt: Attempt, do: str, **options: Any) -> dict[str, Any]:
        env = {**self._version.values, "TWINCAST_SEED": attempt.seed}
        if attempt.case.now:
            env["TWINCAST_NOW"] = attempt.case.now
        return {
            "do": do,
            "journal": str(attempt.journal),
            "functions": self._functions,
            "options": {"env": env, **options},
        }


def _refused(attempt: Attempt, message: str) -> Made:
    result: dict[str, Any] = {
        "final_output": None,
        "stop_reason": "invalid_input",
        "error": {"code": "refused", "message": message},
        "tools_used": [],
        "criteria_applied": [],
    }
    run = Run(
        engine=attempt.engine,
        seconds=None,
        spent=no_spending(),
        result=result,
        calls=[],
        approvals=[],
        requests={},
        difference=None,
        outage=None,
        blocked=None,
    )
    return Made(run, None, None)


@asynccontextmanager
async def started_pair(
    version: Version, installed: Installed, permissions: Permissions, environ: Mapping[str, str]
) -> AsyncIterator[Pair]:
    async with (
        started(installed, "python", environ) as python,
        started(installed, "node", environ) as node,
    ):
        yield Pair(version, {"python": python, "node": node}, permissions)
