"""`deploy`, `rollback` and `workflows`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from twincast.cli.reporting import print_json

from ..logs import timestamp
from .parameters import AsJson, Db, opened, print_table

if TYPE_CHECKING:
    from twincast_runtime.spec import Spec


def deploy(
    package: Annotated[
        Path, typer.Argument(metavar="DIST", help="A built folder, a wheel or a tarball.")
    ],
    db: Db = None,
    as_json: AsJson = False,
) -> None:
    """Make a built workflow the current version. Nothing in it is run by this command."""
    from twincast.emit.reading import read_dist, read_package

    from ..store import releases

    frozen = (read_dist(package) if package.is_dir() else read_package(package)).frozen
    name, version = frozen.spec["name"], frozen.spec["version"]
    with opened(db) as database:
        before = database.call_blocking(releases.deploy, frozen)
    if as_json:
        facts = {"spec_digest": frozen.digest, "previous": before}
        print_json({"ok": True, "workflow": name, "version": version, **facts})
        return
    replacing = "" if before in (None, version) else f", in place of {before}"
    print(f"{name} {version} is at /w/{name}/mcp{replacing}.")
    if needs := _needs(frozen.spec):
        print(f"It takes these from the gateway's configuration, under workflows.{name}:")
        print("\n".join(f"  {line}" for line in needs))


def rollback(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The workflow.")],
    version: Annotated[
        str | None,
        typer.Argument(metavar="[VERSION]", help="Default: the one that the current one replaced."),
    ] = None,
    db: Db = None,
    as_json: AsJson = False,
) -> None:
    """Make an earlier version the current one again."""
    from ..store import releases

    with opened(db) as database:
        before, after = database.call_blocking(releases.roll_back, name, version)
    if as_json:
        print_json({"ok": True, "workflow": name, "version": after, "previous": before})
    else:
        print(f"{name} {after} is at /w/{name}/mcp, in place of {before}.")


def workflows(db: Db = None, as_json: AsJson = False) -> None:
    """List the deployed versions."""
    from ..store import releases

    with opened(db) as database:
        deployments = database.call_blocking(releases.list_deployments)
    listed = [
        {
            "workflow": each.workflow,
            "version": each.version,
            "current": each.is_current,
            "deployed_at": timestamp(each.deployed_at),
            "spec_digest": each.digest,
            **({"interpreters": each.interpreters} if each.interpreters else {}),
        }
        for each in deployments
    ]
    if as_json:
        print_json(listed)
        return
    rows = [
        [each.workflow, each.version, timestamp(each.deployed_at), "current" * each.is_current]
        for each in deployments
    ]
    print_table(["WORKFLOW", "VERSION", "DEPLOYED", ""], rows)


def _needs(spec: Spec) -> list[str]:
    from ..runs.sandbox import child_servers, spell_command

    lines = []
    for key, scope in (("env", "process"), ("caller_env", "caller")):
        names = [
            variable["name"] + ("" if variable["required"] else " (optional)")
            for variable in spec["variables"]
            if variable["scope"] == scope
        ]
        if names:
            lines.append(f"{key}: {', '.join(names)}")
    if commands := [spell_command(server, spec) for server in child_servers(spec)]:
        lines += ["commands:", *(f"  - {command}" for command in commands)]
    return lines
