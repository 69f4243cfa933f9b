"""The model block, from a configuration's provider and model."""

from __future__ import annotations

from ..base.conversion import Conversion, JsonObject, without_empty
from ..base.fields import Fields
from ..base.models import OPENAI_URL, SERVICES
from .texts import request_text

# xgen-harness speaks chat completions to all of these but Anthropic.
_BASE_URLS = {
    "openai": OPENAI_URL,
    "anthropic": "https://api.anthropic.com/v1",
    "google": SERVICES["google"].base_url,
    "vllm": None,
}


def convert_model(conversion: Conversion, config: Fields, role: str = "") -> JsonObject:
    """A model block. `role` is the prefix of the export's keys: empty, or `judge_`."""
    provider = config.get(f"{role}provider", "") or config.get("provider", "") or "openai"
    prefix = provider.upper() if provider in _BASE_URLS else "LLM"
    at = config.at(f"{role}provider")
    if provider not in _BASE_URLS:
        advice = (
            f"`{provider}` is not a provider here. Set LLM_BASE_URL to its chat completions API."
        )
        conversion.note("todo", at, advice)
    default = _BASE_URLS.get(provider)
    change = f"The model's address comes from {prefix}_BASE_URL alone, up to and including /v1."
    conversion.note("changed", at, change)
    temperature = config.number("temperature")
    return without_empty(
        {
            "provider": "anthropic" if provider == "anthropic" else "openai-compatible",
            "name": _name(conversion, config, role, provider),
            "base_url": conversion.variable(f"{prefix}_BASE_URL", default=default),
            "api_key": conversion.variable(f"{prefix}_API_KEY", optional=default is None),
            "temperature": 0.7 if temperature is None else temperature,
            "max_tokens": config.number("max_tokens") or 8192,
        }
    )


def _name(conversion: Conversion, config: Fields, role: str, provider: str) -> str:
    for key in (f"{role}model", "model", f"{provider}_model"):
        if name := config.get(key, ""):
            return request_text(conversion, name, config.at(key))
    conversion.note("todo", config.at("model"), "The export names no model. Set LLM_MODEL.")
    return conversion.variable("LLM_MODEL")
