"""Answers an MCP server's questions as the run from source had them answered.

A server of the `initialize` era asks as each branch gets there, so the order of its questions
depends on timing. They are therefore told apart by their words.
"""

from __future__ import annotations

from collections.abc import Sequence

from twincast_runtime.host.mcp_messages import form
from twincast_runtime.spec import Spec

from ...mock.playback import Approval


class Questions:
    """The approvals that one run is expected to ask for, in the order of their steps."""

    def __init__(self, spec: Spec, approvals: Sequence[Approval]) -> None:
        self._approvals = approvals
        self._open = {place: _sentence(spec, each) for place, each in enumerate(approvals)}

    def answer(self, sentence: str) -> bool | None:
        """None for a question that the run from source did not ask."""
        for place, expected in self._open.items():
            if expected == sentence:
                del self._open[place]
                return self._approvals[place].granted
        return None

    def asked(self) -> list[Approval]:
        return [each for place, each in enumerate(self._approvals) if place not in self._open]


def words_decide(spec: Spec, approvals: Sequence[Approval]) -> bool:
    """Whether no question gets two different answers."""
    answers = {(_sentence(spec, each), each.granted) for each in approvals}
    return len(answers) == len(dict(answers))


def _sentence(spec: Spec, approval: Approval) -> str:
    assert approval.call is not None
    [(tool, arguments)] = approval.call.items()
    return str(form(spec, {"tool": tool, "args": arguments})["message"])
