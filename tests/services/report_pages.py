"""Opens reports in the default template, and reads what they show."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page

from twincast.snapshot import load_snapshot
from twincast_runtime import Pipeline, Snapshot

from .browser import chromium

_WORKFLOW = """
twincast: 1
name: page
version: 1.0.0
tools: {page: {render: {}}}
graph:
  nodes: {drawn: {tool: page, with: {reportJson: "{{ input }}"}}}
  output: "{{ drawn.html }}"
"""
DESKTOP, PHONE = {"width": 1200, "height": 900}, {"width": 390, "height": 800}


class Reports:
    """One tab. `trouble` has each request, error and console message since the last `open`."""

    def __init__(self, pipeline: Pipeline, page: Page) -> None:
        self.page = page
        self.trouble: list[object] = []
        self._pipeline = pipeline
        for event in ("request", "pageerror", "console"):
            page.on(event, lambda what: self.trouble.append(what))

    def html(self, rows, **report) -> str:
        """The columns are in the order of the rows' keys, unless `report` states them."""
        fields = list(dict.fromkeys(key for row in rows for key in row))
        order = {} if "columns" in report else {"execution": {"columns": fields}}
        payload = {"report": {"title": "Report", **order, **report}, "rows": rows}
        return self._pipeline.run(json.dumps(payload)).final_output

    def open(self, rows, **report) -> None:
        self.show(self.html(rows, **report))

    def show(self, html: str) -> None:
        self.page.goto("about:blank")
        self.page.set_viewport_size(DESKTOP)
        self.trouble.clear()
        self.page.set_content(html)
        assert self.trouble == []

    def texts(self, selector: str) -> list[str]:
        return self.page.locator(selector).all_text_contents()

    def column(self, label: str) -> list[str]:
        return self.texts(f"#body td:nth-child({self.texts('#head th').index(label) + 1})")

    def totals(self) -> dict[str, str]:
        cells = self.page.locator("#totals td").all_inner_texts()
        pairs = zip(self.texts("#head th"), cells, strict=False)
        return {label: text.replace("\n", " ") for label, text in pairs if text}

    def figures(self) -> dict[str, str]:
        return dict(zip(self.texts("#figures dt"), self.texts("#figures b"), strict=True))

    def sort_by(self, label: str) -> None:
        self.page.locator("th").get_by_role("button", name=label).click()

    def filter(self, text: str) -> None:
        self.page.get_by_role("searchbox").fill(text)


@contextmanager
def open_reports(folder: Path) -> Iterator[Reports]:
    (folder / "workflow.yaml").write_text(_WORKFLOW)
    frozen = load_snapshot(folder)
    with chromium(whole=True) as browser:
        yield Reports(Pipeline(Snapshot(frozen.spec, frozen.digest)), browser.new_page())
