"""One case of a data set, once it has been read and checked."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel, ConfigDict

from twincast_runtime.values.json import digest

from ..verify.scenario import Expectation, HistoryMessage
from ..verify.scenario.files import ScenarioFile

_GIVEN = {"input", "history", "state", "files", "caller", "now", "approve", "tools"}


class Case(BaseModel):
    """What a run is given, and what it must do to pass.

    `line` is the case's row in its file. `tools` has the scripted replies, in the form that the
    test double takes. `criteria` are frozen, each an engine's `Criterion`.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    id: str
    line: int
    input: Any
    history: list[HistoryMessage] | None = None
    state: dict[str, Any] | None = None
    files: list[ScenarioFile] = []
    caller: str | None = None
    now: str | None = None
    approve: bool | list[bool] | None = None
    tools: dict[str, Any] = {}
    expected: Any = None
    expect: Expectation = Expectation()
    criteria: list[dict[str, Any]] = []

    @property
    def has_expected(self) -> bool:
        """Null may be the right output, so it differs from a key that was left out."""
        return "expected" in self.model_fields_set

    @property
    def has_checks(self) -> bool:
        return self.has_expected or bool(self.criteria or self.expect.model_fields_set)

    def question(self) -> str:
        """A digest that two cases share if a run of one can stand for a run of the other.

        A run keeps requests and artifacts only where its case looks at them, so that counts too.
        """
        kept: list[Any] = [sorted(self.expect.requests), self.expect.artifacts is not None]
        return digest([self.model_dump(include=_GIVEN), kept])
