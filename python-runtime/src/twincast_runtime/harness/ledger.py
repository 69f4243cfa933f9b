"""What a workflow has used, judged and spent."""

from __future__ import annotations

from ..result import CriterionScore, ToolUse


class Ledger:
    def __init__(self) -> None:
        self.tools_used: list[ToolUse] = []
        self.criteria_applied: list[CriterionScore] = []
        self.model_calls = 0
        self.input_tokens = 0
        self.output_tokens = 0
        self.tool_calls = 0
