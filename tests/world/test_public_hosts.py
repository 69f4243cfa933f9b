"""A tool with `hosts`, in both live Worlds. Every address here is the test's own service."""

import pytest
from support.exchanges import fault, ok, response, tool


def test_a_redirect_may_lead_to_another_host(run, service):
    moved = response(status=302, location=f"http://other.test:{service.port}/there")
    assert run(tool(reach="public"), moved, response()) == ok()
    assert service.requests[1].headers["host"] == f"other.test:{service.port}"


def test_a_redirect_must_stay_on_the_list(run, service):
    moved = response(status=302, location=f"http://other.test:{service.port}/")
    effect = tool(reach="public", hosts=["orders.test"])
    reply = run(effect, moved, base=f"http://orders.test:{service.port}")
    assert (reply, len(service.requests)) == (fault("host_unlisted", hosts="orders.test"), 1)


def test_a_redirect_meets_the_address_rule(run, service):
    moved = response(status=302, location=f"http://other.test:{service.port}/")
    opened = {"TWINCAST_ALLOW_LOCAL": f"get_order=orders.test:{service.port}"}
    base = f"http://orders.test:{service.port}"
    reply = run(tool(reach="public"), moved, base=base, environ=opened)
    assert (reply, len(service.requests)) == (fault("address_local"), 1)


def test_nothing_is_sent_to_a_proxy(run, service):
    proxied = {"HTTP_PROXY": f"http://127.0.0.1:{service.port}"}
    reply = run(tool(reach="public"), response(), base="http://orders.test", environ=proxied)
    assert (reply, service.connections) == (fault("behind_proxy"), [])


@pytest.mark.parametrize(
    ("path", "target"), [("/a#b", "/a?k=v"), ("/한?x=1#b", "/%ED%95%9C?x=1&k=v")]
)
def test_a_frozen_query_joins_that_of_the_chosen_url(run, service, path, target):
    assert run(tool(path=path, query=["k=v"], reach="public"), response()) == ok()
    assert service.requests[0].line == f"GET {target} HTTP/1.1"


def test_no_connection_to_a_chosen_origin_is_kept(run_waves, service):
    assert run_waves([[tool(reach="public")]] * 2, response()) == [ok()] * 2
    assert len(service.connections) == 2
