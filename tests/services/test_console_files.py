"""The console in Chromium, with a workflow that streams its answer and takes and returns files."""

import pytest
from playwright.sync_api import expect
from support.gateway import Site
from support.scribe import PLAN, png, running_scribe, write_scribe

from services.browser import chromium
from services.console import ask, sign_in, visiting


@pytest.fixture(scope="module")
def scribe():
    with running_scribe() as scribe:
        yield scribe


@pytest.fixture(scope="module")
def signed_in(scribe, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    site = Site(folder, {"workflows": {"scribe": scribe.settings()}})
    site.deploy(write_scribe(folder))
    with (
        site.serving("--runners", "1") as gateway,
        chromium() as browser,
        visiting(browser, f"{gateway.url}/console") as page,
    ):
        sign_in(page, site.token("alice", "scribe"))
        yield page


@pytest.fixture
def page(signed_in):
    signed_in.get_by_role("button", name="New conversation").click()
    return signed_in


def test_the_answer_grows_and_is_withdrawn(page, scribe):
    run = ask(page, "say:Wait. hold:a call:fetch hold:b say:<b>굵게</b> hold:c say:! hold:d")
    draft = run.locator(".draft")
    expect(draft).to_have_text("Wait.")
    scribe.release("a")
    expect(draft).to_be_hidden()
    scribe.release("b")
    expect(draft).to_have_text("<b>굵게</b>")

    # Leaving and coming back shows nothing twice.
    page.get_by_role("button", name="New conversation").click()
    page.locator("#runs").get_by_role("button", name="say:Wait.").click()
    scribe.release("c")
    expect(draft).to_have_text("<b>굵게</b>!")
    scribe.release("d")
    expect(run.locator(".answer")).to_have_text("<b>굵게</b>!")
    expect(draft).to_be_hidden()
    expect(run.locator(".steps > li")).to_have_count(1)


def test_files_are_attached_and_a_returned_one_is_only_saved(page):
    data, digest = png(30_000)
    names = ("wrong.png", "사진.png", "third.png")
    with page.expect_file_chooser() as choosing:
        page.get_by_role("button", name="Attach").click()
    choosing.value.set_files([{"name": each, "mimeType": "", "buffer": data} for each in names])
    expect(page.get_by_role("alert")).to_contain_text("third.png was not attached")
    page.get_by_role("button", name="Remove wrong.png").click()

    run = ask(page, "call:fetch files")
    expect(run.locator(".answer")).to_have_text(digest)
    expect(run.get_by_role("list", name="Files sent")).to_have_text("사진.png")
    expect(page.get_by_role("list", name="Attached files")).to_be_hidden()
    expect(run.locator(".file")).to_contain_text(f"text/html · {len(PLAN)} B")
    expect(run.locator("iframe")).to_have_count(0)
    with page.expect_download() as saving:
        run.get_by_role("button", name="Download plan.html").click()
    assert saving.value.suggested_filename == "plan.html"
    assert saving.value.path().read_bytes() == PLAN
