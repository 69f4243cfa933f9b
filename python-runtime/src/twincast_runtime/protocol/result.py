"""What a run returns: plain JSON, the same as in Node, whose fields are attributes too."""

from __future__ import annotations

from typing import Any, Generic, Literal, TypeAlias, TypeVar

Output = TypeVar("Output")

StopReason: TypeAlias = Literal[
    "completed",
    "criteria_unmet",
    "judge_error",
    "max_iterations",
    "budget_exceeded",
    "policy_blocked",
    "approval_required",
    "outcome_unknown",
    "invalid_input",
    "invalid_output",
    "model_error",
    "tool_error",
    "timeout",
    "cancelled",
]

ToolStatus: TypeAlias = Literal["ok", "error", "invalid", "blocked", "unknown"]
"""How a call ended.

`invalid` means that there is no such tool, or that the arguments are bad. `unknown` means that a
write was sent and got no clear answer, so it may have happened.
"""


class Record(dict[str, Any]):
    """A JSON object. A declared field that it lacks reads as None."""

    def __getattr__(self, name: str) -> Any:
        if name not in type(self).__annotations__:
            raise AttributeError(f"{type(self).__name__} has no field {name!r}")
        return self.get(name)


class RunError(Record):
    """Why a run did not complete: a `code` for programs and a `message` for people."""

    code: str
    message: str


class ToolUse(Record):
    """One tool call. A sub-workflow's tool is named like `refund_check/get_order`."""

    name: str
    status: ToolStatus


class CriterionScore(Record):
    """One criterion's score, from 0 to 1, for one attempt. Attempts count from 1."""

    name: str
    attempt: int
    score: float
    passed: bool


class Usage(Record):
    """The run's model calls, and the tokens that the providers reported for them."""

    model_calls: int
    input_tokens: int
    output_tokens: int


class Pending(Record):
    """The call that waits for approval. Pass `journal` to `resume`.

    It is a file's path or, after a run with `portable` or `history`, the whole journal as text.
    """

    tool: str
    args: Any
    journal: str


class Artifact(Record):
    """A report's page, or a file with its name as `title` and its `content` in base64."""

    media_type: str
    title: str
    content: str
    encoding: Literal["base64"] | None


class Result(Record, Generic[Output]):
    """How a run ended. Check `stop_reason` first."""

    final_output: Output | None
    """The answer. None unless the run completed."""
    stop_reason: StopReason
    """Why the run ended. Only `completed` is success."""
    error: RunError | None
    """What went wrong. None if the run completed."""
    tools_used: list[ToolUse]
    """Each tool call, in order. A sub-workflow's calls follow the call that ran it."""
    criteria_applied: list[CriterionScore]
    """The judge's score for each criterion and attempt."""
    usage: Usage
    """What all models used, those of the judge and of sub-workflows included."""
    spec_digest: str
    """Identifies the snapshot that ran."""
    trace_digest: str
    """Covers each request and reply. For the same input and replies, both packages agree."""
    draft: Output | None
    """The last answer, if the judge rejected it or its conversation could not be stored."""
    pending: Pending | None
    """With `approval_required`: the call to decide on."""
    artifacts: list[Artifact] | None
    """The run's reports and files, if it completed and made any."""
    state: dict[str, Any] | None
    """The state for the next turn, if the run completed and was given `history` or `state`."""

    def output(self) -> Output:
        """The answer, typed without None. Raises `RuntimeError` unless the run completed."""
        if self.error is not None:
            raise RuntimeError(f"The run stopped with {self.stop_reason}: {self.error.message}")
        answer: Output = self["final_output"]
        return answer
