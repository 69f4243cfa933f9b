"""Freezes a call to a model. This is the part that is the same for every provider."""

from __future__ import annotations

from typing import Any

from twincast_runtime.spec import Auth, Model, Template

from ...source.document import KeyPath
from ...source.mistakes import missing_key, spell
from ...source.providers.block import ModelBlock
from ..base.context import Context
from ..base.templates import (
    TemplateSite,
    constant,
    freeze_field,
    freeze_members,
    object_of,
    path,
    text,
)
from ..http.auth import freeze_auth
from ..http.requests import JSON_CONTENT_TYPE, delivery, freeze_headers, freeze_query
from ..http.urls import freeze_url
from .provider import Envelope, Provider, Purpose

# Servers refuse these in a request that offers no tools.
_TOOL_SETTINGS = ("tool_choice", "parallel_tool_calls")


def check_destination(context: Context, block: ModelBlock, at: KeyPath) -> None:
    """Reports an empty `base_url`, or a missing key for the provider's own host.

    Only a block that does not mention `base_url` goes to the provider's own host.
    """
    if context.has((*at, "base_url")):
        return
    if "base_url" in context.keys(at):
        cause = f"{spell((*at, 'base_url'))} is empty."
        fix = f"Write the address, or remove the key to use {block.base_url}."
        context.report((*at, "base_url"), "invalid-url", cause, fix)
    elif not block.api_key and not block.auth and not block.headers:
        fix = f"{block.base_url} needs a key, so add `api_key: ${{LLM_KEY}}`."
        context.report(*missing_key((*at, "api_key"))._replace(fix=fix))


def freeze_model(
    context: Context, provider: Provider[Any], block: ModelBlock, at: KeyPath, purpose: Purpose
) -> Model:
    url_site = TemplateSite((*at, "base_url"))
    if block.base_url.rstrip("/").endswith(provider.endpoint):
        cause = f"`base_url` ends in {provider.endpoint}, which is added to it."
        context.report(url_site.at, "invalid-url", cause, f"Remove {provider.endpoint}.")
    url, query = freeze_url(context, block.base_url, url_site, endpoint=provider.endpoint)
    envelope = provider.envelope(block)
    members = _members(context, provider, envelope, block, at)
    auth = _auth(context, block, at)
    return {
        "provider": block.provider,
        "name": block.name,
        "request": {
            "method": "POST",
            "url": url,
            "query": query + freeze_query(context, block.query, TemplateSite((*at, "query"))),
            "headers": list(_headers(context, envelope, block, at).items()),
            "body": object_of(_for_purpose(members, provider, block, purpose)),
        },
        "delivery": delivery(
            purpose.source, block.timeout, retried=True, retries=block.retries, auth=auth
        ),
    }


def is_claude(provider: Provider[Any], block: ModelBlock) -> bool:
    """Claude's thinking is bound to the tools, so a repair must still declare them.

    https://platform.claude.com/docs/en/build-with-claude/preserved-thinking/prefix-checks
    """
    is_named = "claude" in block.name.lower() or provider.dialect.server == "Anthropic"
    return block.provider == "anthropic" or is_named


def _auth(context: Context, block: ModelBlock, at: KeyPath) -> Auth | None:
    if block.auth and block.api_key:
        cause = f"{spell(at)} has both `api_key` and `auth`."
        context.report((*at, "auth"), "conflicting-keys", cause, "Remove one of the two.")
    return freeze_auth(context, block.auth, (*at, "auth"), block.headers)


def _headers(
    context: Context, envelope: Envelope, block: ModelBlock, at: KeyPath
) -> dict[str, Template]:
    headers = freeze_headers(context, block.headers, TemplateSite((*at, "headers")))
    headers.setdefault("content-type", JSON_CONTENT_TYPE)
    for name, value in envelope.headers.items():
        headers.setdefault(name, constant(value))
    if not block.api_key:
        return headers
    site = TemplateSite((*at, "api_key"), encoding="none", credential=True)
    name, prefix = envelope.key_header
    if name in headers:
        cause = f"Both `api_key` and a header set {name.title()}."
        context.report(site.at, "conflicting-keys", cause, "Remove one of the two.")
    key = freeze_field(context, block.api_key.strip(), site)
    if key["kind"] == "text":
        headers[name] = text([prefix, *key["parts"]])
    return headers


def _members(
    context: Context, provider: Provider[Any], envelope: Envelope, block: ModelBlock, at: KeyPath
) -> dict[str, Template]:
    """The members of a request's body: defaults, then `extra`, then those that are fixed."""
    settings = {"temperature": block.temperature, provider.limit_member: block.max_tokens}
    fixed: dict[str, Template | None] = {
        "model": freeze_field(context, block.name, TemplateSite((*at, "name"), encoding="json")),
        "tools": {"kind": "verbatim", "json": path("tools")},
        "stream": constant(True) if block.stream else None,
        **{name: constant(value) for name, value in settings.items() if value is not None},
        **envelope.fixed,
    }
    site = TemplateSite((*at, "extra"), encoding="json")
    for key in block.extra:
        if key in fixed:
            key_at = (*site.at, key)
            cause = f"{spell(key_at)} would override what the engine or the block itself sends."
            context.report(key_at, "reserved-key", cause, "Remove it from `extra`.")
    return {
        **{name: constant(value) for name, value in envelope.defaults.items()},
        **freeze_members(context, block.extra, site),
        **{name: member for name, member in fixed.items() if member is not None},
    }


def _for_purpose(
    members: dict[str, Template], provider: Provider[Any], block: ModelBlock, purpose: Purpose
) -> dict[str, Template]:
    """Adapts a body to a call that wants a certain reply: no calls, and a reply format."""
    if purpose.reply_schema is None:
        return members
    adapted = asking_for_reply(members, provider, purpose)
    if purpose.tools and is_claude(provider, block):
        no_call = {"type": "none"} if block.provider == "anthropic" else "none"
        adapted |= {"tools": members["tools"], "tool_choice": constant(no_call)}
    return adapted


def asking_for_reply(
    members: dict[str, Template], provider: Provider[Any], purpose: Purpose
) -> dict[str, Template]:
    """A body's members without the tools, and with the format of the purpose's reply."""
    schema = purpose.reply_schema
    members = {name: members[name] for name in members if name not in ("tools", *_TOOL_SETTINGS)}
    # Asked for as JSON, an answer that is text would come in quotation marks.
    if not isinstance(schema, dict) or schema.get("type") == "string":
        return members
    if reply_format := provider.reply_format(purpose.reply_name, schema):
        given = members.get(reply_format.within)
        neighbours = dict(given["members"]) if given and given["kind"] == "object" else {}
        members[reply_format.within] = object_of(neighbours | reply_format.members)
    return members
