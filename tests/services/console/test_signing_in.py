"""Signing in with a token or with the OAuth issuer, and what happens when a token lapses."""

from playwright.sync_api import expect
from support.gateway import eventually

from services.console.visits import (
    ask,
    last_run,
    look_again,
    message_box,
    paste_token,
    press,
    visiting,
)
from services.issuer import CONSOLES, running_issuer


def test_a_token_that_is_revoked_in_mid_sentence_takes_no_focus(page, gateway, person):
    expect(ask(page, "First")).to_contain_text("turn 1")
    page.keyboard.type("Half a ")
    gateway.revoke(page)
    look_again(page)
    expect(page.locator("#refusal")).to_contain_text("revoked")
    page.keyboard.type("sentence")
    page.keyboard.press("Enter")
    expect(page.locator(".composer").get_by_role("alert")).to_contain_text("Sign in again")
    expect(message_box(page)).to_be_focused()
    expect(page.locator("#token")).to_have_value("")

    gateway.sign_in(page, person)
    expect(message_box(page)).to_have_value("Half a sentence")
    press(page, "Send")
    expect(last_run(page)).to_contain_text("turn 2: Half a sentence")


def test_signing_out_leaves_nothing_in_the_tab(page, gateway):
    expect(ask(page, "Secret")).to_contain_text("turn 1")
    message_box(page).fill("Unsent")
    press(page, "Sign out")
    expect(page.locator("#token")).to_be_visible()
    assert page.url == gateway.console
    assert not any(page.evaluate("Object.values({ ...sessionStorage, ...localStorage })"))
    expect(page.get_by_role("article")).to_have_count(0)


def test_the_gateways_own_address_leads_to_the_console_which_explains_a_wrong_token(
    browser, gateway, person
):
    with visiting(browser, gateway.front.url) as page:
        paste_token(page, "토큰")
        expect(page.get_by_role("alert")).to_contain_text("only ASCII")
        paste_token(page, "tcg_unknown")
        expect(page.get_by_role("alert")).to_contain_text("not one of this gateway's")
        paste_token(page, f" Bearer {gateway.site.token(person, 'bank')} ")
        expect(page.locator("#caller")).to_have_text(person)


def test_a_sign_in_that_is_declined_or_was_begun_elsewhere_is_explained(browser, cluster):
    with visiting(browser, f"{cluster.console}?code=anothers&state=anothers") as page:
        expect(page.get_by_role("alert")).to_contain_text("not begun in this tab")
        assert page.url == cluster.console
        press(page, "Sign in with your organisation")
        page.get_by_text("Decline").click()
        expect(page.get_by_role("alert")).to_contain_text("access_denied")

        cluster.sign_in(page, next(cluster.people))
        press(page, "Sign out")
        press(page, "Sign in with your organisation")
        expect(page.get_by_label("Name", exact=True)).to_be_visible()
        page.goto(cluster.console)


def test_a_client_with_a_secret_renews_a_signed_token_by_itself(browser, cluster):
    person = next(cluster.people)
    options = {"audience": cluster.front.url, "scope": "work", "lifetimes": {person: 3}}

    def trust(settings):
        client = {"client_id": "private-console", "client_secret": CONSOLES["private-console"]}
        settings["oauth"] |= {"issuer": issuer.url, "introspection": None, "console": client}

    with (
        running_issuer({}, jwt=True, console=cluster.console, **options) as issuer,
        cluster.reconfigured(trust),
        visiting(browser, cluster.console) as page,
    ):
        cluster.sign_in(page, person)
        first = page.evaluate("sessionStorage.getItem('twincast-token')")
        client = cluster.replicas[0].caller(first, "bank")
        eventually(lambda: client.post({}).status_code == 401)
        expect(ask(page, "Still me")).to_contain_text("turn 1")
        expect(page.locator("#sign-in-page")).to_be_hidden()
    assert not any(first in replica.output() for replica in cluster.replicas)
