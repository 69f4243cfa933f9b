"""The `rag` kind of tool."""

from __future__ import annotations

from ..harness.frame import Frame
from ..spec import RagCall
from ..values.template import Scope
from .outcome import Outcome


async def call_rag(frame: Frame, step: str, call: RagCall, scope: Scope) -> Outcome:
    raise NotImplementedError
