"""The journals of the self-test: verified scenarios, played again from the snapshot.

`verify` keeps no journal. It does keep each run's trace digest, which shows that one made here is
of a run on which both packages agreed.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Hashable, Mapping
from contextlib import aclosing, asynccontextmanager
from typing import Any, TextIO, cast

from twincast.snapshot import Frozen
from twincast.verify.mock.playback import Playback
from twincast.verify.run.cases import cases_of
from twincast.verify.run.route_run import run_route
from twincast.verify.run.routes.route import Answer, Ask, Case, answer_pauses
from twincast.verify.run.routes.source import scripted_functions, start_interpreters
from twincast.verify.run.runner import HANG_SECONDS
from twincast.verify.scenario import Scenario
from twincast_runtime.host import Pipeline, ResumeOptions, RunOptions, Snapshot
from twincast_runtime.host.storage import JournalFile, Recording, in_order
from twincast_runtime.values.json import canonical

FOLDER = "journals"

_MOST_JOURNALS = 20
_RUN_ID = "0" * 32


def record_journals(
    frozen: Frozen, scenarios: Mapping[str, Scenario], verification: Mapping[str, Any]
) -> dict[str, str]:
    """The journals by their paths in the bundle. No run reaches a real server or waits."""
    results = (each["result"] for each in verification.get("scenarios", []))
    verified = {result["trace_digest"] for result in results if result}
    cases = cases_of(frozen.spec, scenarios, scripted=scenarios)
    cases = [case for case in cases if not case.scenario.may_wait()]
    recorder = _Recorder(frozen)
    observations = asyncio.run(run_route(frozen.spec, recorder, cases, HANG_SECONDS))
    kept = [
        name
        for name, observation in observations.items()
        if observation.result
        and observation.result["trace_digest"] in verified
        and not observation.interrupted
    ]
    return {
        _path(number, name): _journal_text(recorder.recordings[name])
        for number, name in enumerate(kept[:_MOST_JOURNALS], start=1)
    }


class _Recorder:
    """A route that runs the snapshot in this process, and keeps what each run recorded."""

    name = "source"
    big_integers_as_text = False

    def __init__(self, frozen: Frozen) -> None:
        start_interpreters(frozen)
        self._snapshot = Snapshot(frozen.spec, frozen.digest)
        self._interpreters = frozen.interpreters
        self.recordings: dict[str, Recording] = {}

    def sharing(self, case: Case) -> Hashable:
        return None

    @asynccontextmanager
    async def start(
        self, case: Case, variables: Mapping[str, str], stderr: TextIO
    ) -> AsyncIterator[Ask]:
        pipeline: Pipeline[Any, Any] = Pipeline(
            self._snapshot,
            tools=scripted_functions(self._snapshot.spec, variables),
            environ=variables,
            interpreters=self._interpreters,
        )

        async def ask(case: Case, playback: Playback, cancel: asyncio.Event) -> Answer:
            scenario = case.scenario
            options = cast(RunOptions, {**case.options(), "env": variables, "cancel": cancel})
            opening = pipeline.begin(scenario.input, options)
            recording = self.recordings[case.name] = Recording(opening)
            # A file that is never created stores nothing.
            sink = JournalFile("")

            async def resume(journal: str, granted: bool) -> Answer:
                resumed = ResumeOptions(env=variables, cancel=cancel, approve=granted)
                return Answer.of(await pipeline.carry_out(recording, sink, resumed))

            result = await pipeline.carry_out(recording, sink, options)
            return await answer_pauses(case, playback, Answer.of(result), resume)

        async with aclosing(pipeline):
            yield ask


def _path(number: int, name: str) -> str:
    words = re.findall(r"[A-Za-z0-9]+", name)
    return f"{FOLDER}/{'-'.join([f'{number:02}', *words])[:60]}.jsonl"


def _journal_text(recording: Recording) -> str:
    """A journal in the order of its steps. One on disk is in finishing order, which varies."""
    effects = {**recording.questions, **recording.entries}
    opening = {**recording.opening, "run_id": _RUN_ID}
    if recording.stored:
        opening["contents"] = {id: recording.contents[id] for id in recording.stored}
    records = [opening, *map(effects.get, in_order(list(effects))), recording.closing]
    return "".join(f"{canonical(record)}\n" for record in records)
