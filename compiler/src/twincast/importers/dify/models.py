"""Model blocks, and what the workflow's model nodes share."""

from __future__ import annotations

import json
import re
from collections import Counter

from ..base.conversion import JsonObject, without_empty
from ..base.fields import Fields
from ..base.models import OPENAI_URL, Service, find_service, service_block
from .draft import Draft
from .values import typed

_SERVICES = {
    # Dify speaks chat completions to OpenAI, which knows more settings than Responses does.
    "openai": Service(OPENAI_URL, "OPENAI_API_KEY"),
    "openai_api_compatible": Service(
        "${LLM_BASE_URL}",
        "LLM_API_KEY",
        advice="Set LLM_BASE_URL to the model's server, up to and including /v1, and LLM_API_KEY.",
    ),
}
_EXTRAS = {
    "openai-compatible": """
        top_p presence_penalty frequency_penalty seed stop reasoning_effort verbosity
        enable_thinking
    """,
    "openai": "top_p",
    "anthropic": "top_p top_k stop",
}
_REFUSES_MAX_TOKENS = re.compile(r"gpt-[5-9]|o\d")
_OWN_KEYS = ("temperature", "max_tokens")


def convert_model(draft: Draft, model: Fields) -> JsonObject:
    """A whole block. An export has no address and no key, since Dify keeps those apart."""
    conversion = draft.conversion
    provider = model.text("provider").rpartition("/")[2]
    name = draft.literal(model.text("name") or model.text("model"), model.path)
    if not name:
        conversion.note("todo", model.path, "The export names no model. Set LLM_MODEL.")
    service = _SERVICES.get(provider) or find_service(provider, name)
    if service.base_url.startswith("https://") and "${" not in service.base_url:
        address = conversion.variable(
            service.key.replace("_API_KEY", "_BASE_URL"), default=service.base_url
        )
        service = service._replace(base_url=address)
    block = service_block(conversion, service, name or conversion.variable("LLM_MODEL"), model.path)
    if service.key and service.key not in service.advice:
        conversion.note("todo", model.path, f"Set {service.key}. Dify exports no key of a model.")
    model.skip("mode", "model_type", "type")
    return block | _settings(draft, model.child("completion_params"), service.provider, name)


def share_model(draft: Draft) -> JsonObject | None:
    """The commonest block. Each model node keeps only what differs from it."""
    counts = Counter(json.dumps(entry["model"]) for entry in draft.model_nodes)
    if not counts:
        return None
    shared: JsonObject = json.loads(counts.most_common(1)[0][0])
    for entry in draft.model_nodes:
        own = entry["model"]
        differing = {key: value for key, value in own.items() if shared.get(key) != value}
        if own.keys() >= shared.keys() and differing.keys() <= {"name", "extra", *_OWN_KEYS}:
            entry["model"] = differing
        if not entry["model"]:
            del entry["model"]
    return shared


def share_history(draft: Draft) -> JsonObject | None:
    """The longest window of a model node, which those that have it need not repeat."""
    entries = [entry for entry in draft.model_nodes if "history" in entry]
    if not entries:
        return None
    longest: JsonObject = max((each["history"] for each in entries), key=lambda each: each["turns"])
    for entry in entries:
        entry["history"] = entry["history"] == longest or entry["history"]
    change = f"A model is shown at most {longest['turns']} earlier turns, however long they are."
    draft.conversion.note("changed", "memory", change)
    return longest


def _settings(draft: Draft, given: Fields, provider: str, name: str) -> JsonObject:
    limit = given.number("max_tokens", "max_output_tokens", "max_completion_tokens", "num_predict")
    limit = int(limit) if limit and limit > 0 else None
    extra = without_empty({key: given.raw(key) for key in _EXTRAS[provider].split()})
    if provider == "anthropic" and "stop" in extra:
        extra["stop_sequences"] = extra.pop("stop")
    if provider == "openai-compatible":
        extra |= _reply_format(given)
    if limit:
        change = "A reply that is cut off at its token limit fails its node. Dify went on with it."
        draft.conversion.note("changed", given.path, change)
        if provider == "openai-compatible" and _REFUSES_MAX_TOKENS.match(name):
            extra["max_completion_tokens"], limit = limit, None
    settings = {"temperature": given.number("temperature"), "max_tokens": limit}
    for key, value in given.members.items():
        if not given.was_read(key) and value not in (None, "", []):
            advice = (
                "Each server has its own form for this setting. Add it under the model's `extra`."
            )
            draft.conversion.note_each("dropped", key, advice)
    given.skip()
    return without_empty({**settings, "extra": draft.literal(extra, given.path)})


def _reply_format(given: Fields) -> JsonObject:
    kind, schema = (
        given.members.get("response_format"),
        typed(given.members.get("json_schema"), "object"),
    )
    if kind == "json_schema" and schema:
        given.skip("response_format", "json_schema")
        return {"response_format": {"type": kind, "json_schema": schema}}
    if kind in ("text", "json_object"):
        given.skip("response_format", "json_schema")
    return {"response_format": {"type": kind}} if kind == "json_object" else {}
