"""The `model` block of `provider: openai`."""

from __future__ import annotations

from typing import Literal

from .block import ModelBlock


class OpenAiBlock(ModelBlock):
    """OpenAI, or any server that speaks its Responses API."""

    provider: Literal["openai"] = "openai"
    base_url: str = "https://api.openai.com/v1"
    """Up to and including /v1."""
