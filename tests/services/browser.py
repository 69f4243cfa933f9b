"""A headless Chromium, driven by Playwright."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager

from playwright.sync_api import Browser, sync_playwright

from . import downloads
from .servers import HOST

_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    # In spite of those it calls Google's autofill and update services. So it can resolve no name
    # but ours, and has no proxy to do that for it.
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}",
    "--no-proxy-server",
]


@contextmanager
def chromium(*, whole: bool = False) -> Iterator[Browser]:
    """Chromium's headless shell where there is one, or with `whole` the browser that people use.

    The shell draws pages with the same engine, and opens a window at a fraction of the cost. Only
    the whole browser prints and connects ahead of a request, so tests of those ask for it.
    """
    program = downloads.chromium(whole=whole)
    with (
        tempfile.TemporaryDirectory(prefix="twincast-chromium-") as folder,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(
            executable_path=program,
            args=["--disable-gpu", *_QUIET],
            # It would keep crash reports and desktop settings in the user's home.
            env={**os.environ, "XDG_CACHE_HOME": folder, "XDG_CONFIG_HOME": folder},
        )
        with closing(browser):
            yield browser
