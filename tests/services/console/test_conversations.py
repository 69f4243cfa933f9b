"""Conversations are listed, have an address, last, belong to one person and can be deleted."""

from playwright.sync_api import expect
from support.gateway import eventually

from services.console.deployment import on_the_cluster_only
from services.console.visits import (
    ask,
    last_run,
    listed,
    look_again,
    lose_reply,
    message_box,
    press,
    state_of,
)
from twincast_gateway.store import content


def test_a_run_is_shown_as_it_happens_and_a_conversation_goes_on(page, gateway, person):
    run = ask(page, f"balance hold:{person}")
    expect(run.locator(".steps")).to_contain_text(["balance{}ok"])
    expect(run.locator("[aria-current=step]")).to_have_text("model")
    expect(state_of(run)).to_have_text("running")

    # Leaving and coming back tells nothing twice.
    press(page, "booking")
    press(page, "bank")
    gateway.bank.release(person)
    expect(state_of(run)).to_have_text("completed")
    expect(run.locator(".steps > li")).to_contain_text(["balance", "✓ civil 1accepted"])
    expect(run.locator(".steps > li")).to_have_count(2)

    expect(ask(page, "Once more")).to_contain_text("turn 2")
    press(page, "New conversation")
    rejected = ask(page, "Be rude")
    expect(state_of(rejected)).to_have_text("criteria_unmet")
    expect(rejected).to_contain_text("✗ civil 0")
    expect(rejected.locator(".answer")).to_contain_text("turn 1: Be rude")
    expect(listed(page)).to_contain_text(["Be rude", "balance hold"])


def test_a_conversation_and_its_draft_outlast_a_reload_going_back_and_a_restart(page, gateway):
    expect(ask(page, "첫 질문")).to_contain_text("turn 1")
    message_box(page).fill("Half a thought")
    page.reload()
    expect(page.locator(".answer")).to_contain_text(["turn 1: 첫 질문"])
    expect(message_box(page)).to_have_value("Half a thought")

    press(page, "New conversation")
    expect(message_box(page)).to_have_value("")
    page.go_back()
    expect(page.locator(".asked")).to_have_text(["첫 질문"])
    expect(message_box(page)).to_have_value("Half a thought")

    gateway.restart()
    page.reload()
    expect(page.locator(".asked")).to_have_text(["첫 질문"])
    expect(ask(page, "Next")).to_contain_text("turn 2: Next")


def test_only_its_owner_sees_a_conversation_and_can_delete_it(page, gateway, another_tab):
    expect(ask(page, "A private matter")).to_contain_text("turn 1")
    address = page.url
    stranger = another_tab(next(gateway.people))
    assert stranger.url == address
    expect(stranger.get_by_role("alert")).to_contain_text("no conversation at this address")
    expect(stranger.locator("#list-note")).to_have_text("None yet.")
    expect(ask(stranger, "Mine")).to_contain_text("turn 1: Mine")
    press(stranger, "Delete")
    press(stranger, "Delete for good")
    expect(listed(stranger)).to_have_count(0)

    own = another_tab()
    expect(own.locator(".asked")).to_have_text(["A private matter"])
    expect(state_of(ask(own, "pay:100:deleted"))).to_have_text("approval_required")
    press(own, "Delete")
    press(own, "Delete for good")
    expect(own.locator("#list-note")).to_have_text("None yet.")
    look_again(page)
    expect(page.get_by_role("article")).to_have_count(0)
    expect(ask(page, "Forgotten?")).to_contain_text("turn 1")
    press(page, "Runs")
    expect(listed(page).locator(".state")).to_have_text(["completed", "cancelled", "completed"])


def test_a_conversation_is_not_deleted_under_a_run(page, gateway, person):
    run = ask(page, f"hold:{person}")
    eventually(lambda: gateway.bank.held[person])
    press(page, "Delete")
    press(page, "Delete for good")
    expect(page.get_by_role("dialog")).to_contain_text("still under way")
    page.keyboard.press("Escape")
    press(run, "Cancel run")
    expect(state_of(run)).to_have_text("cancelled")


def test_an_old_turn_is_shown_as_its_guards_left_it(page, gateway, person):
    expect(ask(page, "balance of 4111 1111 1111 1111")).to_contain_text("turn 1")
    denied = ask(page, "My password is hunter2")
    expect(denied.locator(".failure")).to_contain_text("rule 3 under guards")
    for record in gateway.runs_of(person):
        gateway.site.query(
            lambda db, id: content.erase(db, [id], but_journal=False), record["run_id"]
        )
    page.reload()
    expect(page.locator(".asked")).to_contain_text(["balance of [card]", "A guard denied this"])
    expect(page.locator(".answer")).to_contain_text(["turn 1: balance of [card]"])
    expect(page.locator(".steps").first).to_contain_text("balanceok")
    expect(listed(page)).to_contain_text(["balance of [card]"])


def test_another_clients_stored_turns_are_shown_and_can_be_deleted(page, gateway, person):
    client = gateway.client(person, "bank")
    for text in ("From a script", "balance"):
        client.call(input=text, session="ticket-7")
    press(page, "Runs")
    expect(listed(page)).to_contain_text(["balance", "bank"])
    ids = [record["run_id"][:8] for record in gateway.runs_of(person)]
    expect(listed(page)).to_contain_text(ids)
    listed(page).last.click()
    expect(page.locator(".answer")).to_contain_text(["turn 1: From a script", "turn 2: balance"])
    expect(page.locator(".news")).to_contain_text("began in another client")
    press(page, "Delete")
    press(page, "Delete for good")
    expect(page.get_by_role("article")).to_have_count(0)
    assert "turn 1" in client.call(input="Again", session="ticket-7")["final_output"]


def test_long_lists_and_conversations_come_a_page_at_a_time(page, gateway, person):
    client = gateway.client(person, "bank")
    paused = client.call(input=f"pay:100:{person}")["run_id"]
    for number in range(30):
        client.call(input=f"Message {number}.", session="long")
    page.goto(f"{gateway.console}#w/bank/long")
    expect(page.get_by_role("article")).to_have_count(20)
    expect(page.locator(".answer")).to_have_count(20)
    expect(last_run(page).locator(".answer")).to_be_in_viewport()
    press(page, "Show earlier messages")
    expect(page.locator(".asked")).to_have_text([f"Message {number}." for number in range(30)])

    press(page, "Runs")
    press(page, "Older")
    listed(page).filter(has_text="approval_required").click()
    press(page, "Approve")
    expect(state_of(last_run(page))).to_have_text("completed")
    expect(listed(page).locator(".state")).to_have_text(["completed"])
    assert person in client.call(run_id=paused)["final_output"]


@on_the_cluster_only
def test_a_slow_or_failing_gateway_does_not_show_a_conversation_as_empty(page):
    expect(ask(page, "Still there")).to_contain_text("turn 1")
    held = []
    page.route("**/api/conversation?*", lambda route: held.append(route))
    page.reload()
    expect(page.locator(".welcome")).to_have_text("Loading…")
    for _ in range(2):
        with page.expect_request("**/api/conversation?*"):
            look_again(page)
    held[0].fulfill(status=503)
    expect(page.get_by_role("alert")).to_contain_text("answered with 503")
    held[1].continue_()
    expect(page.locator(".answer")).to_contain_text("Still there")
    expect(page.get_by_role("alert")).to_have_count(0)


@on_the_cluster_only
def test_an_answer_is_not_lost_with_a_response(page):
    page.route("**/api/runs/*", lose_reply)
    run = ask(page, "Through a break")
    expect(run.get_by_role("alert")).to_contain_text("cannot be reached")
    page.unroute_all(behavior="wait")
    expect(run.locator(".answer")).to_contain_text("Through a break")
    expect(run.get_by_role("alert")).to_have_count(0)
