"""What to start for a server's command, and with which variables. Nothing here starts it."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from ...protocol.wire import header_wire
from ...spec.mcp import ChildServer
from ..failure import Failure
from ..variables import fill, read_variable

_INHERITED = ("HOME", "LANG", "LC_ALL", "LOGNAME", "PATH", "SHELL", "TERM", "TMPDIR", "TZ", "USER")
_INHERITED_ON_WINDOWS = (
    *("APPDATA", "COMSPEC", "HOMEDRIVE", "HOMEPATH", "LOCALAPPDATA", "PATH", "PATHEXT"),
    *("PROCESSOR_ARCHITECTURE", "PROGRAMFILES", "SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "TMP"),
    *("USERNAME", "USERPROFILE"),
)
_PROXIES = ("http_proxy", "https_proxy", "no_proxy")
# OpenSSL and uv read the first. The others are those of Node, requests and curl.
_CERTIFICATES = ("SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
_USUAL_EXTENSIONS = ".COM;.EXE;.BAT;.CMD"


class Launch(NamedTuple):
    command: list[str]
    env: dict[str, str]


def plan_launch(
    server: ChildServer, values: Mapping[str, str], environ: Mapping[str, str], windows: bool
) -> Launch:
    """Fills in a child's command and environment.

    A variable of the child is left out when it holds an unset optional one.
    """
    command = []
    for template in server["command"]:
        word = fill(header_wire(template, {}) or [], values)
        if word is None:
            raise Failure("variable_unset")
        command.append(word)
    inherited = _INHERITED_ON_WINDOWS if windows else _INHERITED
    env = {name: environ[name] for name in inherited if name in environ}
    declared = {}
    for name, template in server["env"]:
        value = fill(header_wire(template, {}) or [], values)
        if value is not None:
            declared[name] = value
    for name, value in (_network_variables(environ, declared) | declared).items():
        env[name.upper() if windows else name] = value
    return Launch(command, env)


def _network_variables(environ: Mapping[str, str], declared: dict[str, str]) -> dict[str, str]:
    """The engine's proxies and CA, under each name that programs read.

    A variable that the workflow declares replaces the engine's under all of those names.
    """
    found: dict[str, str | None] = {}
    for name in _PROXIES:
        source = declared if name in declared or name.upper() in declared else environ
        value = read_variable(source, name) or read_variable(source, name.upper())
        found[name] = found[name.upper()] = value
    has_proxy = found["http_proxy"] or found["https_proxy"]
    found["NODE_USE_ENV_PROXY"] = "1" if has_proxy else None
    source = declared if _CERTIFICATES[0] in declared else environ
    for name in _CERTIFICATES:
        found[name] = read_variable(source, name) or read_variable(source, _CERTIFICATES[0])
    found["SSL_CERT_DIR"] = read_variable(source, "SSL_CERT_DIR")
    return {name: value for name, value in found.items() if value and name not in declared}


def find_program(
    name: str, env: Mapping[str, str], windows: bool, is_program: Callable[[str], bool]
) -> str | None:
    """Finds a program in PATH. The working folder counts only if PATH has it, even on Windows."""
    paths = [name]
    if not re.search(r"[\\/:]" if windows else "/", name):
        folders = env.get("PATH", "").split(";" if windows else ":")
        folders = [folder.replace('"', "") if windows else folder for folder in folders if folder]
        separator = "\\" if windows else "/"
        paths = [folder.removesuffix(separator) + separator + name for folder in folders]
    endings = _endings(name, env) if windows else [""]
    return next(filter(is_program, (path + ending for path in paths for ending in endings)), None)


def batch_line(command: list[str]) -> str | None:
    """The cmd.exe line for a batch file, such as npx on Windows. None for other programs."""
    if not command[0].lower().endswith((".bat", ".cmd")):
        return None
    return " ".join("^%".join(map(_quoted, word.split("%"))) for word in command)


def _endings(name: str, env: Mapping[str, str]) -> list[str]:
    """npm puts a shell script `npx` beside `npx.cmd`, so a bare name is never the program."""
    endings = [ending for ending in (env.get("PATHEXT") or _USUAL_EXTENSIONS).split(";") if ending]
    return [""] if any(name.lower().endswith(ending.lower()) for ending in endings) else endings


def _quoted(text: str) -> str:
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", text).replace('"', '""')
    return f'"{escaped}"'
