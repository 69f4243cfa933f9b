"""Replies that travel in varied ways. Every shared workflow is verified with them too."""

import http.client

from twincast.verify.mock.responses import Response
from twincast.verify.mock.server import MockServer
from twincast.verify.mock.shapes import PLAIN, choose_shape
from twincast.verify.scenario import Scenario

HELLO = Response(200, {"content-type": "text/plain"}, b"Hello")


def test_the_seed_and_the_step_choose_a_shape():
    def shapes(seed):
        return [choose_shape(seed, f"{n}.model.{n}", 1, HELLO) for n in range(1, 9)]

    assert shapes(1) == shapes(1) != shapes(2)
    assert len({shape.traits for shape in shapes(1)}) > 4


def test_a_scenario_that_frames_its_own_reply_keeps_it():
    framed = HELLO._replace(headers={"content-encoding": "br"})

    assert {choose_shape(seed, "1.model.1", 1, framed) for seed in range(20)} == {PLAIN}


def test_a_reset_on_a_kept_connection_cannot_be_taken_for_an_idle_close(desk):
    scenario = Scenario.model_validate({"input": "", "model": [{"say": "Hi"}, {"fault": "reset"}]})
    with MockServer(desk.spec) as mock, mock.play(scenario):
        client = http.client.HTTPConnection(mock.address, timeout=60)
        client.request("POST", "/", headers={"twincast-step": "1.model.1"})
        client.getresponse().read()
        client.request("POST", "/", headers={"twincast-step": "2.model.2"})

        assert client.sock.recv(100) == b"HTTP/1.1 "
        client.close()
