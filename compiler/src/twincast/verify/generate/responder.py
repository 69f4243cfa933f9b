"""Answers any step of any workflow: from a draft, or else by making a reply up."""

from __future__ import annotations

from collections.abc import Mapping
from random import Random
from typing import Any

from twincast_runtime.spec import Spec

from ...snapshot import Frozen
from ..mock.playback import Received
from ..run.capture import Captured, Unscripted, capture
from ..scenario import JudgeReply, ModelReply, Reply, Scenario, ToolReply, embedding
from ..scenario.endpoints import Endpoint
from ..scenario.steps import (
    Position,
    called_tools,
    find_reply,
    parse_step,
    without_fallback,
    workflow_at,
)
from . import replies
from .files import choose_files
from .sampler import Sampler

_SETUP_KEYS = {"input", "files", "env", "caller", "now", "seed", "approve", "session"}


def unscripted_from(spec: Spec, draft: Scenario, seed: str, oddness: float = 0) -> Unscripted:
    """Prepares a draft for `capture_drafts`. It needs only an input, and may have spare replies."""
    keys = draft.as_written(include=_SETUP_KEYS)
    earlier = [
        unscripted_from(spec, turn, f"{seed} turn {number}", oddness)
        for number, turn in enumerate(draft.earlier)
    ]
    return Unscripted(
        Scenario.model_validate(keys), DraftResponder(spec, draft, seed, oddness), earlier
    )


def capture_drafts(frozen: Frozen, unscripted: Mapping[str, Unscripted]) -> dict[str, Captured]:
    """Captures each run, and leaves `approve` out of a turn that asks nobody."""
    runs = capture(frozen, unscripted)
    for name, (scenario, observation) in runs.items():
        keys = scenario.as_written()
        for turn in (keys, *keys.get("earlier", [])):
            if not turn.get("approve"):
                turn.pop("approve", None)
        runs[name] = Captured(Scenario.model_validate(keys), observation)
    return runs


class DraftResponder:
    """Answers with the draft's reply, or with a random one where the draft has none.

    A reply depends on its step alone, and never on the order in which requests arrive.
    """

    def __init__(self, spec: Spec, draft: Scenario, seed: str, oddness: float) -> None:
        self._spec = spec
        self._draft = draft
        self._seed = seed
        self._oddness = oddness

    def reply(self, step: str, endpoint: Endpoint, request: Received) -> Reply:
        positions = parse_step(step)
        _, drafted = find_reply(self._draft, positions)
        if isinstance(drafted, ModelReply):
            # A fallback's reply is kept only if the run asks for it.
            keys = drafted.as_written(exclude={"fallback"})
            return drafted.model_validate(keys)
        if drafted is not None:
            return drafted
        sampler = Sampler(Random(f"{self._seed} {step}"), self._oddness)
        choose_files(sampler, None)
        if endpoint.kind == "embed":
            return Reply.model_validate(embedding([sampler.random.uniform(-1, 1), 1e-7, -0.0, 1]))
        if endpoint.tool is not None:
            return ToolReply.model_validate(replies.service_reply(sampler, endpoint.tool, []))
        return self._say(sampler, positions)

    def approve(self, tool: str, args: Any) -> bool:
        """Gives every call one answer, since an edit to a draft may add or remove questions."""
        answers = self._draft.approve
        return all(answers) if isinstance(answers, list) else bool(answers)

    def _say(self, sampler: Sampler, positions: list[Position]) -> ModelReply:
        *outer, last = without_fallback(positions)
        workflow = workflow_at(self._spec, called_tools(outer))
        agent = workflow["agent"] if workflow else None
        if workflow and last.section == "model":
            return ModelReply.model_validate(replies.answer(sampler, workflow, [], []))
        if agent and agent["judge"] and last.section == "judge":
            return JudgeReply.model_validate(replies.grades(sampler, agent["judge"], []))
        return ModelReply(say=sampler.text())
