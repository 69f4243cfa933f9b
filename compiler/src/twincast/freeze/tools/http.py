"""A tool that is one HTTP request."""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated, Any, Literal, TypeAlias, get_args

from pydantic import BeforeValidator, Field

from twincast_runtime.spec import BodyTemplate, Delivery, HttpCall, RequestTemplate, Template

from ...source.auth import AuthSection
from ...source.document import KeyPath
from ...source.section import Headers, Query, Seconds, Section
from ...source.tools import DeclaredToolEntry
from ..base.context import Context
from ..base.files import freeze_file_value
from ..base.frozen_text import freeze_text
from ..base.scopes import RUN_SCHEMA, Scope, is_file_or_files, properties_of
from ..base.templates import (
    TemplateSite,
    constant,
    freeze_json,
    freeze_parts,
    object_of,
    parse,
    path,
    paths_in,
    text,
)
from ..base.toolbox import FrozenTool
from ..http.auth import freeze_auth
from ..http.hosts import freeze_chosen_url, freeze_hosts, refuse_secrets
from ..http.requests import (
    FORM_CONTENT_TYPE,
    JSON_CONTENT_TYPE,
    delivery,
    freeze_headers,
    freeze_query,
)
from ..http.urls import freeze_url
from .arguments import freeze_arguments
from .kind import ToolKind

READING_METHODS = ("GET", "HEAD")
_QUERY_METHODS = ("GET", "HEAD", "DELETE")
_BODY_KEYS = ("body", "form", "multipart", "raw", "text")
_CONTENT_TYPES = {"form": FORM_CONTENT_TYPE, "plain": constant("text/plain; charset=utf-8")}


Method: TypeAlias = Literal["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"]
METHODS: tuple[str, ...] = get_args(Method)


def _upper_case(method: Any) -> Any:
    return method.upper() if isinstance(method, str) else method


class HttpRequest(Section):
    """Without `query` or a body, unused arguments go where it suits the method."""

    method: Annotated[Method, BeforeValidator(_upper_case)] = "GET"
    url: str
    query: Query | None = None
    headers: Headers = Field(default={})
    body: Any = None
    """Sent as JSON."""
    form: Query | None = None
    """Sent as an HTML form is."""
    multipart: Query | None = None
    """Sent as `multipart/form-data`. A value may be a file."""
    raw: str | None = None
    """A file whose bytes are the body."""
    text: str | None = None
    """Sent as it is, as `text/plain` unless a header sets another type."""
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
    response: Literal["ok", "any"] | None = None
    """Makes the result `{status, body, files}`. With `any`, an error's status is a result too."""


def _freeze(context: Context, entry: HttpToolEntry, name: str, at: KeyPath) -> list[FrozenTool]:
    arguments = freeze_arguments(context, entry, at)
    read_only = entry.http.method in READING_METHODS if entry.read_only is None else entry.read_only
    call: HttpCall = {
        "request": freeze_request(context, entry.http, arguments, (*at, "http")),
        "delivery": freeze_delivery(context, entry.http, name, (*at, "http"), retried=read_only),
        "select": freeze_select(context, entry.select, (*at, "select")),
    }
    if entry.artifact and entry.select is not None:
        cause = "With `artifact`, the whole reply is a file, from which nothing can be selected."
        context.report((*at, "select"), "conflicting-keys", cause, "Remove one of the two.")
    elif entry.artifact:
        call["as_file"] = True
    if entry.response and entry.select is not None:
        cause = "With `response`, the body stays text, from which nothing can be selected."
        context.report((*at, "select"), "conflicting-keys", cause, "Remove one of the two.")
    elif entry.response:
        call["response"] = entry.response
    description = freeze_text(context, entry.description, (*at, "description"))
    return [FrozenTool(name, description, arguments, read_only, entry.ends_run, "http", call)]


def freeze_delivery(
    context: Context, http: HttpRequest, name: str, at: KeyPath, *, retried: bool
) -> Delivery:
    source = context.source(name)
    if http.hosts is None:
        auth = freeze_auth(context, http.auth, (*at, "auth"), http.headers)
        return delivery(source, http.timeout, retried=retried, reach="guarded", auth=auth)
    if http.auth is not None:
        cause = "With `hosts`, the run chooses who would receive these credentials."
        fix = "Remove `auth`, or fix the URL's origin and remove `hosts`."
        context.report((*at, "auth"), "secret-to-any-host", cause, fix)
    hosts = freeze_hosts(context, http.hosts, (*at, "hosts"))
    return delivery(source, http.timeout, retried=retried, reach="public", hosts=hosts)


def freeze_select(context: Context, select: Any, at: KeyPath) -> Template | None:
    if select is None:
        return None
    template = freeze_json(context, select, TemplateSite(at, Scope({"$": {}})))
    if not any(paths_in(template)) and not context.failed:
        cause = "`select` takes nothing from the reply, so the result is always the same."
        fix = 'Write a path in braces, as in "{{ status }}".'
        context.report(at, "constant-select", cause, fix, "warning")
    return template


def freeze_request(
    context: Context, http: HttpRequest, arguments: Any, at: KeyPath
) -> RequestTemplate:
    scope = Scope({"$": arguments, "run": RUN_SCHEMA})
    earlier_uses = len(context.variable_uses)
    if http.hosts is None:
        url, query = freeze_url(context, http.url, TemplateSite((*at, "url"), scope))
    else:
        url, query = (
            freeze_chosen_url(context, http.url, TemplateSite((*at, "url"), scope, "none")),
            [],
        )
    query += freeze_query(context, http.query or {}, TemplateSite((*at, "query"), scope))
    headers = freeze_headers(context, http.headers, TemplateSite((*at, "headers"), scope))
    body = _freeze_body(context, http, TemplateSite(at, scope, "json"))
    if http.hosts is not None:
        refuse_secrets(context, context.variable_uses[earlier_uses:])

    if http.query is None and body is None:
        unplaced = _unplaced(arguments, [url, query, list(headers.values())])
        _check_files_are_placed(context, arguments, unplaced, at)
        if http.method in _QUERY_METHODS:
            frozen_names = {name for name, _ in query}
            query += [(name, path("$", name)) for name in unplaced if name not in frozen_names]
        elif unplaced:
            body = object_of({name: path("$", name) for name in unplaced})
    if http.multipart is not None and "content-type" in headers:
        cause = "The content type of `multipart` names a boundary, which the engine chooses."
        context.report((*at, "headers"), "conflicting-keys", cause, "Remove Content-Type.")
    if body is not None and body["kind"] not in ("multipart", "raw"):
        headers.setdefault("content-type", _CONTENT_TYPES.get(body["kind"], JSON_CONTENT_TYPE))
    return {
        "method": http.method,
        "url": url,
        "query": query,
        "headers": list(headers.items()),
        "body": body,
    }


def _freeze_body(context: Context, http: HttpRequest, site: TemplateSite) -> BodyTemplate | None:
    keys = [key for key in _BODY_KEYS if getattr(http, key) is not None]
    if not keys:
        return None
    site = site.member(keys[-1])
    if http.method in READING_METHODS:
        cause = f"A {http.method} request has no body."
        context.report(site.at, "conflicting-keys", cause, "Set `method: POST`, or use `query`.")
    if len(keys) > 1:
        cause = f"A request has one body, and this has both `{keys[0]}` and `{keys[1]}`."
        context.report(site.at, "conflicting-keys", cause, "Remove one of the two.")
    if http.raw is not None:
        return {"kind": "raw", "file": freeze_file_value(context, http.raw, site)}
    if http.text is not None:
        site = replace(site, encoding="none")
        parts = freeze_parts(context, parse(context, http.text, site) or [], site)
        return {"kind": "plain", "text": text(parts)}
    if http.multipart is not None:
        return {"kind": "multipart", "fields": freeze_query(context, http.multipart, site, "none")}
    if http.form is not None:
        return {"kind": "form", "fields": freeze_query(context, http.form, site)}
    return freeze_json(context, http.body, site)


def _check_files_are_placed(
    context: Context, arguments: Any, names: list[str], at: KeyPath
) -> None:
    """In a query or in JSON, a file is only its name and id."""
    for name in names:
        if is_file_or_files(properties_of(arguments)[name]):
            cause = f"The request does not say how to send the file `{name}`."
            fix = f'Add `multipart: {{{name}: "{{{{ {name} }}}}"}}`, or `raw: "{{{{ {name} }}}}"`.'
            context.report(at, "missing-key", cause, fix)


def _unplaced(arguments: Any, templates: Any) -> list[str]:
    """The declared arguments that none of the templates mentions."""
    placed = {
        segments[1] for segments in paths_in(templates) if segments[0] == "$" and len(segments) > 1
    }
    return [name for name in properties_of(arguments) if name not in placed]


KIND = ToolKind(HttpToolEntry, _freeze)
