"""An agent's model block, from a named or an inline model, its provider and its fallbacks."""

from __future__ import annotations

import re

from ...freeze.base.credentials import find_credential
from ...source.templates import VARIABLE_NAME
from ..base.conversion import JsonObject, without_empty
from ..base.fields import Fields
from ..base.models import OPENAI_URL, SERVICES, Service, find_service, service_block
from ..base.texts import secret
from .settings import Settings, mistake, texts_of
from .team import Team
from .texts import request_text, request_url
from .thinking import add_thinking

_APIS = {"openai_chatcompletions": "openai-compatible", "openai_responses": "openai"}
# The sampling settings that each API takes, beside `temperature`.
_SAMPLING = {
    "openai-compatible": ("top_p", "frequency_penalty", "presence_penalty"),
    "openai": ("top_p",),
    "anthropic": ("top_p",),
}
_PRICES = {
    "input": "input",
    "output": "output",
    "cached_input": "cache_read",
    "cache_write": "cache_write",
}
_MOST_RETRIES = 10


def convert_model(team: Team, agent: Fields) -> JsonObject:
    fallback = agent.child("fallback")
    references = _members(team, agent.text("model") or "auto", agent.at("model"), ())
    for reference in texts_of(fallback, "models"):
        references += _members(team, reference, fallback.at("models"), ())
    first, *others = (_block(team, each, agent.at("model")) for each in dict.fromkeys(references))
    # docker-agent takes 0 for its default, and -1 for none.
    if retries := fallback.number("retries"):
        for block in (first, *others):
            block["retries"] = max(0, min(int(retries), _MOST_RETRIES))
    return first | without_empty({"fallback": others})


def _members(team: Team, reference: str, at: str, within: tuple[str, ...]) -> list[str]:
    """The models that a reference stands for: several for an alloy or for `first_available`."""
    reference = reference.strip()
    if reference in within:
        raise mistake(at, f"names `{reference}`, which is defined by itself")
    parts = [part for part in reference.split(",") if part.strip()]
    if len(parts) > 1:
        change = (
            "An alloy took turns at random. Now its first model answers, and the others are its "
            "fallbacks."
        )
        team.conversion.note("changed", at, change)
    elif isinstance(team.config.child("models").members.get(reference), dict):
        model = team.definition("models", reference, at)
        if parts := texts_of(model, "first_available"):
            change = (
                "The candidates are now a model and its fallbacks, and each needs its key. "
                "Remove those that you have none for."
            )
            team.conversion.note("changed", model.at("first_available"), change)
        elif not model.text("provider") and "," in model.text("model"):
            parts = [model.text("model")]
        else:
            return [reference]
    elif shorthand := team.config.child("models").text(reference):
        return (
            [reference]
            if shorthand == reference
            else _members(team, shorthand, at, (*within, reference))
        )
    else:
        return [parts[0].strip() if parts else "auto"]
    return [each for part in parts for each in _members(team, part, at, (*within, reference))]


def _block(team: Team, reference: str, at: str) -> JsonObject:
    conversion = team.conversion
    if isinstance(team.config.child("models").members.get(reference), dict):
        model = team.definition("models", reference, at)
    elif reference == "auto":
        advice = (
            "The file leaves the choice of a model open. Set LLM_URL, LLM_MODEL and LLM_KEY for "
            "a chat completions API, or write a `model` block."
        )
        service = Service("${LLM_URL}", "LLM_KEY", advice=advice)
        conversion.variable("LLM_KEY", optional=True)
        return service_block(conversion, service, conversion.variable("LLM_MODEL"), at)
    elif "/" in reference.strip("/"):
        model = Fields(dict(zip(("provider", "model"), reference.split("/", 1), strict=True)), at)
    else:
        raise mistake(at, f"names `{reference}`, which is neither in `models` nor PROVIDER/MODEL")
    # The first version of the format has `type`.
    word, name = model.text("provider") or model.text("type"), model.text("model")
    if not word and "/" in name:
        word, name = name.split("/", 1)
    if not word or not name:
        raise mistake(model.path, "needs a `provider` and a `model`")
    settings = Settings(model)
    if word in team.config.child("providers").members:
        provider = team.definition("providers", word, model.at("provider"))
        settings = Settings(model, provider)
        word = provider.text("provider") or "custom"
    block = _connection(team, settings, word, name)
    block |= _generation(settings, block["provider"])
    add_thinking(conversion, settings, block, word)
    settings.skip("track_usage")
    if block["provider"] == "anthropic" and "max_tokens" not in block:
        change = (
            "Claude's replies now end at 8,192 tokens, and not at the model's own limit. Set "
            "`max_tokens` for longer ones."
        )
        conversion.note("changed", model.path, change)
    if model.raw("routing"):
        change = f"Requests are no longer routed by example: {name} answers all of them."
        conversion.note("changed", model.at("routing"), change)
    return block


def _connection(team: Team, settings: Settings, word: str, name: str) -> JsonObject:
    """The members that say where the model is, and how to sign in."""
    conversion, options = team.conversion, settings.child("provider_opts")
    service = find_service(word, name)
    api = _APIS.get(options.text("api_type") or settings.text("api_type"))
    auth: JsonObject = {}
    if address := settings.text("base_url"):
        url, auth = request_url(conversion, address, settings.at("base_url"))
        url = url.rstrip("/")
        if service.provider == "anthropic" and not url.endswith("/v1"):
            url += "/v1"
        elif word == "azure" and "/openai" not in url:
            url += "/openai/v1"
        elif word == "google" and not url.endswith("/openai"):
            url += "/v1beta/openai"
        # Servers that imitate OpenAI all have chat completions, and few have Responses.
        is_imitation = service.provider == "openai" and not url.endswith("/openai/v1")
        service = service._replace(
            base_url=url,
            provider="openai-compatible" if is_imitation else service.provider,
            key="" if word == "custom" else service.key,
            advice="",
        )
    elif word == "custom":
        service = SERVICES["openai"]
    if api and service.provider != "anthropic":
        base_url = service.base_url or ("" if api == "openai" else OPENAI_URL)
        service = service._replace(provider=api, base_url=base_url)
    if key := settings.text("token_key"):
        service = service._replace(key=_key_variable(team, key, settings.at("token_key")))
    if "${AWS_REGION}" in service.base_url and (region := options.text("region")):
        conversion.variable("AWS_REGION", default=region)
    name = request_text(conversion, name, settings.at("model"))
    block = service_block(
        conversion, service._replace(key="") if auth else service, name, settings.path
    )
    is_dated = word == "azure" and not service.base_url.endswith("/openai/v1")
    version = options.text("api_version") if is_dated else ""
    return block | without_empty({"auth": auth, "query": without_empty({"api-version": version})})


def _key_variable(team: Team, key: str, at: str) -> str:
    """`token_key` names a variable, but people also paste the key itself there."""
    match = re.fullmatch(rf"\$\{{(?:env\.)?({VARIABLE_NAME})\}}|\$?({VARIABLE_NAME})", key)
    looks_random = re.search(r"[a-z]", key) and len(re.findall(r"\d+", key)) > 2
    if match and not looks_random and find_credential(key) is None:
        return match[1] or match[2]
    return secret(team.conversion, "model_api_key", at)[2:-1]


def _generation(settings: Settings, api: str) -> JsonObject:
    extra: JsonObject = {key: settings.number(key) for key in _SAMPLING[api]}
    if settings.raw("parallel_tool_calls") is False and api != "anthropic":
        extra["parallel_tool_calls"] = False
    cost = settings.child("cost")
    price = without_empty({key: cost.number(original) for key, original in _PRICES.items()})
    return without_empty(
        {
            "temperature": settings.number("temperature"),
            "max_tokens": settings.number("max_tokens") or None,
            "extra": without_empty(extra),
            "price": price and {"input": 0, "output": 0} | price,
        }
    )
