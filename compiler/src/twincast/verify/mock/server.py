"""Stands in for a workflow's model and services, with the delays and faults of a scenario."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self, TypeAlias

from twincast_runtime.spec import Spec

from ..scenario import Scenario
from ..scenario.endpoints import all_sources
from ..scenario.real_servers import users_settings
from ..scenario.setting import setting_of
from .framing import transmit, truncated
from .loopback import Arrival, Connection, LoopbackServer
from .playback import NO_REPLY, STEP_HEADER, Playback, Responder
from .responses import raw_response

Lag: TypeAlias = Callable[[str], float]
"""The seconds by which the reply to a step is late."""


class MockServer:
    """Answers a run's requests from a scenario, on a loopback port.

    Use it in a `with` block, and play one scenario at a time.
    """

    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._sources = all_sources(spec)
        self._state = tempfile.TemporaryDirectory(
            prefix="twincast-state-", ignore_cleanup_errors=True
        )
        self._playback: Playback | None = None
        self._lag: Lag | None = None
        self._server = LoopbackServer(self._respond)
        self.address = self._server.address

    def __enter__(self) -> Self:
        self._server.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.__exit__()
        self._state.cleanup()

    def variables(self, scenario: Scenario, *, scripted: bool = False) -> dict[str, str]:
        """All that a run needs in its environment.

        Every request then comes here, but for the MCP tools that the scenario leaves to their
        servers. With `scripted` it leaves none.
        """
        setting = setting_of(self._spec, scenario, scripted=scripted)
        sources = sorted(self._sources - setting.real_sources)
        reroutes = [f"{source}=http://{self.address}" for source in sources]
        return {
            **(users_settings() if setting.real_sources else {}),
            **dict(setting.values),
            "TWINCAST_ALLOW_LOCAL": self.address,
            "TWINCAST_NOW": setting.now,
            "TWINCAST_REROUTE": ",".join(reroutes),
            "TWINCAST_SEED": setting.seed,
            "TWINCAST_STATE_DIR": self._state.name,
        }

    @contextmanager
    def play(
        self,
        scenario: Scenario,
        on_cancel: Callable[[], object] | None = None,
        *,
        responder: Responder | None = None,
        lag: Lag | None = None,
        wire_seed: int | None = None,
    ) -> Iterator[Playback]:
        """Answers from `scenario` until the block ends.

        `on_cancel` is called, in a server thread, when a `fault: cancel` is reached. `wire_seed`
        chooses the replies' wire shapes. Without it they are plain.
        """
        self._lag = lag
        playback = self._playback = Playback(self._spec, scenario, on_cancel, responder, wire_seed)
        try:
            yield playback
        finally:
            self._playback = None
            playback.over.set()

    def _respond(self, arrival: Arrival, connection: Connection) -> None:
        playback, lag = self._playback, self._lag
        if playback is None:
            connection.send(transmit(raw_response(NO_REPLY, {}).to(arrival.method)))
            return
        reply, response, shape = playback.answer(arrival)
        if playback.holds_late_requests and playback.abandoned.is_set():
            with playback.holding():
                connection.hold(playback.over)
            return

        delay = reply.delay + (lag(arrival.headers.get(STEP_HEADER, "")) if lag else 0)
        if delay and not connection.hold(playback.over, delay):
            return
        if reply.fault == "reset":
            connection.drop()
        elif reply.fault == "stall":
            connection.hold(playback.over)
        elif reply.fault == "cancel":
            if playback.on_cancel is not None:
                playback.on_cancel()
            with playback.holding():
                connection.hold(playback.over)
            playback.abandoned.set()
        elif reply.fault == "truncate":
            connection.send(truncated(response))
        else:
            connection.send(transmit(response, shape))
