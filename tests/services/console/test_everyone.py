"""The console in Korean, by keyboard, on a phone, and before axe-core."""

import re

from playwright.sync_api import expect

from services.accessibility import serious_faults
from services.console.deployment import on_the_cluster_only
from services.console.visits import (
    ask,
    last_run,
    look_again,
    message_box,
    press,
    state_of,
    visiting,
)

pytestmark = on_the_cluster_only

KEYS_OF_WORDS = """async () => {
    const keys = (table) => Object.entries(table).flatMap(([key, value]) =>
        typeof value === "object" ? keys(value).map((each) => `${key}.${each}`) : [key]);
    const [{ en }, { ko }] = [await import("./words/en.js"), await import("./words/ko.js")];
    return [keys(en), keys(ko)];
}"""


def test_it_speaks_korean_to_a_korean_browser(browser, gateway, person):
    with visiting(browser, gateway.console, locale="ko-KR") as page:
        expect(page.locator("html")).to_have_attribute("lang", "ko")
        expect(page.get_by_role("heading")).to_have_text("twincast 로그인")
        gateway.sign_in(page, person)
        run = ask(page, f"pay:100:{person} fail:{person}")
        expect(state_of(run)).to_have_text("승인 대기")
        press(run, "거부")
        expect(run.locator(".failure")).to_contain_text("모델 호출에 실패했습니다.")
        expect(run.locator(".steps .state")).to_have_text(["거부됨"])
        press(page, "booking")
        page.get_by_label("Seats").fill("99")
        press(page, "실행")
        expect(page.get_by_label("Seats")).to_have_accessible_description(re.compile("10 이하로"))
        english, korean = page.evaluate(KEYS_OF_WORDS)
        assert set(english) <= set(korean)


def test_enter_ends_a_hangul_syllable_without_sending(page):
    keyboard = page.context.new_cdp_session(page)
    message_box(page).fill("안")
    keyboard.send("Input.imeSetComposition", {"text": "녕", "selectionStart": 1, "selectionEnd": 1})
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
    page.keyboard.insert_text("녕하세요")
    page.keyboard.press("Enter")
    expect(page.locator(".asked")).to_have_text(["안녕하세요"])


def test_the_keyboard_alone_sends_approves_and_deletes(page, person):
    def tab_to(name, key):
        for _ in range(20):
            page.keyboard.press(key)
            if page.evaluate("document.activeElement.textContent") == name:
                return page.keyboard.press("Enter")
        raise AssertionError(f"{name} is out of reach.")

    page.keyboard.type(f"pay:100:{person}\n")
    expect(state_of(last_run(page))).to_have_text("approval_required")
    tab_to("Approve", "Shift+Tab")
    expect(state_of(last_run(page))).to_have_text("completed")
    tab_to("Delete", "Shift+Tab")
    expect(page.get_by_role("button", name="Keep it")).to_be_focused()
    tab_to("Delete for good", "Tab")
    expect(page.get_by_role("article")).to_have_count(0)
    expect(message_box(page)).to_be_focused()


def test_a_phone_has_a_menu_every_field_and_nothing_to_scroll_sideways(page):
    scrolling = """() => [...document.querySelectorAll("html, .transcript, .box, .form *")]
        .filter((node) => node.matches("html, div, fieldset, textarea"))
        .filter((node) => node.scrollWidth > node.clientWidth + 1
            || (node.closest(".box") && node.scrollHeight > node.clientHeight + 1))
        .map((node) => node.className || node.tagName)"""
    page.set_viewport_size({"width": 340, "height": 640})
    expect(state_of(ask(page, f"pay:100:{'long' * 40}"))).to_have_text("approval_required")
    expect(page.get_by_role("button", name="Approve")).to_be_in_viewport()
    assert page.evaluate(scrolling) == []
    press(page, "Menu")
    press(page, "booking")
    assert page.evaluate(scrolling) == []
    page.get_by_label("account").fill("1")
    page.get_by_role("button", name="Run", exact=True).scroll_into_view_if_needed()
    expect(page.get_by_label("Last words")).to_be_in_viewport()
    press(page, "Run")
    expect(last_run(page).locator(".outcome pre")).to_be_in_viewport()


def test_axe_finds_no_serious_fault(browser, gateway, person):
    with visiting(browser, gateway.console) as page:
        expect(page.locator("#token")).to_be_visible()
        faults = serious_faults(page)
        gateway.sign_in(page, person)
        expect(ask(page, f"balance balance pay:5:fail:{person} **rude**")).to_contain_text("unmet")
        expect(ask(page, f"pay:100:{person}").locator(".approval")).to_be_visible()
        faults += serious_faults(page)
        press(page, "Delete")
        faults += serious_faults(page)
        press(page, "Keep it")
        press(page, "booking")
        press(page, "Add to guests")
        press(page, "Run")
        expect(page.get_by_role("alert")).to_be_visible()
        gateway.revoke(page)
        look_again(page)
        expect(page.locator("#token")).to_be_visible()
        faults += serious_faults(page)
        page.set_viewport_size({"width": 390, "height": 800})
        assert faults + serious_faults(page) == []
