"""Who deployed, rolled back or retired which version. Rows are only ever added."""

import time
from typing import Literal, NamedTuple, TypeAlias

from sqlalchemy import Connection, insert, select

from .tables import release_changes, releases

Action: TypeAlias = Literal["deploy", "rollback", "retire", "restore"]


class Origin(NamedTuple):
    """Who makes a change. For a deploy, also who signed the build and whether it was verified."""

    operator: str
    signer: str | None = None
    is_verified: bool | None = None


class ReleaseChange(NamedTuple):
    """`operator` is None for what was deployed before the gateway recorded that."""

    at: float
    action: Action
    workflow: str
    version: str
    digest: str
    operator: str | None
    signer: str | None
    is_verified: bool | None


def note(connection: Connection, action: Action, name: str, version: str, origin: Origin) -> None:
    release = releases.c.workflow == name, releases.c.version == version
    digest = connection.scalars(select(releases.c.digest).where(*release)).one()
    change = ReleaseChange(time.time(), action, name, version, digest, *origin)
    connection.execute(insert(release_changes).values(change._asdict()))


def list_changes(connection: Connection, name: str | None) -> list[ReleaseChange]:
    query = select(*release_changes.c[ReleaseChange._fields]).order_by(release_changes.c.id)
    if name is not None:
        query = query.where(release_changes.c.workflow == name)
    return [ReleaseChange._make(row) for row in connection.execute(query)]
