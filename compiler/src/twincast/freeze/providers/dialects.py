"""What each kind of server refuses in a schema, and which kind a model block leads to."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from ...source.providers.block import ModelBlock
from ..base.context import Context

# https://github.com/beautyfree/appstore-connect-mcp/issues/2
_CLAUDE_KEY = r"[A-Za-z0-9_.-]{1,64}"
# https://cloud.google.com/php/docs/reference/cloud-ai-platform/1.5.0/V1.FunctionDeclaration
_GEMINI_KEY = r"[A-Za-z_][A-Za-z0-9_]{0,63}"


@dataclass(frozen=True)
class Dialect:
    """The rules of one kind of server. The defaults suit a server that may be any but Gemini.

    `key` is the pattern of a property's key. `spelled_out` asks for `items` in every array, for
    `properties` at the root, and for no `true` or `false` as a schema. With `grammar`, the server
    may turn a schema into a grammar. `reply` says which reply formats it takes: that of any schema,
    of an object's, of a closed one, or only a plain request for JSON.
    """

    server: str
    key: str | None = _CLAUDE_KEY
    spelled_out: bool = True
    grammar: bool = False
    lookaround: bool = True
    openapi_subset: bool = False
    # https://github.com/vishalmysore/Tools4AI/issues/16
    most_tools: int | None = 128
    longest_description: int | None = None
    needs_description: bool = False
    reply: Literal["any", "object", "closed", "json"] = "object"


UNKNOWN = Dialect("OpenAI", grammar=True)
_OPENAI = Dialect("OpenAI", key=None)
_ANTHROPIC = Dialect("Anthropic", spelled_out=False, most_tools=None, reply="closed")

DIALECTS = {
    "openai": _OPENAI,
    # https://github.com/OpenHands/OpenHands/issues/4838
    "azure": replace(_OPENAI, server="Azure", longest_description=1024),
    "anthropic": _ANTHROPIC,
    # https://github.com/aws-samples/bedrock-access-gateway/issues/213
    "bedrock": replace(_ANTHROPIC, server="Bedrock", spelled_out=True, needs_description=True),
    # https://github.com/google-gemini/gemini-cli/issues/19083
    "gemini": Dialect("Gemini", key=_GEMINI_KEY, openapi_subset=True, most_tools=512, reply="any"),
    # https://github.com/llm-exe/llm-exe/issues/662
    "deepseek": Dialect("DeepSeek", reply="json"),
    "local": Dialect("A local server", key=None, grammar=True, most_tools=None, reply="any"),
}

# Each is a pattern for the address, a space and the model's name. The first that matches decides.
_SIGNS = {
    "bedrock": r"bedrock\S*\.(amazonaws\.com|api\.aws)| (\S+\.)?anthropic\.claude",
    "anthropic": r"//api\.anthropic\.com| .*claude",
    "gemini": r"//generativelanguage\.googleapis\.com| .*gemini",
    "azure": r"\.azure\.(com|us|cn)\b|\.azure-api\.net\b",
    "deepseek": r"//api\.deepseek\.com| deepseek-(chat|reasoner|(v\d+-)?(flash|pro))$",
    "openai": r"//api\.openai\.com| (openai/)?(gpt-\d|o\d)",
    "local": r" .*\.gguf$",
}
# These leave out changes that other servers need, so a default that may be overridden is no sign.
_LENIENT = ("openai", "anthropic", "local")
_VARIABLE = re.compile(r"\$\{(\w+)\}")


def dialect_of(context: Context, block: ModelBlock) -> Dialect:
    written = f"{block.base_url} {block.name}"
    return find_dialect(block.provider, block.dialect, written, partial(_default, context))


def find_dialect(
    provider: str, stated: str | None, written: str, default_of: Callable[[str], str]
) -> Dialect:
    """The dialect that is `stated`, or else shown by the address and the name in `written`.

    A gateway may hold a request to the rules of the API that it speaks, whatever lies behind.
    """
    shown = DIALECTS.get(stated or "") or _shown(written, default_of)
    dialect = shown or DIALECTS.get(provider, UNKNOWN)
    if provider == "anthropic":
        return replace(dialect, key=dialect.key or _CLAUDE_KEY)
    # https://github.com/vercel/ai/pull/21037
    return replace(dialect, spelled_out=True, lookaround=provider != "openai")


def _shown(written: str, default_of: Callable[[str], str]) -> Dialect | None:
    literal = _VARIABLE.sub("", written)
    usual = _VARIABLE.sub(lambda variable: default_of(variable[1]), written)
    for name, sign in _SIGNS.items():
        if re.search(sign, literal if name in _LENIENT else usual, re.IGNORECASE):
            return DIALECTS[name]
    return None


def _default(context: Context, variable: str) -> str:
    node = context.document.node(("env", variable, "default"))
    return node.value if node and isinstance(node.value, str) else ""
