"""The MCP bundle, which a desktop host installs from one file.

It holds the Node package, because such hosts have a Node of their own and no Python.
"""

import json
import re

from twincast.emit.archives import write_zip
from twincast.emit.errors import EmitError
from twincast.emit.render import json_document, one_line
from twincast.emit.tarball import package_files
from twincast.snapshot import Frozen
from twincast_runtime.host import TOOL_NAME
from twincast_runtime.spec import Spec, VariableContract, host_functions

MANIFEST_VERSION = "0.3"
ENTRY_POINT = "command.cjs"


def mcp_bundle(frozen: Frozen) -> bytes:
    if functions := host_functions(frozen.outline):
        raise EmitError(
            f"A desktop host cannot lend this workflow's host functions: {', '.join(functions)}. "
            "Build without --mcpb, and remove any .mcpb file from the folder."
        )
    files = package_files(frozen, with_engine=True)
    node = json.loads(files["package.json"])["engines"]["node"]
    files["manifest.json"] = json_document(_manifest(frozen.outline, node)).encode()
    return write_zip(dict(sorted(files.items())))


def _manifest(spec: Spec, node: str) -> dict[str, object]:
    package = spec["package"]
    description = one_line(spec["description"]) or spec["name"]
    author = re.sub(r"\s*<.*", "", next(iter(package["authors"]), ""))
    names = [variable["name"] for variable in spec["variables"]]
    manifest = {
        "manifest_version": MANIFEST_VERSION,
        "name": spec["name"],
        "version": spec["version"],
        "description": description,
        "author": {"name": author or spec["name"]},
        "license": package["license"],
        "homepage": package["url"],
        "server": {
            "type": "node",
            "entry_point": ENTRY_POINT,
            "mcp_config": {
                "command": "node",
                "args": [f"${{__dirname}}/{ENTRY_POINT}", "mcp"],
                "env": {name: f"${{user_config.{name}}}" for name in names},
            },
        },
        "tools": [{"name": TOOL_NAME, "description": description}],
        "user_config": {variable["name"]: _setting(variable) for variable in spec["variables"]},
        "compatibility": {"runtimes": {"node": node}},
    }
    return {key: value for key, value in manifest.items() if value}


def _setting(variable: VariableContract) -> dict[str, object]:
    default = variable["default"]
    required = variable["required"] and default is None
    setting = {
        "type": "string",
        "title": variable["name"],
        "description": one_line(variable["description"]) or variable["name"],
        "sensitive": variable["secret"],
        "required": required,
    }
    if required:
        return setting
    # Without a default, a host passes on the placeholder itself. It also expands `$` in one.
    # To the engine an empty value is unset, and so the frozen default holds.
    return setting | {"default": default if default and "$" not in default else ""}
