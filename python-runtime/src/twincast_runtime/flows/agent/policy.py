"""The policy stage: stops an agent that has used up its iterations."""

from __future__ import annotations

from ...core.budget import await_turn, check_iterations
from ...core.endings import Stop
from ...core.frame import Frame
from ...core.ledger import Spent
from .dialogue import Dialogue


async def check_policy(frame: Frame, dialogue: Dialogue) -> Stop | None:
    frame.enter("policy")
    stop = await await_turn(frame, Spent(iterations=1))
    return stop or check_iterations(frame, dialogue.iterations)
