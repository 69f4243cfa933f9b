"""What an engine must know to read one model's replies, and to send them back."""

from __future__ import annotations

from twincast_runtime.spec import Fillers, Model, Tags

from ...source.providers.block import ModelBlock
from .dialects import Dialect

# A chat template may write this one's opening tag itself, so it comes first.
_THINK: Tags = ("<think>", "</think>")
_OTHER_TAGS: tuple[Tags, ...] = (
    ("<thought>", "</thought>"),  # Gemini and Gemma
    ("<thinking>", "</thinking>"),  # Nova, and earlier Claude models
    ("<reasoning>", "</reasoning>"),  # gpt-oss on Bedrock
    ("[THINK]", "[/THINK]"),  # Magistral
    ("<|channel>thought", "<channel|>"),  # Gemma 4
    ("<seed:think>", "</seed:think>"),
    ("◁think▷", "◁/think▷"),  # Kimi
)
_CONTINUATIONS = 10

_BLANK: Fillers = {"text": "(empty)", "reply": {}, "call": {}}
# By `Dialect.server`. Claude and Gemini refuse a blank message.
_FILLERS: dict[str, Fillers] = {
    "Anthropic": _BLANK,
    "Bedrock": _BLANK,
    # https://docs.cloud.google.com/vertex-ai/generative-ai/docs/thought-signatures
    "Gemini": {
        **_BLANK,
        "call": {
            "extra_content": {"google": {"thought_signature": "skip_thought_signature_validator"}}
        },
    },
    # https://github.com/mnfst/modelparams.dev/issues/29
    "DeepSeek": {"text": "", "reply": {"reasoning_content": ""}, "call": {}},
}


def reasoning_tags(authored: str) -> list[Tags]:
    """A tag that is in the `authored` text is one that the author wants to see in the answer."""
    return [_THINK, *(tags for tags in _OTHER_TAGS if tags[0] not in authored)]


def with_reply_rules(model: Model, block: ModelBlock, dialect: Dialect, authored: str) -> Model:
    model = {**model, "reasoning_tags": reasoning_tags(authored)}
    if block.dialect:
        model["dialect"] = block.dialect
    if block.provider == "anthropic":
        model["continuations"] = _CONTINUATIONS
        model["fillers"] = _BLANK
    elif block.provider == "openai-compatible" and dialect.server in _FILLERS:
        model["fillers"] = _FILLERS[dialect.server]
    # In the Responses API, llama.cpp and Ollama call a reply `completed` that they have cut off. In
    # chat completions, vLLM does so with calls: https://github.com/vllm-project/vllm/issues/58228
    extra = block.extra
    limit = block.max_tokens or extra.get("max_output_tokens") or extra.get("max_completion_tokens")
    if block.provider != "anthropic" and type(limit) is int and limit > 0:
        model["calls_cut_at"] = limit
        if block.provider == "openai":
            model["text_cut_at"] = limit
    return model
