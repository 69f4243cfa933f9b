"""The `model` block of `provider: anthropic`."""

from __future__ import annotations

from typing import Literal

from ..section import PositiveCount
from .block import ModelBlock


class AnthropicBlock(ModelBlock):
    """Anthropic, or any server that speaks its Messages API."""

    provider: Literal["anthropic"] = "anthropic"
    base_url: str = "https://api.anthropic.com/v1"
    """Up to and including /v1."""
    max_tokens: PositiveCount = 8192
    """The API requires a limit. Thinking counts against it."""
