"""Runs a scenario on the snapshot itself, in this process. The other routes must match it."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Hashable, Mapping
from contextlib import asynccontextmanager, redirect_stderr
from typing import Any, TextIO

from twincast_runtime.host import Pipeline, Result, Snapshot
from twincast_runtime.host.code import examine
from twincast_runtime.host.storage import Recording
from twincast_runtime.spec import Spec, host_functions, languages_of

from ....snapshot import Frozen
from ...mock.playback import Playback
from ..causes import faults_in
from ..programs.functions import lend
from .route import Answer, Ask, Case, answer_pauses, split_variables


def start_interpreters(frozen: Frozen) -> None:
    """Compiles them into the user's cache, so that no scenario's time limit has to cover that."""
    for language in languages_of(frozen.spec):
        examine(frozen.interpreters, language, "")


def scripted_functions(spec: Spec, variables: Mapping[str, str]) -> Mapping[str, object]:
    """The host functions for a run in this process. They ask the server of these variables."""
    return lend("twincast_runtime", list(host_functions(spec)), variables["TWINCAST_ALLOW_LOCAL"])


class _Observed(Pipeline[Any, Any]):
    """A pipeline that keeps the journal of its last run."""

    recording: Recording | None = None

    async def carry_out(self, recording: Recording, *others: Any, **named: Any) -> Result[Any]:
        self.recording = recording
        return await super().carry_out(recording, *others, **named)


class SourceRoute:
    """The route that needs no package, and gives the reference for the others."""

    name = "source"
    big_integers_as_text = False

    def __init__(self, frozen: Frozen) -> None:
        start_interpreters(frozen)
        self._frozen = frozen

    def sharing(self, case: Case) -> Hashable:
        return None

    @asynccontextmanager
    async def start(
        self, case: Case, variables: Mapping[str, str], stderr: TextIO
    ) -> AsyncIterator[Ask]:
        environ, of_caller = split_variables(self._frozen.spec, variables)
        tools = scripted_functions(self._frozen.spec, variables)

        async def ask(case: Case, playback: Playback, cancel: asyncio.Event) -> Answer:
            options: dict[str, Any] = {
                "env": of_caller,
                "tools": tools,
                "on_event": playback.events.append,
                "cancel": cancel,
            }

            async def resume(journal: str, granted: bool) -> Answer:
                # A resumed run repeats its events from the start.
                playback.events.clear()
                return Answer.of(await pipeline.aresume(journal, approve=granted, **options))

            pipeline.recording = None
            result = await pipeline.arun(case.scenario.input, **case.options(), **options)
            answer = await answer_pauses(case, playback, Answer.of(result), resume)
            if pipeline.recording:
                playback.faults = faults_in(self._frozen.spec, pipeline.recording)
            return answer._replace(events=playback.events)

        snapshot = Snapshot(self._frozen.spec, self._frozen.digest)
        pipeline = _Observed(snapshot, environ=environ, interpreters=self._frozen.interpreters)
        # The engine passes a real MCP server's log on to this process's standard error.
        with redirect_stderr(stderr):
            try:
                yield ask
            finally:
                await pipeline.aclose()
