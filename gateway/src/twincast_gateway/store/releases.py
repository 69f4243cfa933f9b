"""The deployed snapshots with their interpreters, and each workflow's current version."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, bindparam, insert, select, update

from twincast import interpreters
from twincast.emit import carried
from twincast.snapshot import Frozen
from twincast_runtime.host import UsageError
from twincast_runtime.spec import Language, host_functions

from . import history
from .database import expect_bulk, lock
from .history import Origin
from .tables import interpreter_files, releases, workflows

IS_RETIRED = (
    select(releases.c.version)
    .where(
        releases.c.workflow == bindparam("workflow"),
        releases.c.version == bindparam("version"),
        releases.c.retired_at.is_not(None),
    )
    .exists()
)

_CURRENT = select(workflows.c.version).where(workflows.c.name == bindparam("name"))


class Deployment(NamedTuple):
    """One deployed version of a workflow, without its snapshot."""

    workflow: str
    version: str
    digest: str
    deployed_at: float
    interpreters: dict[Language, str]
    retired_at: float | None
    is_current: bool


def current_version(connection: Connection, name: str) -> str | None:
    return connection.scalars(_CURRENT, {"name": name}).first()


def current_versions(connection: Connection, names: Sequence[str]) -> list[str | None]:
    versions = {name: current_version(connection, name) for name in set(names)}
    return [versions[name] for name in names]


def read_spec(connection: Connection, name: str, version: str) -> tuple[str, str] | None:
    """The snapshot's text and digest."""
    query = select(releases.c.spec, releases.c.digest).where(_release(name, version))
    row = connection.execute(query).first()
    return None if row is None else (row.spec, row.digest)


def read_interpreters(connection: Connection, name: str, version: str) -> dict[str, bytes]:
    """The files of a version's interpreters, by their paths in its package."""
    expect_bulk(connection, True)
    digests = connection.scalars(
        select(releases.c.interpreters).where(_release(name, version))
    ).one()
    query = select(*interpreter_files.c["name", "content"])
    return {
        carried.path_of(language, row.name): row.content
        for language, digest in digests.items()
        for row in connection.execute(query.where(interpreter_files.c.digest == digest))
    }


def list_deployments(connection: Connection) -> list[Deployment]:
    columns = releases.c["workflow", "version", "digest", "deployed_at", "interpreters"]
    is_current = releases.c.version == workflows.c.version
    query = (
        select(*columns, releases.c.retired_at, is_current)
        .join_from(releases, workflows, releases.c.workflow == workflows.c.name)
        .order_by(releases.c.workflow, releases.c.deployed_at)
    )
    return [Deployment._make(row) for row in connection.execute(query)]


def deploy(connection: Connection, frozen: Frozen, origin: Origin) -> str | None:
    """Makes the snapshot's version the current one, and returns the one that was."""
    name, version = frozen.spec["name"], frozen.spec["version"]
    if functions := host_functions(frozen.spec):
        raise UsageError(
            f"The gateway cannot run {name} {version}, because only an application can lend its "
            f"host functions: {', '.join(functions)}. Make each an `http`, `mcp` or `code` tool "
            "and build again, or serve the package itself and give it `--tools MODULE`."
        )
    lock(connection, "releases")
    before = current_version(connection, name)
    _refuse_retired(connection, name, version)
    digests = carried.carried_digests(frozen)
    query = select(*releases.c["digest", "interpreters"]).where(_release(name, version))
    held = connection.execute(query).first()
    if held is None:
        facts = {"digest": frozen.digest, "spec": frozen.text, "deployed_at": time.time()}
        release = insert(releases).values(workflow=name, version=version, interpreters=digests)
        connection.execute(release.values(facts))
        for language, digest in digests.items():
            _store_interpreter(connection, frozen, language, digest)
    elif held.digest != frozen.digest:
        raise UsageError(
            f"{name} {version} is deployed already, with another snapshot ({held.digest}). "
            "A version never changes: raise `version` and build again."
        )
    elif others := [each for each in held.interpreters.values() if each not in digests.values()]:
        raise UsageError(
            f"{name} {version} is deployed already, with another interpreter ({others[0]}), from "
            "another build of twincast. A version never changes: raise `version` and build again, "
            f"or return to it with `twincast-gateway rollback {name} {version}`."
        )
    if before is None:
        connection.execute(insert(workflows).values(name=name, version=version))
    elif before != version:
        connection.execute(update(releases).where(_release(name, version)).values(replaced=before))
        _make_current(connection, name, version)
    history.note(connection, "deploy", name, version, origin)
    return before


def roll_back(
    connection: Connection, name: str, version: str | None, origin: Origin
) -> tuple[str, str]:
    """Makes `version` current, or else the one that the current one replaced.

    Returns the current version before and after.
    """
    lock(connection, "releases")
    before = current_version(connection, name)
    if before is None:
        raise _not_deployed(name)
    query = select(releases.c.version, releases.c.replaced).where(releases.c.workflow == name)
    replaced = {row.version: row.replaced for row in connection.execute(query)}
    version = version or replaced[before]
    if version is None:
        raise UsageError(f"{name} {before} replaced no version, so there is none to return to.")
    if version not in replaced:
        raise UsageError(f"{name} has no version {version}. It has: {', '.join(replaced)}.")
    _refuse_retired(connection, name, version)
    _make_current(connection, name, version)
    history.note(connection, "rollback", name, version, origin)
    return before, version


def retire(connection: Connection, name: str, version: str, origin: Origin, *, undo: bool) -> bool:
    """Has a version take no new runs, or take them again. Returns whether it is the current one."""
    lock(connection, "releases")
    change = update(releases).where(_release(name, version))
    if not connection.execute(change.values(retired_at=None if undo else time.time())).rowcount:
        raise _not_deployed(f"{name} {version}")
    history.note(connection, "restore" if undo else "retire", name, version, origin)
    return current_version(connection, name) == version


def is_retired(connection: Connection, name: str, version: str) -> bool:
    return bool(connection.scalar(select(IS_RETIRED), {"workflow": name, "version": version}))


def _not_deployed(what: str) -> UsageError:
    return UsageError(f"{what} is not deployed. `twincast-gateway workflows` lists what is.")


def _refuse_retired(connection: Connection, name: str, version: str) -> None:
    if is_retired(connection, name, version):
        raise UsageError(
            f"{name} {version} is retired. Name another version, or first run "
            f"`twincast-gateway retire {name} {version} --undo`."
        )


def _store_interpreter(
    connection: Connection, frozen: Frozen, language: Language, digest: str
) -> None:
    stored = select(interpreter_files.c.name).where(interpreter_files.c.digest == digest)
    if connection.scalar(stored) is None:
        files = interpreters.files(language, frozen.interpreters)
        rows = [{"digest": digest, "name": name, "content": data} for name, data in files.items()]
        connection.execute(insert(interpreter_files), rows)


def _release(name: str, version: str) -> ColumnElement[bool]:
    return and_(releases.c.workflow == name, releases.c.version == version)


def _make_current(connection: Connection, name: str, version: str) -> None:
    connection.execute(update(workflows).where(workflows.c.name == name).values(version=version))
