"""Requests, to a model or to a service."""

from __future__ import annotations

from typing import Literal, TypedDict

from .templates import Template, TextTemplate


class RequestTemplate(TypedDict):
    """`url` has no query, and its literal parts are already percent-encoded.

    Header names are in lower case, and `content-type` is among them when there is a body.
    """

    method: str
    url: TextTemplate
    query: list[tuple[str, Template]]
    headers: list[tuple[str, Template]]
    body: Template | None


class Delivery(TypedDict):
    """How the World sends a request.

    `source` is the name that `TWINCAST_REROUTE` knows it by. `timeout` is the seconds allowed for
    one attempt, and `retry_waits` holds the seconds before each further attempt. `reach` is
    `operator` (anywhere) or `guarded` (the address rule applies).
    """

    source: str
    timeout: float
    retry_waits: list[float]
    reach: Literal["operator", "guarded"]


class Model(TypedDict):
    """One kind of model call. The provider builds the scope of `request`.

    That scope has `messages`; `tools`, the JSON text of the offered declarations, absent when
    there are none; and `system`, for providers that keep it apart from the messages.
    """

    provider: Literal["openai-compatible"]
    name: str
    request: RequestTemplate
    delivery: Delivery
