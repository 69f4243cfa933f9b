"""An answer streams and is shown as Markdown, and files go both ways."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect
from support.scribe import PLAN, png

from services.accessibility import serious_faults
from services.console.deployment import on_the_cluster_only
from services.console.visits import ask, listed, press

MARKDOWN = """\
# Plan
정시율은 **93%**입니다. See [the docs](https://docs.example/a?b=1), `a<b` and report.md.

| Lane | TEU |
|---|--:|
| 부산 | 18,420 |

7. Seven
   - Inner

```html
<script>alert(1)</script>
```

<img src="https://pictures.example/a.png" onerror="alert(1)">
![A chart](https://pictures.example/b.png?secret=1) [Run](javascript:alert(1)) [Here](/health)
"""


@pytest.fixture
def page(page):
    press(page, "scribe")
    return page


def test_the_answer_grows_and_is_withdrawn(page, gateway):
    run = ask(page, "say:Wait. hold:a call:fetch hold:b say:<b>**굵게** hold:c say:! hold:d")
    draft = run.locator(".draft")
    expect(draft).to_have_text("Wait.")
    gateway.scribe.release("a")
    expect(draft).to_be_hidden()
    gateway.scribe.release("b")
    expect(draft.locator("strong")).to_have_text("굵게")

    # Leaving and coming back shows nothing twice.
    press(page, "New conversation")
    listed(page).click()
    gateway.scribe.release("c")
    expect(draft).to_have_text("<b>굵게!")
    gateway.scribe.release("d")
    expect(run.locator(".answer")).to_have_text("<b>굵게!")
    expect(draft).to_be_hidden()
    expect(run.locator(".steps > li")).to_have_count(1)


@on_the_cluster_only
def test_markdown_is_drawn_while_markup_stays_text_and_no_image_loads(page):
    answer = ask(page, f"say:{quote(MARKDOWN)}").locator(".answer")
    expect(answer.get_by_role("heading")).to_have_text("Plan")
    expect(answer.locator("strong")).to_have_text("93%")
    expect(answer.get_by_role("cell", name="18,420")).to_have_css("text-align", "right")
    expect(answer.locator("ol[start='7'] ul")).to_have_text("Inner")
    expect(answer.locator("pre")).to_have_text("<script>alert(1)</script>")
    expect(answer).to_contain_text('<img src="https://pictures.example/a.png" onerror=')
    expect(answer.locator("img, script")).to_have_count(0)
    links = answer.locator("a").evaluate_all("links => links.map((each) => each.origin)")
    assert set(links) == {"https://docs.example", "https://pictures.example"}
    expect(answer.get_by_role("link", name="[Image: A chart]")).to_be_visible()
    assert serious_faults(page) == []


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
    expect(page.get_by_role("list", name="Attached files")).to_be_hidden()
    page.reload()
    expect(run.get_by_role("list", name="Files sent")).to_have_text("사진.png")
    expect(run.locator(".file")).to_contain_text(f"text/html · {len(PLAN)} B")
    expect(run.locator("iframe")).to_have_count(0)
    with page.expect_download() as saving:
        run.get_by_role("button", name="Download plan.html").click()
    assert saving.value.suggested_filename == "plan.html"
    assert saving.value.path().read_bytes() == PLAN
