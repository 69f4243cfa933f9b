"""Using the gateway's console as a person does."""

from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect

expect.set_options(timeout=60_000)


@contextmanager
def visiting(browser, address, **options):
    """A fresh browser. No script may fail in it, and no address may be outside or hold a token."""
    faults, addresses = [], []
    with browser.new_context(**options) as context:
        context.set_default_timeout(60_000)
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("request", lambda request: addresses.append(request.url))
        page = context.new_page()
        page.goto(address)
        yield page
        assert faults == []
        assert {urlsplit(each).hostname for each in addresses} <= {"127.0.0.1", None}
        token = page.evaluate("sessionStorage.getItem('twincast-token')")
        assert not (token and token in " ".join(addresses))


def paste_token(page, token):
    page.locator("#token").fill(token)
    page.keyboard.press("Enter")


def press(where, name):
    where.get_by_role("button", name=name, exact=True).click()


def message_box(page):
    return page.locator(".message textarea")


def last_run(page):
    return page.get_by_role("article").last


def state_of(run):
    return run.get_by_role("status")


def listed(page):
    return page.locator("#list a")


def ask(page, message):
    expect(page.locator(".composer .primary")).to_be_enabled()
    count = page.get_by_role("article").count()
    message_box(page).fill(message)
    page.keyboard.press("Enter")
    return page.get_by_role("article").nth(count)


def look_again(page):
    """As when a person returns to a tab. The page would also do it by itself in a few seconds."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def lose_reply(route):
    route.fetch()
    route.abort()


@contextmanager
def not_syncing(page):
    """Keeps the page from learning what has become of its conversation."""
    page.route("**/api/conversation?*", lambda route: route.abort())
    yield
    page.unroute("**/api/conversation?*")
