"""Makes live runs exactly as `twincast run` does, and keeps their journals in memory."""

from __future__ import annotations

import asyncio
import os
import secrets
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from twincast_runtime.host import Pipeline, Result, ResumeOptions, RunOptions, Snapshot, UsageError
from twincast_runtime.host.command import Invocation, execute
from twincast_runtime.host.storage import Backlog, Recording, Sink
from twincast_runtime.host.world import resolve_variables
from twincast_runtime.spec import history_turns
from twincast_runtime.values.json import JsonError, parse

from ...snapshot import Frozen
from ..run.observation import INTERRUPTED


class LiveRun(NamedTuple):
    """A finished live run. `values` are those that its variables had.

    `seed` is what the randomness of its code started from. `earlier` are the turns before it.
    """

    recording: Recording
    result: Result[Any]
    values: Mapping[str, str]
    seed: str
    earlier: Sequence[LiveRun] = ()

    @property
    def is_interrupted(self) -> bool:
        return self.result.stop_reason in INTERRUPTED


class _Observed(Pipeline[Any, Any]):
    """A pipeline that keeps its last run. Its seed is new, so that code's ids are new too."""

    def __init__(self, frozen: Frozen) -> None:
        self._seed = secrets.token_hex(16)
        self.observed: LiveRun | None = None
        super().__init__(
            Snapshot(frozen.spec, frozen.digest),
            environ={**os.environ, "TWINCAST_SEED": self._seed},
            interpreters=frozen.interpreters,
        )

    async def carry_out(
        self,
        recording: Recording,
        sink: Sink,
        options: RunOptions | ResumeOptions,
        backlog: Backlog | None = None,
    ) -> Result[Any]:
        result = await super().carry_out(recording, sink, options, backlog)
        values = resolve_variables(self.spec["variables"], os.environ, options.get("env") or {})
        self.observed = LiveRun(recording, result, values, self._seed)
        return result


def run_live(
    frozen: Frozen, invocation: Invocation, earlier: Sequence[str] = ()
) -> tuple[int, LiveRun | None]:
    """The exit code, and the run unless an input was too broken for one to begin.

    The `earlier` inputs are run first, in a new session. One that is interrupted is the last.
    """
    if earlier and history_turns(frozen.spec) is None:
        name = frozen.spec["name"]
        raise UsageError(f"{name} has neither `history` nor `state`, so leave out --earlier.")
    texts = [*earlier, invocation.operand]
    if earlier and frozen.spec["input_kind"] != "text":
        _require_json(texts)
    if earlier and invocation.files:
        # The turns before a file that is missing would have made their writes for nothing.
        _Observed(frozen).begin(None, {"files": invocation.files})
    session = {"--session": f"recorded-{secrets.token_hex(8)}"} if earlier else {}
    runs: list[LiveRun] = []
    for number, text in enumerate(texts, 1):
        files = invocation.files if number == len(texts) else ()
        turn = Invocation("run", text, {**invocation.options, **session}, files)
        pipeline = _Observed(frozen)
        code = asyncio.run(execute(pipeline, turn))
        if pipeline.observed is None or pipeline.observed.is_interrupted:
            return code, pipeline.observed
        runs.append(pipeline.observed)
    return code, runs[-1]._replace(earlier=runs[:-1])


def _require_json(texts: Sequence[str | None]) -> None:
    """The turns before a broken input would have made their writes for nothing."""
    for number, text in enumerate(texts, 1):
        try:
            if text not in (None, "-"):
                parse(text or "")
        except JsonError as error:
            raise UsageError(
                f"The input of turn {number} is not JSON, so nothing was run. Correct it: {text}"
            ) from error
