"""What a deployed workflow may see and start: only what the operator has named for it."""

import os

from twincast_runtime.host import UsageError
from twincast_runtime.host.code import cache_folder
from twincast_runtime.host.world import (
    WINDOWS,
    Connections,
    Failure,
    plan_launch,
    resolve_variables,
)
from twincast_runtime.spec import Spec, tool_traits
from twincast_runtime.spec.mcp import ChildServer
from twincast_runtime.values.json import canonical

from ..settings import WorkflowSettings

_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")
_ENGINE_SETTINGS = (
    *_PROXIES,
    *map(str.lower, _PROXIES),
    "SSL_CERT_FILE",
    "TWINCAST_ALLOW_LOCAL",
    "TWINCAST_DEBUG",
)
_SETTINGS_OF_A_RUN = ("TWINCAST_DEBUG", "TWINCAST_NOW", "TWINCAST_SEED")


def environment(spec: Spec, settings: WorkflowSettings) -> dict[str, str]:
    """The engine's whole environment. Raises `UsageError` if the workflow may not run in it."""
    machine = _machine_settings()
    shared = [variable for variable in spec["variables"] if variable["scope"] == "process"]
    for name in (variable["name"] for variable in shared):
        if name in machine and name not in settings.env:
            raise UsageError(f"It reads {name}, which is the gateway's own. Give it one in `env`.")
    values = resolve_variables(shared, settings.env, {})
    for server in child_servers(spec):
        _check_command(server, values, settings)
    # Of a proxy's two spellings the lower-case one wins, even if it is the machine's.
    replaced = {name.lower() for name in _PROXIES if name in settings.env}
    environ = {name: machine[name] for name in machine if name not in replaced} | settings.env
    # It opens nothing yet, and refuses a bad proxy or certificate before a run is accepted.
    Connections(environ)
    return environ


def check_caller_env(spec: Spec, env: dict[str, str], environ: dict[str, str]) -> None:
    """Raises `UsageError` for a setting that the engine would refuse once the run is accepted."""
    allowed = {*_SETTINGS_OF_A_RUN, *(variable["name"] for variable in spec["variables"])}
    for name, value in env.items():
        is_setting = name.startswith("TWINCAST_") or name in _ENGINE_SETTINGS
        if is_setting and name not in allowed and value != environ.get(name, ""):
            raise UsageError(
                f"{name} cannot be set for one caller. Move it to the workflow's `env`."
            )


def child_servers(spec: Spec) -> list[ChildServer]:
    """The MCP servers that a workflow and its sub-workflows start, each once."""
    servers = [
        call["server"]
        for workflow in (spec, *spec["workflows"].values())
        for tool in workflow["tools"]
        if (call := tool_traits(tool).mcp)
    ]
    children = {canonical(each): each for each in servers if each["transport"] == "stdio"}
    return list(children.values())


def spell_command(server: ChildServer, spec: Spec) -> str:
    """The entry of `commands` that allows the server, with no variable's value."""
    names = {variable["name"]: f"${{{variable['name']}}}" for variable in spec["variables"]}
    command, env = plan_launch(server, names, {}, False)
    return canonical({"command": command, **({"env": list(env)} if env else {})})


def _machine_settings() -> dict[str, str]:
    """What the engine and any child process need. A workflow cannot read these."""
    bare = ChildServer(transport="stdio", command=[], env=[])
    settings = {name: os.environ[name] for name in _ENGINE_SETTINGS if name in os.environ}
    settings["TWINCAST_CACHE_DIR"] = cache_folder(os.environ)
    return plan_launch(bare, {}, os.environ, WINDOWS).env | settings


def _check_command(server: ChildServer, values: dict[str, str], settings: WorkflowSettings) -> None:
    try:
        command, env = plan_launch(server, values, {}, False)
    except Failure:
        raise UsageError("One of its commands holds a variable that is not set.") from None
    if not any(each.command == command and set(env) <= set(each.env) for each in settings.commands):
        raise UsageError(
            "It starts a command that is not among its `commands`, or sets a variable for it "
            "that is not allowed. `twincast-gateway deploy` shows the entry to add."
        )
