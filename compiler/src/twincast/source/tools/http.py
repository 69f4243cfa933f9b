"""A tool that is one HTTP request."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from ..auth import AuthSection
from ..section import Headers, Query, Seconds, Section
from .entry import DeclaredToolEntry


def _upper_case(method: Any) -> Any:
    return method.upper() if isinstance(method, str) else method


class HttpRequest(Section):
    """Without `query`, `body` or `form`, unused arguments go where it suits the method."""

    method: Annotated[
        Literal["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"], BeforeValidator(_upper_case)
    ] = "GET"
    url: str
    query: Query | None = None
    headers: Headers = Field(default={})
    body: Any = None
    """Sent as JSON."""
    form: Query | None = None
    """Sent as an HTML form is."""
    auth: AuthSection | None = None
    hosts: str | list[str] | None = None
    """Where `url: "{{ url }}"` may lead: `public`, or a list of hosts."""
    timeout: Seconds = 30
    """Seconds for one attempt."""


class HttpToolEntry(DeclaredToolEntry):
    """A tool that is one HTTP request."""

    http: HttpRequest
    select: Any = None
    """Reshapes a successful reply."""
