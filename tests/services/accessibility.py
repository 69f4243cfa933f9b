"""What axe-core finds on a page that Playwright has open."""

from functools import cache

from playwright.sync_api import Page

from . import downloads

_RUN = "axe.run({ iframes: false, resultTypes: ['violations'] })"


def serious_faults(page: Page) -> list[str]:
    """Each serious or critical fault of the page as it is now, in light and in dark."""
    # What a driver evaluates is not subject to the page's Content-Security-Policy.
    page.evaluate(_source())
    faults = []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        faults += [
            f"{scheme}: {rule['id']} at {node['target']}: {node['failureSummary']}"
            for rule in page.evaluate(_RUN)["violations"]
            for node in rule["nodes"]
            if node["impact"] in ("serious", "critical")
        ]
    return faults


@cache
def _source() -> str:
    folder = downloads.axe_core()
    return (folder / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8")
