"""The `openapi` kind of entry: each operation of a document becomes a plain HTTP tool.

Templates are built here, never parsed, so no text of a document can become a placeholder.
"""

from __future__ import annotations

import os
from dataclasses import dataclass, replace

from twincast_runtime.spec import Auth, HttpCall, RequestTemplate, Template, TextTemplate

from ....diagnostics import Diagnostic, WorkflowError
from ....source.document import KeyPath
from ...base.context import Context
from ...base.frozen_text import freeze_text
from ...base.scopes import RUN_SCHEMA, Scope
from ...base.templates import TemplateSite, constant, text
from ...base.toolbox import FrozenTool
from ...http.auth import freeze_auth
from ...http.requests import delivery, freeze_headers, freeze_query
from ...http.urls import freeze_url
from ..http import METHODS, READING_METHODS
from ..kind import ToolKind
from .arguments import Arguments, Pairs
from .bodies import freeze_body
from .choice import find_operations, name_tools
from .discriminators import Families
from .elements import Files, RefusalError, unsupported
from .entry import OpenApiSection, OpenApiToolEntry
from .operations import Operation, list_operations
from .parameters import (
    freeze_cookies,
    freeze_header_parameters,
    freeze_path,
    freeze_query_parameters,
    literal_text,
    read_parameters,
)
from .schemas import SchemaCopier
from .servers import freeze_server

_SERVER_FAULTS = ("no-base-url", "literal-address")


@dataclass(frozen=True)
class _Service:
    """What the entry freezes for all of its operations."""

    base: TextTemplate | None
    query: Pairs
    headers: dict[str, Template]
    auth: Auth | None
    prefix: str


def _freeze(context: Context, entry: OpenApiToolEntry, name: str, at: KeyPath) -> list[FrozenTool]:
    at, section, files = (*at, "openapi"), entry.openapi, Files()
    service = _freeze_service(context, section, at)
    operations = _choose(context, section, files, at)
    if not operations:
        return []
    are_chosen = section.operations is not None
    named = name_tools(context, operations, service.prefix, are_chosen=are_chosen)
    families = Families(operations[0].root)
    tools, faults = [], []
    for tool_name, operation in named.items():
        arguments = Arguments(SchemaCopier(families))
        try:
            tools.append(
                _freeze_operation(context, entry, service, tool_name, operation, arguments)
            )
        except (RefusalError, WorkflowError) as error:
            faults += [_about(operation, each, are_chosen) for each in error.diagnostics]
        else:
            if not (service.auth or service.headers or service.query):
                _warn_of_security(context, operation, at)
    if tools and not are_chosen:
        faults = [each if each.code in _SERVER_FAULTS else _as_warning(each) for each in faults]
    context.diagnostics += dict.fromkeys([*files.warnings, *faults])
    return [] if any(each.severity == "error" for each in faults) else tools


def _freeze_service(context: Context, section: OpenApiSection, at: KeyPath) -> _Service:
    site = TemplateSite(at, Scope({"run": RUN_SCHEMA}))
    base: TextTemplate | None = None
    query: Pairs = []
    if section.base_url is not None:
        base, query = freeze_url(context, section.base_url, site.member("base_url"))
    query += freeze_query(context, section.query, site.member("query"))
    headers = freeze_headers(context, section.headers, site.member("headers"))
    auth = freeze_auth(context, section.auth, (*at, "auth"), section.headers)
    prefix = freeze_text(context, section.prefix, (*at, "prefix"))
    return _Service(base, query, headers, auth, prefix)


def _choose(
    context: Context, section: OpenApiSection, files: Files, at: KeyPath
) -> list[Operation]:
    listed, faults = _read_operations(context, section.file, files, (*at, "file"))
    if not listed:
        context.diagnostics += [*files.warnings, *faults]
        return []
    chosen: list[Operation] | None = listed
    if section.operations is not None:
        chosen = find_operations(context, listed, section.operations, (*at, "operations"))
    excluded = find_operations(context, listed, section.exclude, (*at, "exclude"))
    if chosen is None or excluded is None or section.operations is None:
        # The operation that is missing may be under a path that cannot be read.
        context.diagnostics += map(_as_warning, faults)
    if chosen is None or excluded is None:
        return []
    left = [each for each in chosen if each not in excluded]
    if not left:
        cause = "`exclude` leaves no operation."
        context.report(
            (*at, "exclude"), "invalid-value", cause, "Exclude fewer, or remove the entry."
        )
    return left


def _read_operations(
    context: Context, relative: str, files: Files, at: KeyPath
) -> tuple[list[Operation], list[Diagnostic]]:
    file = context.resolve(relative)
    if not os.path.isfile(file):
        fix = f"Check that {file} exists. Paths are relative to the workflow file."
        if "://" in relative:
            fix = "Nothing is fetched. Save the document beside the workflow, and name the copy."
        context.report(at, "unreadable-file", "There is no such OpenAPI file.", fix)
        return [], []
    try:
        return list_operations(files.root(file))
    except (RefusalError, WorkflowError) as error:
        return [], error.diagnostics


def _freeze_operation(
    context: Context,
    entry: OpenApiToolEntry,
    service: _Service,
    name: str,
    operation: Operation,
    arguments: Arguments,
) -> FrozenTool:
    if operation.method not in METHODS:
        raise unsupported(operation.element, f"A tool cannot use the method {operation.method}.")
    # Raises what was wrong with a reference that could not be followed for the list.
    operation.element.resolved()
    request = _freeze_request(context, service, operation, arguments)
    only_reads = operation.method in READING_METHODS
    read_only = only_reads if entry.read_only is None else entry.read_only
    source, timeout = context.source(name), entry.openapi.timeout
    call: HttpCall = {
        "request": request,
        "delivery": delivery(
            source, timeout, retried=read_only, reach="guarded", auth=service.auth
        ),
        "select": None,
    }
    schema = arguments.input_schema(operation.element)
    description = operation.description()
    return FrozenTool(name, description, schema, read_only, entry.ends_run, "http", call)


def _freeze_request(
    context: Context, service: _Service, operation: Operation, arguments: Arguments
) -> RequestTemplate:
    parameters, frozen = read_parameters(operation), dict(service.headers)
    path = freeze_path(operation, parameters, arguments)
    query = freeze_query_parameters(operation, parameters, dict(service.query), arguments)
    headers = freeze_header_parameters(parameters, service.headers, arguments)
    cookies = freeze_cookies(parameters, service.headers.get("cookie"), arguments)
    if cookies:
        headers["cookie"] = constant(None)
    wanted = literal_text(frozen.get("content-type"))
    media_type, body = freeze_body(operation, arguments, wanted) or (None, None)
    if media_type:
        headers["content-type"] = constant(media_type)
    elif body and body["kind"] == "multipart":
        # Its type names a boundary, which the engine chooses.
        frozen.pop("content-type", None)
    if reply_type := operation.preferred_reply_type():
        headers["accept"] = constant(reply_type)
    base = list((service.base or freeze_server(context, operation.server()))["parts"])
    if base and isinstance(base[-1], str):
        base[-1] = base[-1].rstrip("/")
    request: RequestTemplate = {
        "method": operation.method,
        "url": text([*base, *path]),
        "query": [*service.query, *query],
        "headers": list((headers | frozen).items()),
        "body": body,
    }
    if cookies:
        request["cookies"] = cookies
    return request


def _about(operation: Operation, fault: Diagnostic, is_chosen: bool) -> Diagnostic:
    """Names the refused operation, and suggests leaving it out.

    A mistake in the document's server is not reported that way, since all operations share it.
    """
    if fault.code in _SERVER_FAULTS:
        return fault
    advice = f"Add `{operation.label}` to the entry's `exclude`."
    if is_chosen:
        advice = f"Leave `{operation.label}` out of the entry's `operations`."
    fix = f"{fault.fix} Or {advice[0].lower()}{advice[1:]}" if fault.fix else advice
    return replace(fault, cause=f"In `{operation.label}`: {fault.cause}", fix=fix)


def _as_warning(fault: Diagnostic) -> Diagnostic:
    return replace(fault, cause=f"{fault.cause} No tool is made of it.", severity="warning")


def _warn_of_security(context: Context, operation: Operation, at: KeyPath) -> None:
    if operation.needs_credential():
        cause = "The document asks for a credential, and this entry sends none."
        fix = "Give the entry `auth`, or a variable under `headers` or `query`."
        context.report(at, "missing-credential", cause, fix, "warning")


KIND = ToolKind(OpenApiToolEntry, _freeze)
