"""Code that a workflow holds, which both engines run in the same interpreter."""

from __future__ import annotations

from typing import Literal, TypeAlias, TypedDict

Language: TypeAlias = Literal["python", "javascript"]


class Code(TypedDict):
    """A source with a function `main`. One call may take `timeout` seconds and `memory` MiB."""

    language: Language
    source: str
    timeout: float
    memory: int
