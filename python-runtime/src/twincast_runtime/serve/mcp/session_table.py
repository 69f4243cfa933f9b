"""Bounds the sessions of clients that open with `initialize`, by ending those that lie idle.

Many clients never end their sessions, and the SDK would lock everyone out once it had too many. A
client whose session was ended gets 404, and must then open another:
https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#session-management
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

SESSION_HEADER = "mcp-session-id"


class NoRoomError(Exception):
    """Only sessions with a call under way could make room. `is_own` if the owner's cap was met."""

    def __init__(self, most: int, is_own: bool) -> None:
        super().__init__(
            f"This server holds {most} sessions, and each has a call under way. Try again shortly."
        )
        self.is_own = is_own


@dataclass(eq=False)
class Session:
    """One client's session. It has no `id` until the SDK has answered its first request."""

    owner: str
    user: object
    id: str | None = None
    calls: int = 0
    streams: int = 0

    @contextmanager
    def in_use(self, is_stream: bool = False) -> Iterator[None]:
        """A call keeps the session from being ended. A stream only makes it the last to go."""
        self.streams += is_stream
        self.calls += not is_stream
        try:
            yield
        finally:
            self.streams -= is_stream
            self.calls -= not is_stream


class SessionTable:
    """Stands before the SDK's `app`, which must have no limit on sessions of its own.

    A request that opens a session goes to `opening_app`, if there is one.
    """

    def __init__(self, app: ASGIApp, most: int, opening_app: ASGIApp | None = None) -> None:
        self._app = app
        self._opening_app = opening_app or app
        self._most = most
        self._count = 0
        self._by_id: dict[str, Session] = {}
        # Each owner's sessions are in order of last use.
        self._by_owner: dict[str, dict[Session, None]] = {}

    async def handle(
        self, scope: Scope, receive: Receive, send: Send, owner: str = "", most: int | None = None
    ) -> None:
        """Passes a request on, with its `scope["mcp_session"]`, or raises `NoRoomError`.

        The owner may have `most` sessions.
        """
        session = self._session_of(scope, owner)
        if session is None:
            await self._app(scope, receive, send)
            return

        async def send_watched(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._note_answer(session, scope["method"], message)
            await send(message)

        scope["mcp_session"] = session
        try:
            with session.in_use(is_stream=scope["method"] == "GET"):
                if session.id is None:
                    await self._make_room(owner, most, scope)
                app = self._opening_app if session.id is None else self._app
                await app(scope, receive, send_watched)
        finally:
            if session.id is None:
                self._forget(session)

    def _session_of(self, scope: Scope, owner: str) -> Session | None:
        """The owner's session that the request names or opens. It is then the last one used."""
        headers = Headers(scope=scope)
        if headers.get("mcp-protocol-version") not in (None, *HANDSHAKE_PROTOCOL_VERSIONS):
            return None
        session: Session | None = None
        if SESSION_HEADER in headers:
            session = self._by_id.get(headers[SESSION_HEADER])
        elif scope["method"] == "POST":
            session = Session(owner, scope.get("user"))
            self._count += 1
        if session is None or session.owner != owner:
            return None
        owned = self._by_owner.setdefault(owner, {})
        owned.pop(session, None)
        owned[session] = None
        return session

    def _note_answer(self, session: Session, method: str, start: Message) -> None:
        if start["status"] == 404 or (method == "DELETE" and start["status"] < 400):
            self._forget(session)
        elif session.id is None and start["status"] < 400:
            session.id = Headers(raw=start["headers"])[SESSION_HEADER]
            self._by_id[session.id] = session

    async def _make_room(self, owner: str, most: int | None, scope: Scope) -> None:
        """Ends idle sessions until the owner's and the server's are within their caps."""
        while most is not None and len(self._by_owner[owner]) > most:
            await self._end(self._idlest([owner], NoRoomError(most, is_own=True)), scope)
        while self._count > self._most:
            greediest = sorted(self._by_owner, key=lambda each: -len(self._by_owner[each]))
            await self._end(self._idlest(greediest, NoRoomError(self._most, is_own=False)), scope)

    def _idlest(self, owners: Iterable[str], otherwise: NoRoomError) -> Session:
        for owner in owners:
            listening = None
            for session in self._by_owner[owner]:
                if not session.calls and not session.streams:
                    return session
                if not session.calls:
                    listening = listening or session
            if listening is not None:
                return listening
        raise otherwise

    def _forget(self, session: Session) -> None:
        owned = self._by_owner.get(session.owner, {})
        if session not in owned:
            return
        self._count -= 1
        self._by_id.pop(session.id or "", None)
        del owned[session]
        if not owned:
            del self._by_owner[session.owner]

    async def _end(self, session: Session, scope: Scope) -> None:
        """Sends the request with which a client would end it. The SDK has no other way."""

        async def receive() -> Message:
            return {"type": "http.request"}

        async def ignore(message: Message) -> None:
            """The SDK may have ended the session already, for its idle time."""

        self._forget(session)
        headers = [(SESSION_HEADER.encode(), str(session.id).encode())]
        ending = {**scope, "method": "DELETE", "headers": headers, "user": session.user}
        await self._app(ending, receive, ignore)
