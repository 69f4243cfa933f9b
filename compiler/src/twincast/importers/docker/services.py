"""The toolsets that call a service over HTTP: `api`, `openapi` and `fetch`."""

from __future__ import annotations

import re
from pathlib import PurePosixPath
from urllib.parse import urljoin

from ...diagnostics import WorkflowError
from ...freeze.tools.http import METHODS
from ...freeze.tools.names import portable_name
from ...source.document import read_document
from ..base.conversion import JsonObject, without_empty
from .arguments import convert_arguments
from .files import find_files
from .host import add_function
from .mcp import convert_headers, host_label
from .settings import Settings, mistake
from .team import NOT_OFFERED, Team, Tools
from .texts import arguments_in, computes_with, frozen_text, request_url

_METHODS = [method.lower() for method in METHODS]


def add_api(team: Team, tools: Tools, toolset: Settings, read_only: bool) -> None:
    conversion, api = team.conversion, toolset.child("api_config")
    endpoint, at = api.text("endpoint"), api.at("endpoint")
    if not endpoint:
        raise mistake(api.path, "needs an `endpoint`")
    name = api.text("name") or host_label(endpoint)
    if not toolset.offers(name):
        conversion.note("dropped", toolset.path, NOT_OFFERED)
        toolset.skip()
        return
    description = frozen_text(conversion, api.text("instruction").strip(), api.path)
    declared = api.child("args").members
    origin, path = re.findall(r"((?:\w+://)?[^/]*)([^?]*)", endpoint)[0]
    arguments = convert_arguments(conversion, api, also_required=arguments_in(path, declared))
    entry = without_empty({"description": description, "args": arguments})
    if computes_with(endpoint, declared) or arguments_in(origin, declared):
        api.skip()
        task = f"makes the request of {api.path}, whose address is computed from the arguments"
        add_function(team, tools, name, entry, api.path, task, asked=False)
        return
    url, auth = request_url(conversion, endpoint, at, declared)
    method = api.text("method").upper() or "GET"
    if method != "POST" and set(declared) - set(arguments_in(endpoint, declared)):
        change = f"`{name}` now also sends the arguments that its URL does not name."
        conversion.note("changed", at, change)
    request = {
        "method": method if method != "GET" else None,
        "url": url,
        "headers": convert_headers(conversion, Settings(api)),
        "auth": auth,
        "timeout": toolset.number("timeout") or None,
    }
    # docker-agent takes every such tool for read-only, and so asks nobody.
    tools.add(name, entry | {"http": without_empty(request)}, asked=False)


def add_fetch(team: Team, tools: Tools, toolset: Settings, read_only: bool) -> None:
    if not toolset.offers("fetch"):
        team.conversion.note("dropped", toolset.path, NOT_OFFERED)
        return
    hosts = [host for domain in toolset.texts("allowed_domains") for host in _hosts(domain)]
    request = {
        "url": "{{ url }}",
        "hosts": hosts or "public",
        "timeout": toolset.number("timeout") or None,
    }
    entry = {
        "description": "Fetch a web page.",
        "args": {"url": "string"},
        "http": without_empty(request),
    }
    tools.add("fetch", entry, asked=True)
    tools.known[-1].arguments = {"urls": "array"}
    change = (
        "`fetch` takes one `url`, reaches only public addresses, does not read robots.txt, and "
        "gives the page as it is, not as Markdown."
    )
    team.conversion.note("changed", toolset.path, change)
    if toolset.raw("blocked_domains"):
        advice = (
            "`fetch` can now reach the blocked domains. List the allowed ones under its `hosts`."
        )
        team.conversion.note("todo", toolset.at("blocked_domains"), advice)


def _hosts(domain: str) -> list[str]:
    """A bare domain stands for itself and for all names under it."""
    bare = domain.strip().lower().lstrip("*.")
    if "/" in bare or ":" in bare or bare.replace(".", "").isdecimal():
        return [bare]
    return [f"*.{bare}"] if domain.startswith(("*", ".")) else [bare, f"*.{bare}"]


def add_openapi(team: Team, tools: Tools, toolset: Settings, read_only: bool) -> None:
    conversion = team.conversion
    address, at = toolset.text("url"), toolset.at("url")
    if not address:
        raise mistake(toolset.path, "needs a `url`")
    name = tools.free_name(f"{host_label(address)}_api")
    written = PurePosixPath(address.partition("?")[0])
    file = f"openapi/{name}{written.suffix if written.suffix in ('.yaml', '.yml') else '.json'}"
    document = _carry_document(team, written.name if "://" in address else address, file)
    if document is None:
        advice = (
            f"Save the document at {request_url(conversion, address, at)[0]} as {file}, or beside "
            "the agent's file before you import. An import uses no network."
        )
        conversion.note("todo", at, advice)
    listed = toolset.texts("tools")
    if document and listed:
        listed = [key for key, tool in _operations(document).items() if tool in listed]
        if not listed:
            conversion.note("dropped", toolset.path, NOT_OFFERED)
            return
    tools.servers[name] = read_only
    server = _server(document or {}, address)
    base_url, auth = request_url(conversion, server, at) if server else ("", {})
    keys = {
        "file": file,
        "base_url": base_url,
        "operations": listed,
        "headers": convert_headers(conversion, toolset),
        "auth": auth,
        "timeout": toolset.number("timeout") or None,
    }
    tools.entries[name] = {"openapi": without_empty(keys)}


def _carry_document(team: Team, written: str, name: str) -> JsonObject | None:
    """Copies the document if it lies beside the agent's file, and returns its content."""
    found = find_files(team, written) if written else []
    if len(found) != 1:
        return None
    try:
        document = read_document(team.file.parent / found[0]).data
    except WorkflowError:
        return None
    team.conversion.texts[name] = (team.file.parent / found[0]).read_text("utf-8-sig")
    return document if isinstance(document, dict) else None


def _operations(document: JsonObject) -> dict[str, str]:
    """The name of each operation's tool, by what `operations` calls it."""
    found = {}
    paths = document.get("paths")
    for path, item in paths.items() if isinstance(paths, dict) else ():
        for method, operation in item.items() if isinstance(item, dict) else ():
            if method in _METHODS and isinstance(operation, dict):
                key = str(operation.get("operationId") or f"{method.upper()} {path}")
                has_id = bool(operation.get("operationId"))
                found[key] = portable_name(key if has_id else f"{method} {path}")
    return found


def _server(document: JsonObject, address: str) -> str:
    """docker-agent reads a server that is relative, or absent, against the document's address."""
    match document:
        case {"servers": [{"url": str(url)}, *_]}:
            return "" if "{" in url else urljoin(address, url).rstrip("/")
    return urljoin(address, "/").rstrip("/") if document else ""
