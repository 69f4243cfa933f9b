"""The README of a package: how to call it, its variables, its reach and its MCP settings."""

from typing import Literal

from twincast.emit.functions import functions_of
from twincast.emit.render import render
from twincast.reach import reach_of, reach_text
from twincast.snapshot import Frozen
from twincast_runtime.spec import VariableContract, languages_of


def write_readme(
    language: Literal["python", "npm"], frozen: Frozen, version: str, launcher: list[str]
) -> str:
    """The README's text. `launcher` is the command that fetches the package and starts it."""
    spec = frozen.outline
    name = spec["package"]["command"]
    needed = [each for each in spec["variables"] if each["required"] and each["default"] is None]
    functions = functions_of(spec)
    module = "/path/to/tools.py" if language == "python" else "/path/to/tools.mjs"
    lending = ["--tools", module] if functions else []

    def server(reference: str) -> dict[str, object]:
        env = {each["name"]: reference.replace("NAME", each["name"]) for each in needed}
        return {"command": launcher[0], "args": [*launcher[1:], "mcp", *lending], "env": env}

    clients = {
        "Claude Code, in `.mcp.json`": {"mcpServers": {name: server("${NAME}")}},
        "Cursor, in `.cursor/mcp.json`": {"mcpServers": {name: server("${env:NAME}")}},
        "VS Code, in `.vscode/mcp.json`": {
            "inputs": [_prompt(variable) for variable in needed],
            "servers": {name: {"type": "stdio", **server("${input:NAME}")}},
        },
        "Claude Desktop, in `claude_desktop_config.json`, with the values filled in": {
            "mcpServers": {name: server("")}
        },
    }
    return render(
        f"{language}/README.md",
        spec=spec,
        package=spec["package"],
        digest=frozen.digest,
        version=version,
        clients=clients,
        reach=reach_text(reach_of(spec, frozen.sources)),
        functions=functions,
        languages=languages_of(spec),
    )


def _prompt(variable: VariableContract) -> dict[str, object]:
    return {
        "id": variable["name"],
        "type": "promptString",
        "description": variable["description"] or variable["name"],
        "password": variable["secret"],
    }
