"""Converts the `rag` and `mcp_session` kinds of call."""

from __future__ import annotations

import re

from ...freeze.tools.mcp.command import ABSOLUTE_PATH
from ..base.conversion import Conversion, JsonObject, without_empty
from ..base.fields import Fields
from ..base.models import OPENAI_URL
from ..base.texts import escaped, split_origin
from .texts import named_value, request_text

_EMBEDDERS = {"openai": OPENAI_URL, "voyage": "https://api.voyageai.com/v1"}
_ASSIGNMENT = re.compile(r"(-{0,2}[\w.-]+=)?(.*)", re.DOTALL)


def convert_rag(conversion: Conversion, call: Fields, config: Fields) -> JsonObject:
    collection = escaped(call.get("collection_name", ""))
    top_k, threshold = call.number("top_k") or 4, call.number("score_threshold")
    embedder = call.child("embedder") if call.raw("embedder") else config.child("_rag_embedder")
    if not embedder.members:
        call.skip("qdrant_url_env", "qdrant_api_key_env")
        search = {"collection_name": collection, "top_k": top_k, "score_threshold": threshold or 0}
        return _search_endpoint(conversion, call, search)
    qdrant = {
        "url": conversion.variable(call.get("qdrant_url_env", "QDRANT_URL")),
        "api_key": conversion.variable(
            call.get("qdrant_api_key_env", "QDRANT_API_KEY"), optional=True
        ),
        "collection": collection,
        "score_threshold": threshold or None,
        "embedder": _embedder(conversion, embedder),
    }
    advice = (
        "A hit is now {text, source, score}, and not the whole payload. "
        "Set `text_field` and `source_field` if your payloads name them otherwise."
    )
    conversion.note("todo", call.path, advice)
    return {"rag": {"qdrant": without_empty(qdrant), "top_k": top_k}}


def convert_mcp(conversion: Conversion, call: Fields) -> JsonObject:
    """The `mcp` block of a session's server. The caller adds the names of its tools."""
    spawn = call.child("spawn")
    session = call.get("session_id", "") or "server"
    if not spawn.members:
        name = f"{conversion.unused_name(session)}_MCP_URL"
        advice = f"Set {name} to the Streamable HTTP endpoint of `{session}`. No station is used."
        conversion.note("todo", call.path, advice)
        return {"url": conversion.variable(name)}
    words = [spawn.get("server_command", ""), *spawn.names("server_args")]
    command = [
        _word(conversion, session, before, word, spawn.path)
        for before, word in zip(["", *words], words, strict=False)
    ]
    spawn.skip("server_type")
    advice = f"The packages start `{' '.join(command)}`, but do not contain it. Provide it."
    conversion.note("todo", spawn.path, advice)
    env = {name: conversion.variable(name, secret=True) for name in spawn.names("env_keys")}
    return without_empty({"command": command, "env": env})


def _search_endpoint(conversion: Conversion, call: Fields, search: JsonObject) -> JsonObject:
    advice = "With no embedder, this is an HTTP tool. Set HARNESS_RAG_ENDPOINT to the search URL."
    conversion.note("todo", call.path, advice)
    url, body = conversion.variable("HARNESS_RAG_ENDPOINT"), {**search, "query": "{{ query }}"}
    request = {"method": "POST", "url": url, "body": body}
    return {"args": {"query": "string"}, "read_only": True, "http": request}


def _embedder(conversion: Conversion, embedder: Fields) -> JsonObject:
    provider, endpoint = embedder.get("provider", "openai"), embedder.get("endpoint", "")
    at = embedder.at("endpoint")
    if endpoint.endswith("/embeddings"):
        origin, rest = split_origin(conversion, endpoint.removesuffix("/embeddings"), at)
        base_url = origin + request_text(conversion, rest, at)
    elif endpoint or provider not in _EMBEDDERS:
        base_url = conversion.variable("EMBEDDER_URL")
        advice = "Set EMBEDDER_URL. The embedder must answer at EMBEDDER_URL/embeddings."
        conversion.note("todo", at, advice)
    else:
        base_url = _EMBEDDERS[provider]
    key = embedder.get("api_key_env", "")
    embedder.skip("dimension")
    api_key = key and conversion.variable(key)
    name = escaped(embedder.get("model", ""))
    return without_empty({"name": name, "base_url": base_url, "api_key": api_key})


def _word(conversion: Conversion, session: str, before: str, word: str, at: str) -> str:
    """Converts one word of a command, with variables in place of its paths and secrets.

    A word of a command may be the value of the option before it, or `OPTION=VALUE`.
    """
    parts: tuple[str, str] = _ASSIGNMENT.findall(word)[0]
    option, value = parts
    if ABSOLUTE_PATH.match(value):
        name = conversion.unused_name(f"{session}_path")
        conversion.note("todo", at, f"Set {name}. In the export it was {value}.")
        return option + conversion.variable(name)
    is_value = before.startswith("-") and not word.startswith("-")
    name = (option or (before if is_value else "")).strip("-=") or "argument"
    origin, rest = split_origin(conversion, value, at)
    return option + origin + named_value(conversion, name, rest, at)
