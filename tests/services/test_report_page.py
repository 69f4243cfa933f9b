"""The default template in a real browser."""

import json

import pytest

from services.browser import chromium
from twincast.snapshot import load_snapshot
from twincast_runtime import Pipeline, Snapshot

WORKFLOW = """
twincast: 1
name: page
version: 1.0.0
tools: {page: {render: {}}}
graph:
  nodes: {drawn: {tool: page, with: {reportJson: "{{ input }}"}}}
  output: "{{ drawn.html }}"
"""
SCRIPT = "</script><script>window.broken = true</script><!--"
IMAGE = '<img src="x" onerror="window.broken = true">'
ROWS = [
    {"name": "Desk 10", "change": -2.5, "orderId": 12345, "note": SCRIPT},
    {"name": "Desk 9", "change": 10, "orderId": 2, "note": IMAGE},
    {"name": "Desk 2", "change": None, "orderId": 3, IMAGE: "$& __REPORT_DATA__"},
]


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    (folder / "workflow.yaml").write_text(WORKFLOW)
    frozen = load_snapshot(folder)
    payload = json.dumps({"report": {"title": SCRIPT, "answer": IMAGE}, "rows": ROWS})
    html = Pipeline(Snapshot(frozen.spec, frozen.digest)).run(payload).final_output
    with chromium() as browser:
        page = browser.new_page()
        page.trouble = []
        for event in ("request", "pageerror", "console"):
            page.on(event, lambda what: page.trouble.append(what))
        page.set_content(html)
        yield page


def test_markup_in_any_value_shows_as_text_and_nothing_is_fetched(page):
    assert page.locator("h1").text_content() == SCRIPT
    assert {SCRIPT, IMAGE, "$& __REPORT_DATA__"} <= set(page.locator("td").all_text_contents())
    assert page.locator("img").count() == 0
    assert page.evaluate("window.broken") is None
    assert page.trouble == []


def test_the_table_sorts_and_filters_and_the_chart_follows(page):
    def after_sorting_by(heading):
        page.locator("th").get_by_role("button", name=heading).click()
        return page.locator("#bars .label").all_text_contents()

    assert after_sorting_by("Name") == ["Desk 2", "Desk 9", "Desk 10"]
    assert after_sorting_by("Change") == ["Desk 9", "Desk 10", "Desk 2"]
    assert after_sorting_by("Change") == ["Desk 10", "Desk 9", "Desk 2"]
    widths = page.locator(".bar").evaluate_all("bars => bars.map(bar => bar.style.width)")
    assert widths == ["20%", "80%", "0%"]
    page.get_by_role("searchbox").fill("12345")
    assert page.locator("tbody tr").count() == 1
    page.get_by_role("searchbox").clear()
