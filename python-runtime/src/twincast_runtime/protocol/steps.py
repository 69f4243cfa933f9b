"""Steps: the positions of a run's effects.

A step is `SEQUENCE.SOURCE.ORDINAL`, such as `1.model.1`, `2.tool.get_order.1` or `4.judge.1`.
SEQUENCE orders the effects of one frame, and ORDINAL counts the uses of one source. The steps of
a branch, such as those inside a tool call, follow the branch's own step after a `/`.
"""

from __future__ import annotations


class Steps:
    """Hands out the steps of one frame, in order. `within` is the step that they lie inside."""

    def __init__(self, within: str = "") -> None:
        self._prefix = f"{within}/" if within else ""
        self._sequence = 0
        self._ordinals: dict[str, int] = {}
        self._works = 0

    def next(self, source: str) -> str:
        self._sequence += 1
        self._ordinals[source] = self._ordinals.get(source, 0) + 1
        return f"{self._prefix}{self._sequence}.{source}.{self._ordinals[source]}"

    def next_place(self) -> str:
        """The place of the next piece of work, such as `2.work.7`. It moves no effect's step."""
        self._works += 1
        return f"{self._prefix}{self._sequence}.work.{self._works}"


def in_order(steps: list[str]) -> list[str]:
    """Sorts steps by their position in the run."""
    return sorted(steps, key=_position)


def _position(step: str) -> list[int]:
    return [int(segment.partition(".")[0]) for segment in step.split("/")]
