"""`twincast build`."""

from typing import Annotated

import typer

from twincast.cli.parameters import AsJson, Out, Workflow
from twincast.cli.reporting import load, print_json


def build(
    workflow: Workflow,
    out: Out = None,
    mcpb: Annotated[
        bool, typer.Option("--mcpb", help="Also write an MCP bundle, for desktop hosts.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Write a workflow's wheel and npm tarball."""
    from twincast.emit.build import build as write_packages
    from twincast.emit.children import children_of

    frozen = load(workflow)
    release = write_packages(frozen, out or frozen.folder / "dist", mcpb=mcpb)
    files = {
        "wheel": release.wheel,
        "tarball": release.tarball,
        "mcpb": release.mcpb,
        "server_json": release.server_json,
    }
    paths = {kind: str(path) for kind, path in files.items() if path}
    if as_json:
        carried = {"interpreters": release.interpreters} if release.interpreters else {}
        print_json({"ok": True, "spec_digest": frozen.digest, **paths, **carried})
        return
    print(f"Built {release.name} {release.version}: {frozen.digest}")
    for path in paths.values():
        print(f"  {path}")
    for language, digest in release.interpreters.items():
        print(f"Both carry the interpreter for {language}: {digest}")
    if not mcpb:
        return
    for child in children_of(frozen.outline):
        print(f"The .mcpb does not hold the server `{child.entry}`: users need {child.command[0]}.")
    if not release.server_json:
        print("Set `package.mcp_name` to get a server.json for the MCP registry too.")
