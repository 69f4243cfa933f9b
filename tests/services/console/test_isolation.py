"""A report runs its scripts in the console, and reaches nothing from there."""

import select
import socket

import pytest
from playwright.sync_api import expect

from services.browser import chromium
from services.console.deployment import on_the_cluster_only

# A template that is careless in every way. Its target is a socket of this test.
PRYING = """
<p id="seen"></p><img src="http://TARGET/image"><link rel="preconnect" href="http://TARGET">
<link rel="stylesheet" href="http://TARGET/style"><iframe src="http://TARGET/frame"></iframe>
<form action="http://TARGET/form"></form><a href="http://TARGET/link" download>Leave</a>
<script>
  const attempts = {
    console: () => top.document.title, holder: () => parent.document.title,
    token: () => sessionStorage.length, cookie: () => document.cookie,
    window: () => open("http://TARGET/window").name,
    top: () => { top.location = "http://TARGET/"; },
    fetch: () => fetch("http://TARGET/fetch", { mode: "no-cors" }),
    gateway: () => fetch("/health", { mode: "no-cors" }),
  };
  (async () => {
    const reached = [];
    for (const [name, attempt] of Object.entries(attempts)) {
      try { await attempt(); reached.push(name); } catch {}
    }
    document.forms[0].submit();
    seen.textContent = `reached: [${reached}]`;
  })();
</script>
"""


@pytest.fixture(scope="module")
def browser():
    with chromium(whole=True) as browser:
        yield browser


def heard_by(listener):
    """The first bytes of each connection."""
    while select.select([listener], [], [], 1)[0]:
        with listener.accept()[0] as connection:
            yield connection.recv(100) if select.select([connection], [], [], 1)[0] else b""


@on_the_cluster_only
def test_a_page_reaches_neither_the_console_nor_the_network(page, browser):
    show = """async (content) => {
        const { report } = await import("/console/run/report.js");
        document.querySelector(".transcript").append(report({ title: "Prying", content }));
    }"""
    with socket.create_server(("127.0.0.1", 0)) as target:
        page.evaluate(show, PRYING.replace("TARGET", f"127.0.0.1:{target.getsockname()[1]}"))
        report = page.frame_locator("iframe").frame_locator("iframe")
        expect(report.locator("#seen")).to_have_text("reached: []")
        report.get_by_text("Leave").click()
        expect(report.locator("#seen")).to_have_count(0)
        connections = list(heard_by(target))
    assert not any(connections)
    # Before it knew Connection-Allowlist, Chromium connected ahead of a navigation that it refused.
    assert connections == [] or int(browser.version.split(".")[0]) < 156
