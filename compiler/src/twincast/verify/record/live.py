"""Makes one live run exactly as `twincast run` does, and keeps its journal in memory."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from twincast_runtime.host import Pipeline, Result, ResumeOptions, RunOptions, Snapshot
from twincast_runtime.host.command import Invocation, execute
from twincast_runtime.host.storage import Recording, Sink
from twincast_runtime.host.world import resolve_variables

from ...snapshot import Frozen
from ..mock.server import SEED


class LiveRun(NamedTuple):
    """A finished live run. `values` are those that its variables had."""

    recording: Recording
    result: Result[Any]
    values: Mapping[str, str]


class _Observed(Pipeline[Any, Any]):
    """A pipeline that keeps its last run."""

    observed: LiveRun | None = None

    async def carry_out(
        self, recording: Recording, sink: Sink, options: RunOptions | ResumeOptions
    ) -> Result[Any]:
        result = await super().carry_out(recording, sink, options)
        values = resolve_variables(self.spec["variables"], os.environ, options.get("env") or {})
        self.observed = LiveRun(recording, result, values)
        return result


def run_live(frozen: Frozen, invocation: Invocation) -> tuple[int, LiveRun | None]:
    """The exit code, and the run unless the input was too broken for one to begin."""
    snapshot = Snapshot(frozen.spec, frozen.digest)
    environ = {**os.environ, "TWINCAST_SEED": SEED}
    pipeline = _Observed(snapshot, environ=environ, interpreters=frozen.interpreters)
    return asyncio.run(execute(pipeline, invocation)), pipeline.observed
