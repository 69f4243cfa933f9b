"""The gateway's own tokens. Each has 256 random bits, so a plain hash of it is safe to keep."""

import hashlib
import secrets
import time
from collections.abc import Sequence
from typing import Literal, NamedTuple

from sqlalchemy import Connection, bindparam, func, insert, select, update

from twincast_runtime.host import UsageError

from .tables import tokens

PREFIX = "tcg_"


class Token(NamedTuple):
    """The record of a token, without its secret."""

    id: str
    caller: str
    workflows: list[str]
    created_at: float
    expires_at: float | None
    revoked_at: float | None

    def state(self) -> Literal["active", "expired", "revoked"]:
        if self.revoked_at is not None:
            return "revoked"
        has_expired = self.expires_at is not None and self.expires_at <= time.time()
        return "expired" if has_expired else "active"


_ALL = select(*tokens.c[Token._fields])
_BY_HASH = _ALL.add_columns(tokens.c.hash).where(tokens.c.hash.in_(bindparam("hashes")))


def create(
    connection: Connection, caller: str, workflows: list[str], seconds: float | None = None
) -> tuple[Token, str]:
    """Makes a token, and returns its record and its secret, which starts with the record's id."""
    now = time.time()
    expiry = None if seconds is None else now + seconds
    token = Token(secrets.token_hex(6), caller, sorted(set(workflows)), now, expiry, None)
    secret = f"{PREFIX}{token.id}_{secrets.token_hex(32)}"
    connection.execute(insert(tokens).values(hash=_hash(secret), **token._asdict()))
    return token, secret


def find(connection: Connection, given: Sequence[str]) -> list[Token | None]:
    """The record of each secret."""
    hashes = [_hash(secret) for secret in given]
    found = {row.hash: Token(*row[:-1]) for row in connection.execute(_BY_HASH, {"hashes": hashes})}
    return [found.get(each) for each in hashes]


def list_tokens(connection: Connection) -> list[Token]:
    return [Token(*row) for row in connection.execute(_ALL.order_by(tokens.c.created_at))]


def revoke(connection: Connection, name: str) -> Token:
    """Revokes the token that `name` is, or is the id of."""
    change = (
        update(tokens)
        .where(tokens.c.id == name.removeprefix(PREFIX).partition("_")[0])
        .values(revoked_at=func.coalesce(tokens.c.revoked_at, time.time()))
    )
    row = connection.execute(change.returning(*_ALL.selected_columns)).first()
    if row is None:
        raise UsageError("There is no such token. `twincast-gateway token list` shows their ids.")
    return Token(*row)


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
