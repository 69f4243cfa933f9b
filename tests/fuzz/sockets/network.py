"""Plays one run's model and services on a socket, and records what arrives.

A reply follows from the seed, the run, the step and the attempt. Nothing depends on the order in
which requests arrive, so both packages meet the same bytes.
"""

import threading
import time
from typing import NamedTuple

from twincast.verify.mock.framing import Transmission, transmit
from twincast.verify.mock.responses import Response
from twincast.verify.mock.shapes import choose_shape
from twincast.verify.scenario.endpoints import endpoint_at
from twincast_runtime.values.url import Origin, Url
from twincast_runtime.world.http.message import Message

from ..dice import Dice
from ..services import Habits, Services
from ..steps import positions_of
from .breakage import BREAKAGES

# These ask the client to send the same request again, elsewhere or with other credentials.
_ASKS_AGAIN = (301, 302, 303, 307, 308, 401)
_DELAYS = (0, 0, 0, 0.001, 0.004)


class Play(NamedTuple):
    """What one attempt gets. `names` are its traits or its fault."""

    names: tuple[str, ...]
    sent: Transmission
    status: int = 0
    is_broken: bool = False

    def starts_a_reply(self):
        return b"".join(self.sent.pieces).lstrip(b"\r\n").startswith(b"HTTP/")


class Script:
    """The plays of one run, each made when a package first asks for it."""

    def __init__(self, spec, seed, run):
        self.spec = spec
        self.plays = {}
        self._key = f"{seed} {run}"
        dice = Dice(self._key)
        self._seed = dice.getrandbits(32)
        self._breakage = dice.choice((0, 0.05, 0.15, 0.3))

    def play(self, step, attempt, arrival):
        if (step, attempt) not in self.plays:
            self.plays[step, attempt] = self._make(step, attempt, arrival)
        return self.plays[step, attempt]

    def _make(self, step, attempt, arrival):
        dice = Dice(f"{self._key} {step} {attempt}")
        endpoint = endpoint_at(self.spec, positions_of(step))
        # `Services` knows who is asked by the host, which the reroute has replaced.
        url = Url(Origin("http", endpoint.provider or endpoint.kind, 80), arrival.target)
        message = Message(arrival.method, url, arrival.headers, arrival.body)
        habits = Habits.drawn(dice)._replace(favourite=self._seed)
        reply = Services(dice, self.spec, habits).answer(message)
        if isinstance(reply, str) or dice.chance(self._breakage / 4):
            ending = dice.choice(("reset", "close"))
            return Play((f"a {ending} in place of a reply",), Transmission([], ending))
        streamed = reply.headers["content-type"].startswith("text/event-stream")
        response = Response(reply.status, reply.headers, reply.body, streamed).to(arrival.method)
        response = response._replace(has_last_event=streamed and not habits.trouble)
        shape = choose_shape(self._seed, step, attempt, response)
        if not dice.chance(self._breakage):
            return Play(shape.traits, transmit(response, shape), reply.status)
        name = dice.choice(list(BREAKAGES))
        return Play((name,), BREAKAGES[name](dice, response, shape), reply.status, True)


class Listener:
    """Serves a script to one package. It also holds the package to the rules for writes.

    `pace` seeds the delays of the replies, so that each package gets them in another order.
    """

    def __init__(self, script, pace):
        self.requests = {}
        self._pace = pace
        self._wrongs = []
        self._unanswered = set()
        self._script = script
        self._lock = threading.Lock()

    def respond(self, arrival, connection):
        step = arrival.headers["twincast-step"]
        with self._lock:
            attempts = self.requests.setdefault(step, [])
            attempts.append(arrival)
            self._unanswered.discard(step)
            play = self._script.play(step, len(attempts), arrival)
            if self._is_write(step, arrival):
                self._check_write(step, len(attempts), connection)
            # A read that gets no reply on a kept connection is sent again on a new one. Timing
            # decides which connections are kept, so only that second request counts.
            if connection.is_reused and not play.starts_a_reply():
                attempts.pop()
                self._unanswered.add(step)
        time.sleep(Dice(f"{self._pace} {step}").choice(_DELAYS))
        connection.send(play.sent)

    def note_failure(self, trace):
        self._wrongs.append(f"the server failed\n{trace}")

    def wrongs(self):
        """Each rule that the package broke, once its run is over."""
        return [*self._wrongs, *(f"{step} was not sent again" for step in self._unanswered)]

    def _is_write(self, step, arrival):
        tool = endpoint_at(self._script.spec, positions_of(step)).tool
        is_redirected_to_a_read = arrival.method == "GET" and len(self.requests[step]) > 1
        return tool is not None and not tool["read_only"] and not is_redirected_to_a_read

    def _check_write(self, step, attempt, connection):
        if connection.is_reused:
            self._wrongs.append(f"the write {step} came on a used connection")
        if attempt > 1 and self._script.plays[step, attempt - 1].status not in _ASKS_AGAIN:
            self._wrongs.append(f"the write {step} arrived twice")
