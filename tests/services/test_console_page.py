"""The console's page in Chromium, on a gateway whose model does what each message tells it."""

import json
import select
import socket

import pytest
from playwright.sync_api import expect
from support.bank import running_bank, write_bank
from support.gateway import Site, eventually

from services.browser import chromium
from services.console import ask, last_run, sign_in, visiting
from twincast.snapshot import load_snapshot

JUDGE = """
judge:
  retries: 0
  criteria:
    civil: {not_matches: rude}
"""
ECHO = """
input_schema:
  type: object
  properties:
    account: {type: integer, description: The account's number}
    note: {type: string}
    urgent: {type: boolean}
    tags: {type: array, items: {type: string}}
  required: [account]
output_schema: {type: object}
graph:
  nodes:
    size: {route: {large: {at: input.account, minimum: 100}}}
  output: "{{ input }}"
"""
# A template that is careless in every way. Its target is a socket of this test.
PRYING = """
<p id="seen"></p><img src="http://TARGET/image"><link rel="preconnect" href="http://TARGET">
<link rel="stylesheet" href="http://TARGET/style"><iframe src="http://TARGET/frame"></iframe>
<form action="http://TARGET/form"></form><a href="http://TARGET/link">Leave</a>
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
def bank():
    with running_bank() as bank:
        yield bank


@pytest.fixture(scope="module")
def site(bank, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    site = Site(folder, {"workflows": {"bank": bank.settings("alice", "bob", "carol")}})
    site.deploy(write_bank(folder / "bank", more=JUDGE))
    (folder / "workflow.yaml").write_text(f"twincast: 1\nname: echo\nversion: 1.0.0{ECHO}")
    site.deploy(load_snapshot(folder))
    return site


@pytest.fixture(scope="module")
def gateway(site):
    with site.serving() as gateway:
        yield gateway


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def signed_out(browser, gateway):
    with visiting(browser, f"{gateway.url}/console") as page:
        yield page


@pytest.fixture
def page(signed_out, site):
    sign_in(signed_out, site.token("alice", "bank", "echo"))
    expect(signed_out.locator("#caller")).to_have_text("alice")
    return signed_out


def state_of(run):
    return run.get_by_role("status")


def test_a_run_is_shown_as_it_happens_and_a_conversation_goes_on(page, bank):
    run = ask(page, "balance hold:shown <b>굵게</b>")
    expect(run.locator(".steps")).to_contain_text(["balance{}ok"])
    expect(run.locator("[aria-current=step]")).to_have_text("model")
    expect(state_of(run)).to_have_text("running")

    # Leaving and coming back tells nothing twice.
    page.get_by_role("button", name="echo", exact=True).click()
    page.get_by_role("button", name="bank", exact=True).click()
    bank.release("shown")
    expect(state_of(run)).to_have_text("completed")
    expect(run.locator(".steps > li")).to_contain_text(["balance", "✓ civil 1accepted"])
    expect(run.locator(".steps > li")).to_have_count(2)
    expect(run.locator(".answer")).to_contain_text("<b>굵게</b>")

    expect(ask(page, "Once more")).to_contain_text("turn 2")
    page.get_by_role("button", name="New conversation").click()
    rejected = ask(page, "Be rude")
    expect(state_of(rejected)).to_have_text("criteria_unmet")
    expect(rejected).to_contain_text("✗ civil 0")
    expect(rejected.locator(".answer")).to_contain_text("turn 1: Be rude")


def test_each_call_takes_an_answer_of_its_own_and_a_run_can_be_cancelled(page, bank):
    run = ask(page, "pay:12345678901234567891:yes pay:200:no")
    expect(run.locator(".approval")).to_contain_text("12345678901234567891")
    expect(page.get_by_role("textbox", name="Message to")).to_be_focused()
    run.get_by_role("button", name="Approve").dblclick(delay=200)
    expect(run.locator(".approval")).to_contain_text('"no"')
    page.keyboard.press("Enter")
    run.get_by_role("button", name="Deny").press("Enter")
    expect(state_of(run)).to_have_text("completed")
    expect(run.locator(".steps .state")).to_have_text(["ok", "blocked", "accepted"])
    assert (bank.transfers.count("yes"), bank.transfers.count("no")) == (1, 0)

    run = ask(page, "hold:cancelled")
    eventually(lambda: bank.held["cancelled"])
    run.get_by_role("button", name="Cancel run").click()
    expect(state_of(run)).to_have_text("cancelled")


def test_a_write_that_is_cancelled_under_way_is_shown_as_one_that_may_have_happened(page, bank):
    run = ask(page, "pay:100:hold:midway")
    run.get_by_role("button", name="Approve").click()
    eventually(lambda: bank.held["midway"])
    run.get_by_role("button", name="Cancel run").click()
    expect(run.locator(".warning")).to_have_text(
        "The call of transfer may have happened. Check the service."
    )
    expect(run.locator(".steps .state")).to_have_text(["may have happened"])
    expect(run.locator(".failure")).to_have_text("cancelledThe run was cancelled.")
    expect(page.locator("#runs .entry").first).to_contain_text("A write may have happened")


def test_enter_ends_a_hangul_syllable_without_sending(page):
    keyboard = page.context.new_cdp_session(page)
    box = page.get_by_role("textbox", name="Message to")
    box.fill("안")
    keyboard.send("Input.imeSetComposition", {"text": "녕", "selectionStart": 1, "selectionEnd": 1})
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
    page.keyboard.insert_text("녕하세요")
    page.keyboard.press("Enter")
    expect(page.locator(".asked")).to_have_text(["안녕하세요"])


def test_json_input_has_a_form_and_an_editor_that_round_no_number(page):
    page.get_by_role("button", name="echo", exact=True).click()
    page.get_by_label("account").fill("12345678901234567891")
    page.get_by_label("note").fill('"쉼표", 따옴표')
    page.get_by_label("urgent").select_option("false")
    page.get_by_label("tags").fill("a, b")
    page.keyboard.press("Enter")
    assert "Write JSON" in page.get_by_label("tags").evaluate("box => box.validationMessage")
    page.get_by_label("tags").fill("")
    page.keyboard.press("Enter")
    output = last_run(page).locator(".outcome pre").inner_text()
    given = {"account": 12345678901234567891, "note": '"쉼표", 따옴표', "urgent": False}
    assert json.loads(output) == given
    expect(last_run(page).locator(".steps")).to_contain_text("took large")

    page.get_by_role("button", name="Edit as JSON").click()
    editor = page.get_by_label("Input as JSON")
    assert json.loads(editor.input_value()) == given
    editor.fill('{"account": ')
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("This workflow takes JSON")
    expect(editor).to_have_value('{"account": ')
    editor.fill('{"account": "one"}')
    page.keyboard.press("Control+Enter")
    expect(state_of(last_run(page))).to_have_text("invalid_input")


def test_another_clients_run_is_approved_here_and_keeps_its_answer(signed_out, site, gateway):
    client = gateway.caller(site.token("bob", "bank", "echo"), "bank")
    paused = client.call(input="pay:100:elsewhere")["run_id"]
    for account in range(30):
        gateway.caller(client.token, "echo").call(input={"account": account})
    sign_in(signed_out, client.token)
    signed_out.get_by_role("button", name="Older").click()
    signed_out.get_by_role("button", name="approval_required").click()
    signed_out.get_by_role("button", name="Approve").click()
    expect(state_of(last_run(signed_out))).to_have_text("completed")
    expect(signed_out.locator("#runs .state")).to_have_text(["completed"])
    assert "elsewhere" in client.call(run_id=paused)["final_output"]


def test_a_refused_token_is_explained_and_costs_no_conversation(signed_out, site):
    sign_in(signed_out, "토큰")
    expect(signed_out.get_by_role("alert")).to_contain_text("only ASCII")
    sign_in(signed_out, "unknown")
    expect(signed_out.get_by_role("alert")).to_contain_text("not one of this gateway's")
    token = site.token("carol", "bank")
    sign_in(signed_out, f" Bearer {token} ")
    expect(ask(signed_out, "First")).to_contain_text("turn 1")

    signed_out.get_by_role("textbox", name="Message to").fill("Second")
    site.report("token", "revoke", token)
    signed_out.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(signed_out.get_by_role("alert")).to_contain_text("revoked")
    sign_in(signed_out, site.token("carol", "bank"))
    signed_out.get_by_role("button", name="Send").click()
    expect(last_run(signed_out)).to_contain_text("turn 2: Second")

    signed_out.get_by_role("button", name="Sign out").click()
    expect(signed_out.get_by_label("Token")).to_be_visible()
    assert signed_out.evaluate("sessionStorage.length + localStorage.length") == 0
    expect(signed_out.locator(".turn")).to_have_count(0)


def test_a_broken_connection_is_waited_out(page):
    page.route("**/api/runs/*", lambda route: route.abort())
    run = ask(page, "Through a break")
    expect(run.get_by_role("alert")).to_contain_text("cannot be reached")
    page.unroute("**/api/runs/*")
    expect(state_of(run)).to_have_text("completed")
    expect(run.get_by_role("alert")).to_have_count(0)


def test_a_narrow_screen_has_a_menu_and_nothing_to_scroll_sideways(page):
    page.set_viewport_size({"width": 340, "height": 640})
    expect(state_of(ask(page, f"pay:100:{'long' * 40}"))).to_have_text("approval_required")
    overflow = "node => node.scrollWidth - node.clientWidth"
    assert [page.locator(each).evaluate(overflow) for each in ("html", ".transcript")] == [0, 0]
    page.get_by_role("button", name="Menu").click()
    page.get_by_role("button", name="echo", exact=True).click()
    expect(page.get_by_label("account")).to_be_visible()


def heard_by(listener):
    """The first bytes of each connection."""
    while select.select([listener], [], [], 1)[0]:
        with listener.accept()[0] as connection:
            yield connection.recv(100) if select.select([connection], [], [], 1)[0] else b""


def test_a_page_reaches_neither_the_console_nor_the_network(page, browser):
    show = """async (content) => {
        const { report } = await import("/console/report.js");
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
