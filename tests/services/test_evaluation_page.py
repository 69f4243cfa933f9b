"""The page of `twincast eval` in a real browser."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect
from support.evaluations import (
    AWKWARD,
    awkward_case,
    case,
    compared,
    evaluation,
    one_of_each_kind,
    run,
)

from services.accessibility import serious_faults
from twincast.evaluate.report.page import write_page
from twincast.phrases import visible

LONG_AND_AWKWARD = AWKWARD + "w" * 500


@pytest.fixture
def visit(browser):
    """Opens a file, and in the end checks that it asked for nothing else and logged nothing."""
    trouble = []

    def open_page(path, anchor="", **options):
        page = contexts.enter_context(browser.new_context(**options)).new_page()
        page.on("request", lambda sent: sent.is_navigation_request() or trouble.append(sent))
        for event in ("pageerror", "console"):
            page.on(event, lambda what: trouble.append(what))
        page.goto(path.as_uri() + anchor)
        return page

    with ExitStack() as contexts:
        yield open_page
    assert trouble == []


@pytest.fixture(scope="module")
def long_page(tmp_path_factory):
    """More regressions than are shown at first. The first and the last hold awkward text."""
    filling = [
        case(f"order {n}", run("failed", f"Answer <{n}>"), old_runs=[], change="regressed")
        for n in range(150)
    ]
    results = [awkward_case(LONG_AND_AWKWARD), *one_of_each_kind(), *filling, awkward_case()]
    path = tmp_path_factory.mktemp("page") / "long.html"
    with path.open("w", encoding="utf-8") as file:
        write_page(evaluation(results, **compared()), file)
    return path


def listed(page):
    return page.locator(".entry > summary > strong:visible")


def test_the_keyboard_filters_pages_and_opens_the_cases(visit, long_page):
    page = visit(long_page)
    expect(listed(page)).to_have_count(107)
    page.get_by_role("button", name="Show more").press("Enter")
    expect(listed(page)).to_have_count(160)
    expect(page.locator(":focus strong")).to_have_text("order 98")
    page.keyboard.press("/")
    page.keyboard.insert_text("ANSWER <149>")
    expect(listed(page)).to_have_text(["order 149"])
    expect(page.get_by_role("status")).to_have_text("1 case matches.")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".answer:visible")).to_have_text("Answer <149>")
    page.get_by_role("searchbox").clear()
    page.get_by_role("radio", name="Improved").press("ArrowRight")
    expect(listed(page)).to_contain_text(["drifted", "mended", "steady"])


def test_a_link_opens_its_case_though_that_is_late_or_filtered_out(visit, long_page):
    page = visit(long_page, "#case-order%20140", permissions=["clipboard-read", "clipboard-write"])
    linked = page.locator(":target")
    expect(linked.locator(".answer")).to_be_in_viewport()
    linked.get_by_role("button", name="Copy").click()
    expect(linked.get_by_role("button")).to_have_text("Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == "twincast record 'my desk' --case 'order 140'"
    page.get_by_role("searchbox").fill("answer <145>")
    expect(listed(page)).to_have_text(["order 145"])
    page.locator(".twins").get_by_role("link", name="drifted").click()
    expect(linked.locator("mark:visible")).to_have_text(".0")


@pytest.mark.parametrize("scripts", [True, False])
def test_awkward_text_is_text_and_fits_a_phone(visit, long_page, scripts):
    page = visit(long_page, viewport={"width": 360, "height": 700}, java_script_enabled=scripts)
    if scripts:
        page.get_by_role("searchbox").fill("한글")
    late = page.locator(".cases").first.locator(".case").last
    late.locator("summary").first.click()
    expect(late.locator(".answer .text:visible")).to_have_text(visible(AWKWARD))
    expect(page.locator(".answer .text").first).to_have_text(visible(LONG_AND_AWKWARD))
    assert page.locator("img").count() == 0
    assert page.evaluate("[window.broken, document.documentElement.scrollWidth]") == [None, 360]


def test_every_kind_of_case_is_accessible(visit, tmp_path):
    path = tmp_path / "page.html"
    with path.open("w", encoding="utf-8") as file:
        write_page(evaluation([awkward_case(), *one_of_each_kind()], **compared()), file)
    page = visit(path)
    page.locator("details").evaluate_all("all => all.forEach((each) => each.open = true)")

    assert serious_faults(page) == []
