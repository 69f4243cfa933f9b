"""`deploy`, `rollback`, `retire`, `workflows` and `history`."""

from __future__ import annotations

import getpass
import os
import platform
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from twincast.cli.parameters import RequireSigner, Revoked
from twincast.cli.reporting import fail, print_json

from ..logs import timestamp
from .parameters import AsJson, Db, opened, print_table

if TYPE_CHECKING:
    from twincast.snapshot import Frozen
    from twincast_runtime.spec import Spec

Name = Annotated[str, typer.Argument(metavar="NAME", help="The workflow.")]
By = Annotated[
    str | None,
    typer.Option(metavar="WHO", help="Who does this, for the history. Default: user@host."),
]


def deploy(
    package: Annotated[
        Path,
        typer.Argument(metavar="DIST", help="A built folder, a wheel, a tarball or a bundle."),
    ],
    require_signer: RequireSigner = None,
    revoked: Revoked = None,
    by: By = None,
    db: Db = None,
    as_json: AsJson = False,
) -> None:
    """Make a built workflow the current version. Nothing in it is run by this command."""
    from twincast.release.received import receive
    from twincast.release.trust.signatures import Signers
    from twincast.verify.report.verification import NotVerifiedError

    from ..store import releases
    from ..store.history import Origin

    try:
        with receive(package, Signers.from_options(require_signer, revoked)) as received:
            frozen, verdict = _read(received.path)
    except NotVerifiedError as error:
        fail(str(error), as_json)
    if verdict is False:
        fail(f"{package} failed verification. `twincast verify` shows why.", as_json)
    if verdict is None:
        print(f"warning: {package} has not been verified. Run `twincast verify`.", file=sys.stderr)
    name, version = frozen.spec["name"], frozen.spec["version"]
    origin = Origin(_operator(by), received.signer, bool(verdict))
    with opened(db) as database:
        before = database.call_blocking(releases.deploy, frozen, origin)
    if as_json:
        facts = {"spec_digest": frozen.digest, "previous": before}
        trust = {"verified": origin.is_verified, "signer": origin.signer}
        print_json({"ok": True, "workflow": name, "version": version, **facts, **trust})
        return
    if origin.signer:
        print(f"{package} is signed by {origin.signer}.")
    replacing = "" if before in (None, version) else f", in place of {before}"
    print(f"{name} {version} is at /w/{name}/mcp{replacing}.")
    if needs := _needs(frozen.spec):
        print(f"It takes these from the gateway's configuration, under workflows.{name}:")
        print("\n".join(f"  {line}" for line in needs))


def rollback(
    name: Name,
    version: Annotated[
        str | None,
        typer.Argument(metavar="[VERSION]", help="Default: the one that the current one replaced."),
    ] = None,
    by: By = None,
    db: Db = None,
    as_json: AsJson = False,
) -> None:
    """Make an earlier version the current one again."""
    from ..store import releases
    from ..store.history import Origin

    with opened(db) as database:
        origin = Origin(_operator(by))
        before, after = database.call_blocking(releases.roll_back, name, version, origin)
    if as_json:
        print_json({"ok": True, "workflow": name, "version": after, "previous": before})
    else:
        print(f"{name} {after} is at /w/{name}/mcp, in place of {before}.")


def retire(
    name: Name,
    version: Annotated[str, typer.Argument(metavar="VERSION", help="The version.")],
    undo: Annotated[bool, typer.Option("--undo", help="Let it take runs again.")] = False,
    by: By = None,
    db: Db = None,
    as_json: AsJson = False,
) -> None:
    """Have a version take no new runs. Those that it has accepted go on."""
    from ..store import releases
    from ..store.history import Origin

    with opened(db) as database:
        origin = Origin(_operator(by))
        is_current = database.call_blocking(releases.retire, name, version, origin, undo=undo)
    if as_json:
        print_json({"ok": True, "workflow": name, "version": version, "retired": not undo})
    elif undo:
        print(f"{name} {version} takes runs again.")
    else:
        print(f"{name} {version} takes no new runs. Those that it has accepted go on.")
        if is_current:
            print(f"It is the current version, so deploy or roll back to reopen /w/{name}/mcp.")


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
            "retired": each.retired_at is not None,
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
        [
            each.workflow,
            each.version,
            timestamp(each.deployed_at),
            ", ".join(["current"] * each.is_current + ["retired"] * bool(each.retired_at)),
        ]
        for each in deployments
    ]
    print_table(["WORKFLOW", "VERSION", "DEPLOYED", ""], rows)


def history(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Only this workflow.")
    ] = None,
    db: Db = None,
    as_json: AsJson = False,
) -> None:
    """List who deployed, rolled back or retired which version."""
    from ..store.history import list_changes

    with opened(db) as database:
        changes = database.call_blocking(list_changes, name)
    listed = [
        {
            "at": timestamp(each.at),
            "action": each.action,
            "workflow": each.workflow,
            "version": each.version,
            "by": each.operator,
            "verified": each.is_verified,
            "signer": each.signer,
            "spec_digest": each.digest,
        }
        for each in changes
    ]
    if as_json:
        print_json(listed)
        return
    shown = ("at", "action", "workflow", "version", "by", "verified", "signer")
    words: dict[object, object] = {None: "", True: "yes", False: "no"}
    rows = [[str(words.get(each[key], each[key])) for key in shown] for each in listed]
    print_table([key.upper() for key in shown], rows)


def _read(path: Path) -> tuple[Frozen, bool | None]:
    """The snapshot, and whether it passed the verification that lies with it, if one does."""
    from twincast.emit.reading import read_dist, read_package
    from twincast.emit.release import read_built_files
    from twincast.verify.report.verification import verdict_on

    if not path.is_dir():
        return read_package(path).frozen, verdict_on(path.parent, {path.name: path.read_bytes()})
    dist = read_dist(path)
    files = read_built_files(dist.release)
    packages = (dist.release.wheel_file, dist.release.tarball_file)
    return dist.frozen, verdict_on(path, {name: files[name] for name in packages})


def _operator(by: str | None) -> str:
    from twincast.phrases import printable

    try:
        user = os.environ.get("SUDO_USER") or getpass.getuser()
    except (KeyError, OSError):  # A container may run under a number that has no name.
        user = "unknown"
    return printable(by or f"{user}@{platform.node()}")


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
