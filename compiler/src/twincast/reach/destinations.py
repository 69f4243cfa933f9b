"""Where a request or a child process goes, and which variables go with it."""

import re
import shlex
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

from twincast_runtime.spec import (
    ChildServer,
    Delivery,
    RequestTemplate,
    TextTemplate,
    VariableContract,
)

from .spelling import spelled, variables_in

ANY_HOST = "any public host"
ANY_PATH = "/*"

_PATH_START = re.compile(r"(?<![:/])/|(?<=:)/(?!/)")

Variables: TypeAlias = Mapping[str, VariableContract]


class Request(NamedTuple):
    """A request that may be sent. `host` has the scheme and the port, or is a variable."""

    host: str
    method: str
    path: str

    def __str__(self) -> str:
        return f"{self.method} {self.host}{self.path}"


class Disclosure(NamedTuple):
    """A variable's value, the host or the program that gets it, and the place that it is in.

    `scope` is `caller` where each caller has a value of their own.
    """

    variable: str
    secret: bool
    to: str
    place: str
    scope: str = "process"


def requests_of(
    request: RequestTemplate, delivery: Delivery, variables: Variables
) -> list[Request]:
    """One request, or one for each of the hosts among which a run chooses."""
    if delivery["reach"] == "public":
        hosts = delivery["hosts"] or [ANY_HOST]
        return [Request(host, request["method"], ANY_PATH) for host in hosts]
    host, path = _split(request["url"], variables)
    return [Request(host, request["method"], path)]


def token_request(delivery: Delivery, variables: Variables) -> Request | None:
    auth = delivery["auth"]
    if auth is None or auth["kind"] != "oauth2":
        return None
    host, path = _split(auth["request"]["url"], variables)
    return Request(host, auth["request"]["method"], path)


def disclosures_of(
    request: RequestTemplate, delivery: Delivery, variables: Variables
) -> Iterator[Disclosure]:
    places, auth = _places(request), delivery["auth"]
    issuer = token_request(delivery, variables)
    if auth and auth["kind"] == "basic":
        places.append(("basic authentication", auth))
    hosts = [each.host for each in requests_of(request, delivery, variables)]
    for host in hosts:
        yield from _disclosed(places, host, variables)
    if auth and auth["kind"] == "oauth2" and issuer:
        places = [*_places(auth["request"]), ("OAuth client credentials", auth["client"])]
        yield from _disclosed(places, issuer.host, variables)
        token = f"the token for {spelled(auth['client']['user'])} from {issuer.host}"
        if asked := _asked_for(auth["request"]):
            token += f", with {asked}"
        yield from (Disclosure(token, True, host, "header authorization") for host in hosts)


def command_of(server: ChildServer, variables: Variables) -> str:
    """The command as a shell would take it, after the variables that are set for it."""
    settings = [f"{name}={_word(value, variables)}" for name, value in server["env"]]
    return " ".join([*settings, *(_word(word, variables) for word in server["command"])])


def child_disclosures(server: ChildServer, variables: Variables) -> Iterator[Disclosure]:
    places: list[tuple[str, Any]] = [("command line", server["command"])]
    places += [(f"environment as {name}", value) for name, value in server["env"]]
    program = " ".join(_word(word, variables) for word in server["command"])
    return _disclosed(places, program, variables)


def content_of(request: RequestTemplate) -> str:
    """All of a request but its method and URL. It tells apart the calls of a GraphQL endpoint."""
    return spelled([list(each) for each in _places(request) if each[0] != "URL"])


def _asked_for(request: RequestTemplate) -> str:
    """The scope, audience and resource of a token."""
    body = request["body"]
    fields = body["fields"] if body and body["kind"] == "form" else []
    return ", ".join(f"{name} {spelled(value)}" for name, value in fields if name != "grant_type")


def _places(request: RequestTemplate) -> list[tuple[str, Any]]:
    fields = {
        "query": request["query"],
        "header": request["headers"],
        "cookie": request.get("cookies", []),
    }
    named = [(f"{place} {name}", value) for place in fields for name, value in fields[place]]
    return [("URL", request["url"]), *named, ("body", request["body"])]


def _disclosed(
    places: list[tuple[str, Any]], to: str, variables: Variables
) -> Iterator[Disclosure]:
    for place, template in places:
        for name in variables_in(template):
            is_secret = name not in variables or variables[name]["secret"]
            # An address that is no secret tells its own host nothing.
            if is_secret or place != "URL" or not variables[name]["base_url"]:
                scope = variables[name]["scope"] if name in variables else "process"
                yield Disclosure(name, is_secret, to, place, scope)


def _split(url: TextTemplate, variables: Variables) -> tuple[str, str]:
    """The origin and the path. A slash in a variable's default does not part them."""
    parts = url["parts"]
    texts = [_part(part, variables) for part in parts]
    for index, part in enumerate(parts):
        if isinstance(part, str) and (slash := _PATH_START.search(part)):
            host = "".join([*texts[:index], part[: slash.start()]])
            return host, "".join([part[slash.start() :], *texts[index + 1 :]])
    return "".join(texts), ""


def _word(word: TextTemplate, variables: Variables) -> str:
    parts = word["parts"] or [""]
    return "".join(
        shlex.quote(part) if isinstance(part, str) else _part(part, variables) for part in parts
    )


def _part(part: Any, variables: Variables) -> str:
    """A variable is shown with its default and its scope, since those decide where it leads."""
    variable = variables.get(part.get("name", "")) if isinstance(part, dict) else None
    if variable is None:
        return spelled(part)
    default = f":-{variable['default']}" if variable["default"] else ""
    scope = " of the caller" if variable["scope"] == "caller" else ""
    return f"${{{variable['name']}{scope}{default}}}"
