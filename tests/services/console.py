"""Using the gateway's console as a person does."""

from contextlib import contextmanager

from playwright.sync_api import expect

expect.set_options(timeout=60_000)


@contextmanager
def visiting(browser, address, **options):
    """A fresh tab. No script of the console may fail in it, and no address may hold a token."""
    faults, addresses = [], []
    with browser.new_context(**options) as context:
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: addresses.append(request.url))
        page.goto(address)
        yield page
        assert faults == []
        token = page.evaluate("sessionStorage.getItem('twincast-token')")
        assert not (token and token in " ".join(addresses))


def sign_in(page, token):
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")


def last_run(page):
    return page.get_by_role("article").last


def ask(page, message):
    page.get_by_role("textbox", name="Message to").fill(message)
    page.keyboard.press("Enter")
    return page.get_by_role("article").filter(has_text=message)
