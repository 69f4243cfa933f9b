"""Where each provider's models are served, and the variable that holds its key."""

from __future__ import annotations

import re
from typing import NamedTuple

from ...freeze.tools.names import portable_name
from .conversion import Conversion, JsonObject, without_empty


class Service(NamedTuple):
    """A provider's API. `advice` says what the user must set, where the key alone is not enough."""

    base_url: str
    key: str
    provider: str = "openai-compatible"
    dialect: str = ""
    advice: str = ""


def _own_server(variable: str, example: str) -> Service:
    advice = f"Set {variable} to the model's server, such as {example}."
    return Service(f"${{{variable}}}", "", dialect="local", advice=advice)


OPENAI_URL = "https://api.openai.com/v1"
_BEDROCK = "https://bedrock-mantle.${AWS_REGION}.api.aws"
_BEDROCK_ADVICE = (
    "Set AWS_REGION, and AWS_BEARER_TOKEN_BEDROCK to a Bedrock API key: IAM credentials are not "
    "read. The Converse API is not used, so check the model's name."
)

SERVICES = {
    "openai": Service("", "OPENAI_API_KEY", "openai"),
    "anthropic": Service("", "ANTHROPIC_API_KEY", "anthropic"),
    "google": Service("https://generativelanguage.googleapis.com/v1beta/openai", "GOOGLE_API_KEY"),
    "azure": Service(
        "${AZURE_ENDPOINT}/openai/v1",
        "AZURE_API_KEY",
        "openai",
        "azure",
        "Set AZURE_ENDPOINT, such as https://my-resource.openai.azure.com. The model's `name` "
        "must be that of your deployment.",
    ),
    "bedrock": Service(
        f"{_BEDROCK}/v1", "AWS_BEARER_TOKEN_BEDROCK", dialect="bedrock", advice=_BEDROCK_ADVICE
    ),
    "deepseek": Service("https://api.deepseek.com", "DEEPSEEK_API_KEY"),
    "groq": Service("https://api.groq.com/openai/v1", "GROQ_API_KEY"),
    "minimax": Service("https://api.minimax.io/v1", "MINIMAX_API_KEY"),
    "mistral": Service("https://api.mistral.ai/v1", "MISTRAL_API_KEY"),
    "nebius": Service("https://api.studio.nebius.com/v1", "NEBIUS_API_KEY"),
    "openrouter": Service("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    "requesty": Service("https://router.requesty.ai/v1", "REQUESTY_API_KEY"),
    "xai": Service("https://api.x.ai/v1", "XAI_API_KEY"),
    "moonshot": Service("https://api.moonshot.cn/v1", "MOONSHOT_API_KEY"),
    "siliconflow": Service("https://api.siliconflow.cn/v1", "SILICONFLOW_API_KEY"),
    "tongyi": Service("https://dashscope.aliyuncs.com/compatible-mode/v1", "TONGYI_API_KEY"),
    "zhipuai": Service("https://open.bigmodel.cn/api/paas/v4", "ZHIPUAI_API_KEY"),
    "dmr": _own_server("DMR_URL", "http://localhost:12434/engines/v1"),
    "ollama": _own_server("OLLAMA_URL", "http://localhost:11434/v1"),
    "vllm": _own_server("VLLM_URL", "http://localhost:8000/v1"),
}

SYNONYMS = {
    "amazon-bedrock": "bedrock",
    "azure-openai": "azure",
    "gemini": "google",
    "mistralai": "mistral",
    "x": "xai",
}

_CLAUDE_ON_BEDROCK = Service(
    f"{_BEDROCK}/anthropic/v1", "AWS_BEARER_TOKEN_BEDROCK", "anthropic", advice=_BEDROCK_ADVICE
)


def find_service(provider: str, name: str) -> Service:
    """The API that serves the model `name`. An unknown provider is taken for chat completions."""
    word = re.sub(r"[\s_]+", "-", provider.strip().lower())
    word = SYNONYMS.get(word, word)
    if word == "bedrock" and "anthropic.claude" in name:
        return _CLAUDE_ON_BEDROCK
    if word in SERVICES:
        return SERVICES[word]
    prefix = re.sub(r"[^A-Z0-9]+", "_", portable_name(word or "llm").upper()).strip("_")
    prefix = prefix if prefix[:1].isalpha() else f"LLM_{prefix}".rstrip("_")
    advice = (
        f"The address of `{provider}` is not known. Set {prefix}_BASE_URL to its chat completions "
        f"API, up to and including /v1, and {prefix}_API_KEY to its key."
    )
    return Service(f"${{{prefix}_BASE_URL}}", f"{prefix}_API_KEY", advice=advice)


def service_block(conversion: Conversion, service: Service, name: str, at: str) -> JsonObject:
    """The block for a service's model. `name` goes in as it is, so the caller escapes it."""
    if service.advice:
        conversion.note("todo", at, service.advice)
    for variable in re.findall(r"\$\{(\w+)\}", service.base_url):
        conversion.variable(variable)
    key = service.key and conversion.variable(service.key)
    is_azure = service.dialect == "azure"
    return without_empty(
        {
            "provider": service.provider,
            "dialect": service.dialect,
            "name": name,
            "base_url": service.base_url,
            "api_key": None if is_azure else key,
            "headers": {"api-key": key} if is_azure and key else None,
        }
    )
