"""For a host that has an answer judged after its run, by the same code as within one."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple, cast

from ..core.endings import Stop
from ..core.frame import Briefing, Evidence, Frame, Run
from ..core.ledger import Ledger
from ..flows.agent.dialogue import Dialogue
from ..flows.agent.judge import Verdict, judge_answer
from ..flows.logged import LoggedWorld
from ..flows.workflow import run_workflow
from ..protocol.effects import Deadline, World
from ..protocol.events import Listener
from ..protocol.wording import Wording
from ..snapshot import Snapshot
from ..spec import Agent, Judge
from ..values.json import Json
from ..values.template import as_text
from ..values.work import Work
from ..world.connections import Connections
from ..world.live import LiveWorld
from ..world.pacing import in_turns

__all__ = ["Evidence", "Ledger", "Stop", "Submission", "Verdict", "judge_submission"]

# Code draws its randomness from this, so an answer gets the same score each time.
_RUN_ID = "judging"


class Submission(NamedTuple):
    """An answer, with what the judge may know of its run. Without `now`, code reads the clock."""

    input: Json
    answer: Json
    evidence: list[Evidence]
    now: str | None


class _JudgingWorld(LiveWorld):
    async def compute(self, place: str, deadline: Deadline | None, work: Work[None]) -> None:
        await in_turns(work)


async def judge_submission(
    snapshot: Snapshot,
    submission: Submission,
    connections: Connections,
    values: Mapping[str, str],
    emit: Listener,
) -> tuple[Verdict | Stop, Ledger]:
    """Applies the judge of the snapshot's agent. The ledger has the scores and the spending."""
    spec = snapshot.spec
    names = [variable["name"] for variable in spec["variables"] if variable["secret"]]
    secrets = connections.secrets([values[name] for name in names if name in values])
    limit = spec["bounds"]["response_bytes"]
    world = cast("World", _JudgingWorld(connections, values, secrets, _RUN_ID, limit, None))
    facts: dict[str, Json] = {"now": submission.now or connections.now()}
    run = Run(snapshot, LoggedWorld(world), Wording(spec), facts, False, {}, run_workflow)
    frame = Frame.top(run, emit, Briefing())
    frame.evidence = submission.evidence
    agent = cast("Agent", spec["agent"])
    given = await in_turns(secrets.scrubbing_json(submission.input))
    dialogue = Dialogue(agent, "", [], as_text(given), given, [])
    with connections.debugging(_RUN_ID, secrets):
        judge = cast("Judge", agent["judge"])
        return await judge_answer(frame, dialogue, judge, submission.answer), frame.ledger
