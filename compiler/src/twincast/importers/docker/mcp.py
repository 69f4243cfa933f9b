"""An MCP toolset: a command, a remote server, or a server of Docker's catalog."""

from __future__ import annotations

import re
from itertools import pairwise
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from ...freeze.tools.mcp.command import ABSOLUTE_PATH
from ...freeze.tools.names import portable_name
from ...source.templates import VARIABLE_NAME, VARIABLE_USE
from ..base.conversion import Conversion, JsonObject, without_empty
from ..base.texts import split_origin
from .catalog import HOSTED, SERVERS, Server
from .secrets import is_secret_name
from .settings import Settings, mistake
from .team import Team, Tools
from .texts import ENV_PLACEHOLDER, PLACEHOLDER, SHELL_PLACEHOLDER, request_text, request_url

_OPTION_AND_VALUE = re.compile(
    r"(-{0,2}[\w.-]+(?:=(?:[\w-]+: ?(?!//)|\w+=)?|: ?(?!//)))?(.*)", re.DOTALL
)
_GATEWAY = re.compile(r"docker mcp gateway run --servers[= ](\S+)")
_SHELL_OPTION = re.compile(r"-[el]?c")
_INSTALLERS = {"npm": "npm install --global", "pypi": "uv tool install"}
_RUNNERS = ("npx", "uvx", "bunx", "pipx")


def add_mcp(team: Team, tools: Tools, toolset: Settings, read_only: bool) -> None:
    conversion = team.conversion
    toolset.skip("ref")
    if label := _catalog_name(toolset):
        server = _from_catalog(conversion, toolset, label)
    elif toolset.text("command"):
        label, server = _command(conversion, toolset)
    elif toolset.child("remote").text("url"):
        label, server = _remote(conversion, toolset)
    else:
        raise mistake(toolset.path, "needs a `command`, a `remote` or a `ref`")
    prefix = f"{toolset.text('name')}_" if toolset.text("name") else ""
    # The filter has the names that the model saw, which begin with the prefix.
    listed = [name.removeprefix(prefix) for name in dict.fromkeys(toolset.texts("tools"))]
    server |= without_empty({"tools": listed, "prefix": prefix and portable_name(prefix)})
    if {"mcp": server} in tools.entries.values():
        return
    defined = toolset.blocks[-1].path.removeprefix("mcps.") if len(toolset.blocks) > 1 else ""
    name = tools.free_name(f"{toolset.text('name') or defined or label}_server")
    tools.entries[name] = {"mcp": server}
    tools.servers[name] = read_only
    conversion.note(
        "todo", toolset.path, "Run `twincast lock`, which asks each MCP server for its tools."
    )


def _catalog_name(toolset: Settings) -> str:
    """The server of Docker's catalog that is meant. Older files spell out its command."""
    if command := toolset.text("command"):
        gateway = _GATEWAY.fullmatch(" ".join([command, *toolset.texts("args")]))
        return gateway[1] if gateway and gateway[1] in SERVERS else ""
    reference = toolset.blocks[-1].text("ref")
    is_meant = reference.startswith("docker:") and not toolset.child("remote").text("url")
    return reference.removeprefix("docker:") if is_meant else ""


def _command(conversion: Conversion, toolset: Settings) -> tuple[str, JsonObject]:
    words, at = [toolset.text("command"), *toolset.texts("args")], toolset.at("command")
    label = _label(words)
    env = _environment(conversion, toolset, label)
    command = []
    for before, word in pairwise(["", *words]):
        # A shell, or a server such as mcp-remote, fills in its own variables.
        own = [name for name in env if f"${{{name}}}" in word]
        syntax = ENV_PLACEHOLDER if own or _SHELL_OPTION.fullmatch(before) else PLACEHOLDER
        converted = _word(conversion, label, before, word, at, syntax)
        if own and (filled := _filled(converted, {name: env[name] for name in own})) != converted:
            change = f"The command now has the value of {', '.join(own)} among its arguments."
            conversion.note("changed", at, change)
            converted = filled
        command.append(converted)
        # `docker run -e NAME` passes on a variable that the child used to inherit.
        if before in ("-e", "--env") and re.fullmatch(VARIABLE_NAME, word) and words[0] == "docker":
            env.setdefault(word, conversion.variable(word))
    version = toolset.text("version")
    source = f" docker-agent installed it from {version}." if "/" in version else ""
    advice = (
        f"Provide `{command[0]}`, and any file that its arguments name. The packages start it but "
        f"do not contain it.{source}"
    )
    conversion.note("todo", at, advice)
    change = "An MCP server no longer inherits all variables. Add those that it needs to its `env`."
    conversion.note("changed", at, change)
    return label, without_empty({"command": command, "env": env})


def _filled(word: str, values: dict[str, str]) -> str:
    return VARIABLE_USE.sub(lambda found: values.get(found[1], found[0]), word)


def _label(words: list[str]) -> str:
    """What to call a server: its program, or the package that a runner starts."""
    packages = [word for word in words[1:] if not word.startswith("-")]
    named = packages[0] if words[0] in _RUNNERS and packages else words[0]
    stem = re.match(r"[\w-]*", PurePosixPath(named.replace("\\", "/")).name)
    return re.sub(r"[-_]?(mcp|server)\b[-_]?", "", stem[0] if stem else "") or "mcp"


def _word(
    conversion: Conversion, label: str, before: str, word: str, at: str, syntax: re.Pattern[str]
) -> str:
    """Converts a word of a command. It may be `OPTION=VALUE`, or the value of the option before."""
    parts: tuple[str, str] = _OPTION_AND_VALUE.findall(word)[0]
    is_path = ABSOLUTE_PATH.match(word) and "=" not in word
    option, value = ("", word) if is_path else parts
    is_value = before.startswith("-") and "=" not in before and not word.startswith("-")
    names = re.findall(r"\w[\w.-]*", option or (before if is_value else ""))
    name = names[-1] if names and not names[-1].startswith("no-") else ""
    # The compiler takes any plain text under such a name for a literal key.
    syntax = PLACEHOLDER if is_secret_name(name) else syntax
    return option + _value(conversion, label, name, value, at, syntax)


def _value(
    conversion: Conversion, label: str, name: str, value: str, at: str, syntax: re.Pattern[str]
) -> str:
    is_variable = syntax is SHELL_PLACEHOLDER
    if ABSOLUTE_PATH.match(value) and "$" not in value:
        variable = conversion.origins.get(value)
        if variable is None:
            named = conversion.unused_name(name if is_variable else f"{label}_path")
            conversion.note("todo", at, f"Set {named}. In the file it was {value}.")
            variable = conversion.origins[value] = conversion.variable(named)
        return variable
    if re.match(r"https?://[^/@]*(/|$)", value) and syntax is PLACEHOLDER:
        return request_url(conversion, value, at)[0]
    origin, rest = split_origin(conversion, value, at)
    return origin + request_text(conversion, rest, at, name, syntax=syntax)


def _environment(conversion: Conversion, toolset: Settings, label: str) -> JsonObject:
    env: JsonObject = {}
    for block in toolset.blocks:
        written = block.child("env")
        for name in written.members:
            value = written.text(name)
            # `brave.api_key` is how Docker's catalog names the secret BRAVE_API_KEY.
            variable = (
                name
                if re.fullmatch(VARIABLE_NAME, name)
                else portable_name(name).replace("-", "_").upper()
            )
            if variable not in env:
                env[variable] = _value(
                    conversion, label, variable, value, written.at(name), SHELL_PLACEHOLDER
                )
    return env


def _remote(conversion: Conversion, toolset: Settings) -> tuple[str, JsonObject]:
    remote = toolset.child("remote")
    address = remote.text("url")
    url, auth = request_url(conversion, address, remote.at("url"))
    headers = convert_headers(conversion, Settings(remote))
    if remote.text("transport_type").lower() == "sse":
        advice = (
            f"The HTTP+SSE transport is not spoken here. Point {url} at the server's Streamable "
            "HTTP endpoint, which often ends in /mcp."
        )
        conversion.note("todo", remote.at("transport_type"), advice)
    if not headers and not auth:
        change = (
            "Nobody signs in to a remote MCP server through a browser. If it needs that, put a "
            "token in its `headers`."
        )
        conversion.note("changed", remote.path, change)
    return host_label(address), without_empty({"url": url, "headers": headers, "auth": auth})


def host_label(url: str) -> str:
    """The word of a URL's host that says most about the service."""
    try:
        labels = (urlsplit(url).hostname or "").split(".")
    except ValueError:
        labels = []
    telling = [
        each for each in labels if re.fullmatch(r"(?!(api|mcp|www|localhost)$)[a-z][\w-]*", each)
    ]
    return telling[0] if telling else "remote"


def convert_headers(conversion: Conversion, holder: Settings) -> JsonObject:
    headers = holder.child("headers")
    return {
        name: request_text(conversion, headers.text(name), headers.at(name), name)
        for name in headers.members
    }


def _from_catalog(conversion: Conversion, toolset: Settings, name: str) -> JsonObject:
    at = toolset.blocks[-1].path
    if toolset.raw("config"):
        advice = (
            f"Give `{name}` the settings of its `config` again, in its `env` or, behind Docker's "
            "gateway, in the MCP Toolkit. They were not copied, and any limit that they set is "
            "gone."
        )
        conversion.note("todo", toolset.at("config"), advice)
    if name in HOSTED:
        url, token = HOSTED[name]
        return {"url": url, "headers": {"Authorization": f"Bearer {conversion.variable(token)}"}}
    gateway = ["docker", "mcp", "gateway", "run", "--servers", request_text(conversion, name, at)]
    if name not in SERVERS:
        advice = (
            f"`{name}` runs behind Docker's MCP gateway. Provide Docker, and set the server's "
            "secrets in its MCP Toolkit."
        )
        conversion.note("todo", at, advice)
        return {"command": gateway}
    server = SERVERS[name]
    conversion.note("todo", at, _installation(name, server))
    if server.advice:
        conversion.note("todo", at, server.advice)
    change = (
        "A server of Docker's catalog that has a program of its own now runs with no container, "
        "so it can reach this machine's files and network, and has none of its settings in the "
        "MCP Toolkit. To keep the container, make its command "
        "`[docker, mcp, gateway, run, --servers, NAME]`."
    )
    conversion.note("changed", at, change)
    env = {each: f"${{{each}}}" for each in server.variables.split()} | _environment(
        conversion, toolset, name
    )
    package = {server.registry: server.package} if server.registry else None
    return without_empty({"command": server.command.split(), "package": package, "env": env})


def _installation(name: str, server: Server) -> str:
    if server.registry:
        return f"Install `{name}`: {_INSTALLERS[server.registry]} {server.package}"
    return f"Install `{server.command.split()[0]}` from {server.package}"
