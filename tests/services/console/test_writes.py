"""A message starts one run, and what the page says of a call is true in every tab."""

import re

import pytest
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
    not_syncing,
    press,
    state_of,
)


def test_each_call_takes_an_answer_of_its_own(page, gateway, person):
    run = ask(page, f"pay:12345678901234567891:yes-{person} pay:200:no-{person}")
    expect(run.locator(".approval")).to_contain_text("12345678901234567891")
    expect(run.locator(".steps")).to_contain_text("transfer needs approval")
    expect(message_box(page)).to_be_focused()
    run.get_by_role("button", name="Approve").dblclick(delay=200)
    expect(run.locator(".approval")).to_contain_text('"no-')
    page.keyboard.press("Enter")
    run.get_by_role("button", name="Deny").press("Enter")
    expect(state_of(run)).to_have_text("completed")
    expect(run.locator(".steps .state")).to_have_text(["ok", "denied", "accepted"])
    expect(run.locator(".cause")).to_have_text("The call was denied, so it was not sent.")
    expect(run.locator(".decision h3")).to_contain_text(["Approved", "Denied"])
    assert [each for each in gateway.bank.transfers if each.endswith(person)] == [f"yes-{person}"]


def test_a_write_that_is_cancelled_under_way_may_have_happened(page, gateway, person, another_tab):
    run = ask(page, f"pay:100:hold:{person}")
    press(run, "Approve")
    eventually(lambda: gateway.bank.held[person])
    other = another_tab()
    press(run, "Cancel run")
    for tab in (page, other):
        expect(tab.locator(".warning")).to_have_text(
            "The call of transfer may have happened. Check the service."
        )
        expect(tab.locator(".steps .state")).to_have_text(["may have happened"])
        expect(tab.locator(".failure")).to_have_text("cancelledThe run was cancelled.")
        expect(listed(tab)).to_contain_text(["A write may have happened"])
        expect(tab.get_by_role("button", name="Retry")).to_have_count(0)
    ask(page, "Never mind")
    expect(listed(page)).to_contain_text([re.compile("completed.*A write may have happened")])


@pytest.mark.parametrize("reloads", [False, True], ids=["at once", "after a reload"])
def test_sending_again_after_a_lost_reply_writes_once(page, gateway, person, reloads):
    with not_syncing(page):
        page.route("**/api/runs", lose_reply, times=1)
        run = ask(page, f"pay:5:{person}")
        expect(page.get_by_role("alert")).to_contain_text("it will not run twice")
        if reloads:
            page.reload()
        press(page, "Send")
        expect(state_of(run)).to_have_text("completed")
    expect(message_box(page)).to_have_value("")
    assert (len(gateway.runs_of(person)), gateway.bank.transfers.count(person)) == (1, 1)

    # The same words again are another message.
    expect(ask(page, f"pay:5:{person}")).to_contain_text("turn 2")


@on_the_cluster_only
def test_a_message_whose_reply_was_lost_turns_up_by_itself(page):
    page.route("**/api/runs", lose_reply, times=1)
    expect(ask(page, "Did it arrive?")).to_contain_text("turn 1")
    expect(message_box(page)).to_have_value("")
    expect(page.get_by_role("alert")).to_have_count(0)


@on_the_cluster_only
def test_a_form_whose_reply_was_lost_runs_again_only_on_request(page, gateway, person):
    press(page, "booking")
    page.get_by_label("account").fill("1")
    with not_syncing(page):
        page.route("**/api/runs", lose_reply, times=1)
        press(page, "Run")
        expect(page.get_by_role("alert")).to_contain_text("it will not run twice")
    look_again(page)
    expect(page.locator(".composer")).to_contain_text("This input did arrive")
    page.clock.set_fixed_time(page.evaluate("Date.now() / 1000 + 60"))
    page.reload()
    expect(state_of(last_run(page))).to_have_text("completed")
    press(page, "Run")
    expect(page.locator(".composer")).to_contain_text("This input did arrive")
    assert len(gateway.runs_of(person)) == 1
    press(page, "Run it once more")
    expect(page.get_by_role("article")).to_have_count(2)


@on_the_cluster_only
def test_a_reply_that_hangs_holds_up_nothing_else(page, person):
    def hang_reply(route):
        if route.request.method != "POST":
            return route.continue_()
        route.fetch()
        return look_again(page)

    page.route(re.compile("/api/runs"), hang_reply)
    run = ask(page, f"pay:100:{person} pay:200:second")
    press(run, "Approve")
    expect(run.locator(".approval")).to_contain_text("second")
    press(run, "Cancel run")
    expect(run.locator(".approvals")).to_contain_text("Not sent")
    expect(ask(page, "Next")).to_contain_text("turn 1")


def test_a_call_inside_a_sub_workflow_waits_and_is_not_sent_alone(page, gateway, person):
    press(page, "payroll")
    run = ask(page, person)
    expect(run.locator(".steps .state")).to_have_text(["waits for approval"])
    expect(run.locator(".cause")).to_have_count(0)
    press(run, "Approve")
    expect(run.locator(".decision")).to_be_visible()
    expect(run.locator(".approval")).to_be_visible()
    press(run, "Cancel run")
    expect(run.locator(".decision h3")).to_contain_text(["Not sent", "Not sent"])
    expect(run.locator(".steps .state")).to_have_text(["unfinished"])
    assert person not in gateway.bank.transfers


@on_the_cluster_only
def test_a_double_click_on_run_starts_one_run(page, gateway, person):
    press(page, "booking")
    page.get_by_label("account").fill("1")
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 1"))
    page.get_by_role("button", name="Run", exact=True).dblclick(delay=100)
    expect(state_of(last_run(page))).to_have_text("completed")
    with page.expect_response("**/api/runs"):
        page.get_by_label("account").press("Enter")
    assert len(gateway.runs_of(person)) == 1

    page.clock.fast_forward(5000)
    press(page, "Run")
    expect(page.get_by_role("article")).to_have_count(2)


def test_a_second_tab_is_told_that_the_call_was_already_approved(
    page, gateway, person, another_tab
):
    expect(ask(page, f"pay:100:{person}").locator(".approval")).to_be_visible()
    late, watching = another_tab(), another_tab()
    expect(watching.locator(".approval")).to_be_visible()
    expect(late.locator(".approval")).to_be_visible()
    with not_syncing(late):
        press(page, "Approve")
        expect(state_of(last_run(page))).to_have_text("completed")
        press(late, "Deny")
        look_again(watching)
        for tab in (late, watching):
            expect(tab.locator(".decision")).to_contain_text("Already approved")
            expect(tab.locator(".decision")).to_contain_text(person)
            expect(tab.locator(".steps .state")).to_have_text(["ok", "accepted"])
            expect(tab.get_by_role("button", name="Approve")).to_have_count(0)
            expect(tab.get_by_role("alert")).to_have_count(0)
    assert gateway.bank.transfers.count(person) == 1


def test_a_call_whose_run_was_cancelled_elsewhere_was_not_sent(page, gateway, person):
    run = ask(page, f"pay:100:{person}")
    expect(run.locator(".approval")).to_be_visible()
    gateway.site.command("runs", gateway.runs_of(person)[0]["run_id"], "--cancel")
    look_again(page)
    expect(run.locator(".decision")).to_contain_text("Not sent")
    assert person not in gateway.bank.transfers


def test_a_call_that_is_blocked_or_fails_gives_the_cause_and_the_fix(page, person):
    run = ask(page, f"balance balance pay:5:fail:{person} guess:0:nonesuch")
    expect(state_of(run)).to_have_text("completed")
    expect(run.locator(".steps")).to_contain_text("balance may be called at most 1 time")
    blocked, failed, invalid = run.locator(".cause").all_text_contents()
    assert "its limit of calls (1) is reached" in blocked
    assert "HTTP 401" in failed
    assert "BANK_URL in the gateway's configuration" in failed
    assert "There is no tool named nonesuch" in invalid
    expect(run).not_to_contain_text("guards[")

    press(page, "far")
    expect(ask(page, "balance").locator(".cause")).to_contain_text("with TWINCAST_ALLOW_LOCAL")


def test_a_run_stays_paused_while_a_variable_is_missing(page, gateway, person):
    run = ask(page, f"pay:100:{person}")
    expect(run.locator(".approval")).to_be_visible()
    with gateway.reconfigured(lambda each: each["workflows"]["bank"]["caller_env"].pop(person)):
        press(run, "Approve")
        expect(run.get_by_role("alert")).to_contain_text("ACCOUNT_KEY")
        assert [record["state"] for record in gateway.runs_of(person)] == ["paused"]
    press(run, "Approve")
    expect(run.get_by_role("alert")).to_have_count(0)
    expect(state_of(run)).to_have_text("completed")
    assert gateway.bank.transfers.count(person) == 1


def test_a_model_error_can_be_retried_unless_a_write_came_before_it(page, person):
    failed = ask(page, f"balance fail:first-{person}")
    expect(state_of(failed)).to_have_text("model_error")
    press(failed, "Retry")
    expect(last_run(page).locator(".answer")).to_contain_text("turn 1: balance fail:first")
    expect(failed.get_by_role("button", name="Retry")).to_be_hidden()

    wrote = ask(page, f"pay:5:{person} fail:second-{person}")
    expect(wrote.locator(".warning")).to_contain_text("transfer was carried out before")
    expect(wrote.get_by_role("button", name="Retry")).to_have_count(0)
