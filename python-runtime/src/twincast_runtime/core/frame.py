"""Frames: the state of a workflow while it runs, and the branches that run side by side in it.

A frame does one thing at a time. For concurrent work it forks: each branch has its own steps,
ledger and events, and reads the frame as it stood at the fork. When all have ended, they are merged
in the order of the fork. So timing changes no result.
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from ..protocol.deltas import Deltas
from ..protocol.effects import Deadline, Turn, World
from ..protocol.events import Event, Listener, Stage
from ..protocol.files import Contents, File
from ..protocol.result import Artifact, StopReason, ToolStatus
from ..protocol.steps import Steps
from ..protocol.wording import Wording
from ..snapshot import Snapshot
from ..spec import Tool, Workflow, tool_traits
from ..values.json import Json
from .endings import Ending, Stop
from .ledger import Ledger
from .turns import Turns


class Run(NamedTuple):
    """What all the frames of a run share.

    `facts` is what templates know as `run`. `run_workflow` lets a tool run a sub-workflow, though
    the flows that do so lie above the core. Only the gateway, which runs on this engine, asks for
    `explains`: the `tool_result` event of a call that failed then has the outcome's `message`
    and `uncut`, and the reason of its `stop`.
    """

    snapshot: Snapshot
    world: World
    wording: Wording
    facts: dict[str, Json]
    has_session: bool
    contents: Contents
    run_workflow: Callable[[Frame, Json], Awaitable[Ending]]
    explains: bool = False


class DialogueSoFar(NamedTuple):
    """The earlier turns that a workflow knows, and the question with its files."""

    turns: Sequence[Turn] = ()
    question: str = ""
    files: Sequence[File] = ()


class Call(NamedTuple):
    """A tool and its arguments. With `named_guards_only`, guards that name no tool skip it.

    Only a handoff, or a model node with `history`, is shown `so_far`. With `streams`, the call's
    result is to be the workflow's answer.
    """

    tool: Tool
    arguments: Json
    named_guards_only: bool = False
    so_far: DialogueSoFar = DialogueSoFar()
    streams: bool = False


class Briefing(NamedTuple):
    """What a workflow is given beside its input: turns, files, state and values for its prompt.

    One that `is_inline` stands for a model node, and its caller's guards count as its own. It has
    `deltas` if its answer is to be the run's.
    """

    turns: Sequence[Turn] = ()
    values: Json = None
    is_inline: bool = False
    files: Sequence[File] = ()
    state: dict[str, Json] | None = None
    deltas: Deltas | None = None


class Evidence(NamedTuple):
    """A tool call that succeeded. `shown` is what a model saw of it, if that is not the value."""

    tool: str
    value: Json
    arguments: Json
    shown: Json


class FailedCall(NamedTuple):
    """A tool call that gave no value, and why. `uncut` is as in a `Stop`."""

    tool: str
    status: ToolStatus
    message: str
    uncut: str | None
    was_admitted: bool


class Share(NamedTuple):
    """A branch's place among those that share a budget."""

    turns: Turns
    place: int


class _Activation(NamedTuple):
    """One use of a workflow in a run, shared by a frame and its branches."""

    workflow: Workflow
    tools: dict[str, Tool]
    path: str
    deadline: Deadline | None
    callers: list[Frame]
    briefing: Briefing


class Frame:
    """One line of work in a workflow. Make one with `top`, `sub_workflow` or `fork`.

    `lineage` has this frame, and then the frame that made the call in each workflow above.
    `parent` is the frame that it was called or forked from. `guarded_by` is the frame whose
    workflow has the guards for this one's tools. `ledger`, `evidence`, `failed`, `artifacts`,
    `succeeded` and `tallies` hold only what this frame has added.
    """

    def __init__(
        self,
        run: Run,
        activation: _Activation,
        steps: Steps,
        emit: Listener | None,
        parent: Frame | None = None,
        share: Share | None = None,
    ) -> None:
        self.run = run
        self.wording = run.wording
        self.workflow, self.tools, self.path, self.deadline, callers, self.briefing = activation
        self.depth = len(callers)
        self.lineage: list[Frame] = [self, *callers]
        self.parent = parent
        self.forked_from = parent if parent and parent.depth == self.depth else None
        self.guarded_by: Frame = callers[0] if self.briefing.is_inline else self
        self.deltas = self.briefing.deltas if "streams" in self.workflow else None
        self.share = share
        self.ledger = Ledger()
        self.evidence: list[Evidence] = []
        self.failed: list[FailedCall] = []
        self.artifacts: list[Artifact | File] = []
        self.succeeded: set[str] = set()
        self.tallies: dict[str, int] = {}
        self._held: list[Event] = []
        self.emit: Listener = emit or self._held.append
        self._counts_from = self.forked_from or (parent if self.briefing.is_inline else None)
        self._fork: list[Frame] = [self]
        self._activation = activation
        self._steps = steps

    @staticmethod
    def top(run: Run, emit: Listener, briefing: Briefing) -> Frame:
        return Frame(run, _activate(run, run.snapshot.spec, "", None, briefing), Steps(), emit)

    def sub_workflow(self, tool: str, key: str, briefing: Briefing) -> Frame:
        """The frame of the workflow that `tool` runs. Its steps carry on from this frame's."""
        workflow = self.run.snapshot.spec["workflows"][key]
        activation = _activate(self.run, workflow, self.qualified(tool), self, briefing)
        return Frame(self.run, activation, self._steps, self.emit, self)

    def fork(self, steps: list[str], *, divide_budget: bool = False) -> list[Frame]:
        """A branch inside each of `steps`. Leave this frame alone until all have ended.

        A branch may spend all that is left of each budget or, with `divide_budget`, takes `Turns`
        with the others. The first branch's events pass at once, and the others' wait for `merge`.
        """
        turns = Turns(len(steps)) if divide_budget else None
        branches: list[Frame] = []
        for index, step in enumerate(steps):
            emit, share = None if index else self.emit, Share(turns, index) if turns else None
            branches.append(Frame(self.run, self._activation, Steps(step), emit, self, share))
            branches[-1]._fork = branches
        return branches

    def merge(self, branch: Frame) -> None:
        """Takes over what a branch did. Call it for each branch, in the order of the fork."""
        for event in branch._held:
            self.emit(event)
        self.ledger.absorb(branch.ledger)
        self.evidence += branch.evidence
        self.failed += branch.failed
        self.artifacts += branch.artifacts
        self.take_counts(branch)

    def take_counts(self, other: Frame) -> None:
        """Takes over what the guards need to know of another frame's calls."""
        self.succeeded |= other.succeeded
        for key, change in other.tallies.items():
            self.count(key, change)

    def next_step(self, source: str) -> str:
        return self._steps.next(source)

    def next_place(self) -> str:
        return self._steps.next_place()

    def has_succeeded(self, tool: str) -> bool:
        if tool in self.succeeded:
            return True
        return self._counts_from is not None and self._counts_from.has_succeeded(tool)

    def tally(self, key: str) -> int:
        """How many calls a guard has counted under `key`, those before a fork included.

        A branch that leads also sees the counts of the others, which stand still meanwhile.
        """
        leads = self.share is not None and self.share.turns.leader == self.share.place
        before = self._counts_from.tally(key) if self._counts_from else 0
        seen = self._fork if leads else [self]
        return before + sum(branch.tallies.get(key, 0) for branch in seen)

    def count(self, key: str, change: int) -> None:
        self.tallies[key] = self.tallies.get(key, 0) + change

    def qualified(self, name: str) -> str:
        """A name as results give it: after the path of this sub-workflow."""
        return f"{self.path}/{name}" if self.path else name

    def streams_from(self, name: str) -> bool:
        """Whether the node or the handoff of this name writes the workflow's answer."""
        return name in self.workflow.get("streams", [])

    def is_renderer(self, call: Call) -> bool:
        if tool_traits(call.tool).gives == "page":
            return True
        flow = self.workflow["agent"]["report"] if self.workflow["agent"] else None
        return flow is not None and flow["renderer"]["tool"] == call.tool["name"]

    def enter(self, stage: Stage) -> None:
        """Announces a stage."""
        self.emit({"type": "stage", "workflow": self.path, "stage": stage})

    def stop(self, reason: StopReason, code: str, **facts: Json) -> Stop:
        return Stop(reason, code, self.wording.say(f"stop.{code}", **facts), self.depth)


def _activate(
    run: Run, workflow: Workflow, path: str, caller: Frame | None, briefing: Briefing
) -> _Activation:
    """Starts the workflow's clock. The earlier of its own deadline and its caller's holds."""
    callers = caller.lineage if caller else []
    deadline = caller.deadline if caller else None
    if (seconds := workflow["limits"]["seconds"]) is not None:
        own = Deadline(run.world.elapsed() + seconds, seconds, len(callers))
        deadline = deadline if deadline and deadline.at <= own.at else own
    tools = {tool["name"]: tool for tool in workflow["tools"]}
    return _Activation(workflow, tools, path, deadline, callers, briefing)
