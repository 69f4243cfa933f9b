"""The `model` block of `provider: openai-compatible`."""

from __future__ import annotations

from typing import Literal

from .block import ModelBlock


class OpenAiCompatibleBlock(ModelBlock):
    """Any server that speaks chat completions."""

    provider: Literal["openai-compatible"] = "openai-compatible"
    base_url: str
    """Up to and including /v1."""
