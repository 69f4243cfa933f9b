"""The page of `twincast verify` in a real browser."""

import json
import subprocess
import sys
from unicodedata import normalize
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect
from support.drawings import random_graph, write_workflow

from services.accessibility import serious_faults
from twincast.emit.build import build
from twincast.snapshot import load_snapshot
from twincast.verify.report.drawing import elk
from twincast.verify.report.findings import Findings, VerifySettings
from twincast.verify.report.page import html_page
from twincast_runtime.values.json import digest

PHONE = {"width": 390, "height": 800}
MODEL = {"provider": "openai-compatible", "name": "small", "base_url": "${LLM_URL}"}
MARKUP = "</text><image/>&amp;"
RULES = " ".join(f"Rule {number} is to be kind." for number in range(300))
CLOCK = {"command": ["twincast-no-such-server"]}
MISSING = "The MCP server's command twincast-no-such-server was not found."

ASSESSING = {
    "input": "Is parcel 7 late?",
    "model": [{"call": {"domestic": {"input": "parcel 7"}}}, {"say": "한글"}],
    "tools": {"domestic": {"model": [{"say": "It is stuck in Busan."}]}},
}
PASSING = {"assessed": ASSESSING, "greeted": {"input": "Good morning", "model": [{"say": "Hi"}]}}
FAILING = {
    "decomposed": ASSESSING | {"expect": {"final_output": normalize("NFD", "한글")}},
    "no-server": {
        "input": "What time is it?",
        "model": [{"call": {"now": {}}}, {"say": "Noon."}],
        "expect": {"requests": {"3.model.2": {"contains": "12:00"}}},
    },
}

# What the browser itself drew: the real extent of each text, and the real course of each arrow.
MEASURE = """svg => {
  const faults = [];
  const holds = (box, x, y, slack) => x > box.x - slack && x < box.x + box.width + slack
    && y > box.y - slack && y < box.y + box.height + slack;
  const rects = [...svg.querySelectorAll(".box rect, .arrow rect")];
  const areas = rects.map((rect) => rect.getBBox());
  rects.forEach((rect, at) => {
    for (const text of rect.parentNode.querySelectorAll("text")) {
      const { x, y, width, height } = text.getBBox();
      if (!holds(areas[at], x, y, 2) || !holds(areas[at], x + width, y + height, 2))
        faults.push(`${text.textContent} sticks out`);
      const size = parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
      if (size < 11.9) faults.push(`${text.textContent} is small`);
    }
    for (const other of areas.slice(at + 1)) {
      const one = areas[at];
      if (one.x < other.x + other.width && other.x < one.x + one.width
        && one.y < other.y + other.height && other.y < one.y + one.height)
        faults.push(`${rect.parentNode.textContent} overlaps another`);
    }
  });
  const boxes = [...svg.querySelectorAll(".box rect")].map((rect) => rect.getBBox());
  for (const line of svg.querySelectorAll("polyline")) {
    for (let along = 0; along < line.getTotalLength(); along += 12) {
      const { x, y } = line.getPointAtLength(along);
      if (boxes.some((box) => holds(box, x, y, -1))) faults.push("An arrow is behind a box");
    }
  }
  return faults;
}"""

ARROWS = """svg => {
  const heads = [...svg.querySelectorAll(".head")];
  const frames = [...svg.querySelectorAll(".frame")];
  const name = (id) => {
    const part = svg.getElementById(id);
    const box = heads[frames.indexOf(part)] ?? part;
    return [...box.querySelectorAll(".name")].map((line) => line.textContent).join("");
  };
  return [...svg.querySelectorAll(".arrow")].map((arrow) => [
    name(arrow.dataset.from),
    name(arrow.dataset.to),
    [...arrow.querySelectorAll("text")].map((line) => line.textContent).join(""),
    getComputedStyle(arrow.firstElementChild).strokeDasharray === "none",
  ]);
}"""


def verify(folder, *options):
    command = [sys.executable, "-m", "twincast", "verify", folder, "--explore", "0", *options]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


@pytest.fixture
def visit(browser):
    """Opens a file, and in the end checks that it asked for nothing else and logged nothing."""
    trouble = []
    page = browser.new_page()
    page.on("request", lambda sent: sent.is_navigation_request() or trouble.append(sent))
    page.on("console", lambda message: trouble.append(message))

    def open_page(path, viewport=None):
        if viewport:
            page.set_viewport_size(viewport)
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert trouble == []


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """An agent with a long prompt, a sub-workflow under another name and a missing MCP server."""
    folder = tmp_path_factory.mktemp("desk")
    write_workflow(folder, "assessor", model=MODEL | {"name": MARKUP}, prompt="Assess.")
    tools = {"domestic": {"workflow": "assessor.yaml"}, "clock": {"mcp": CLOCK}}
    write_workflow(folder, "workflow", model=MODEL, prompt=RULES, tools=tools)
    now = {"description": "The time.", "read_only": True, "input_schema": {"type": "object"}}
    locked = {"clock": {"entry": digest(CLOCK), "era": "modern", "tools": {"now": now}}}
    lock = {"twincast_lock": 1, "workflows": {"workflow.yaml": locked}}
    (folder / "twincast.lock").write_text(json.dumps(lock))
    for group, scenarios in (("passing", PASSING), ("failing", FAILING)):
        (folder / group).mkdir()
        for name, scenario in scenarios.items():
            (folder / group / f"{name}.json").write_text(json.dumps(scenario))
    return folder


@pytest.fixture(scope="module")
def passed(desk):
    finished = verify(desk, "--scenarios", desk / "passing", "--html", desk / "passed.html")
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return desk / "passed.html"


@pytest.fixture(scope="module")
def failed(desk):
    """The page, and what the other reports of that run say."""
    reports = ["--html", desk / "failed.html", "--junit", desk / "failed.xml"]
    finished = verify(desk, "--scenarios", desk / "failing", *reports)
    assert finished.returncode == 1, finished.stdout + finished.stderr
    record = json.loads((desk / "dist" / "verification.json").read_bytes())
    return desk / "failed.html", finished.stdout, ElementTree.parse(desk / "failed.xml"), record


def page_of_graph(folder, graph, **keys):
    """The page with no scenario, which spares installing the packages."""
    frozen = load_snapshot(
        write_workflow(folder, input_schema={"type": "object"}, graph=graph, **keys)
    )
    findings = Findings(build(frozen, folder / "dist"), {}, VerifySettings(), frozen=frozen)
    (folder / "page.html").write_text(html_page(findings), encoding="utf-8")
    return folder / "page.html"


def scenario(page, name):
    found = page.locator(".scenarios > details", has=page.get_by_text(name, exact=True))
    found.evaluate("each => each.open = true")
    return found


def test_a_tool_leads_to_its_sub_workflow_and_back_by_keyboard(visit, passed):
    page = visit(passed, PHONE)

    page.locator("svg").get_by_role("link", name="domestic").press("Enter")
    expect(page.locator(":target h3")).to_have_text("assessor")
    expect(page.locator(":target svg")).to_be_in_viewport()
    expect(page.locator(":target .step")).to_contain_text(MARKUP)

    page.locator(":target").get_by_role("link", name="domestic").press("Enter")
    expect(page.locator("svg :target")).to_contain_text("workflow assessor")


def test_a_node_in_a_block_leads_to_its_sub_workflow(visit, tmp_path):
    write_workflow(tmp_path, "assessor", model=MODEL, prompt="Assess.")
    inner = {"ask": {"tool": "domestic", "with": {"input": "{{ item }}"}}}
    nodes = {"all": {"each": "input.ids", "graph": {"nodes": inner, "output": "{{ ask }}"}}}
    tools = {"domestic": {"workflow": "assessor.yaml"}}
    page = visit(page_of_graph(tmp_path, {"nodes": nodes, "output": ["{{ all }}"]}, tools=tools))
    link = page.locator("svg").get_by_role("link", name="ask")

    frame, box = page.locator(".frame").bounding_box(), link.bounding_box()
    for start, length in (("x", "width"), ("y", "height")):
        assert frame[start] < box[start] < frame[start] + frame[length] - box[length]
    link.click()
    expect(page.locator(":target h3")).to_have_text("assessor")


def test_a_large_graph_is_true_and_readable_on_a_phone(visit, tmp_path):
    graph, edges = random_graph(seed=1, size=50)
    page = visit(page_of_graph(tmp_path, graph), PHONE)
    svg = page.locator("svg")

    written = [[source, target.rpartition("/")[2], *rest] for source, target, *rest in edges]
    assert sorted(svg.evaluate(ARROWS)) == sorted(written)
    assert svg.evaluate(MEASURE) == []
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    expect(svg.locator(".box").first).to_be_in_viewport()
    page.get_by_label("Shrink to fit").check()
    assert svg.bounding_box()["width"] < PHONE["width"]


def test_a_graph_that_takes_too_long_to_lay_out_is_listed(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(elk, "_SECONDS", 0)
    graph = {"nodes": {"echo": {"value": "{{ input }}"}}, "output": ["{{ echo }}"]}

    page = visit(page_of_graph(tmp_path, graph))

    expect(page.get_by_text("could not be laid out")).to_be_visible()
    listed = page.locator(".listed li:visible")
    expect(listed).to_have_text(["input", "echo from input", "output from echo"])


def test_each_request_under_a_long_prompt_shows_what_is_new_in_it(visit, passed):
    page = visit(passed)

    def opened(name, step):
        request = scenario(page, name).locator(".moment", has=page.get_by_text(step, exact=True))
        request.first.locator("summary").click()
        return request.first

    expect(opened("assessed", "1.model.1").locator("pre")).to_contain_text("Is parcel 7 late?")
    for name, step, news in (
        ("assessed", "3.model.2", "It is stuck in Busan."),
        ("greeted", "1.model.1", "Good morning"),
    ):
        request = opened(name, step)
        expect(request.locator("ins", has_text=news)).to_be_visible()
        expect(request).not_to_contain_text("Rule 150")
        expect(request.locator(".compared")).to_contain_text("1.model.1")


def test_a_page_does_not_stay_passed_when_verify_exits_2(visit, desk, passed, tmp_path):
    page_file = tmp_path / "page.html"
    page_file.write_bytes(passed.read_bytes())
    assert visit(page_file).title().startswith("Passed")

    assert verify(desk, "--scenarios", tmp_path / "gone", "--html", page_file).returncode == 2

    page = visit(page_file)
    expect(page.get_by_role("heading")).to_have_text("Not finished")
    assert "Passed" not in page.content() and serious_faults(page) == []


def test_composed_and_decomposed_hangul_show_their_code_points(visit, failed):
    path, printed, junit, _ = failed

    notes = scenario(visit(path), "decomposed").locator(".code-points")

    expect(notes).to_contain_text(["U+1112 U+1161 U+11AB U+1100 U+1173 U+11AF", "U+D55C U+AE00"])
    assert "U+D55C U+AE00" in printed
    assert "U+D55C U+AE00" in junit.find(".//testcase[@name='decomposed']/failure").text


def test_a_missing_mcp_command_comes_first_in_every_report(visit, failed):
    path, printed, junit, record = failed

    problems = scenario(visit(path), "no-server").locator(".problem")

    expect(problems).to_contain_text([MISSING, "should contain this text"])
    expect(problems.first).to_contain_text(MISSING)
    assert MISSING in printed.partition("\nno-server\n")[2].splitlines()[0]
    assert MISSING in junit.find(".//testcase[@name='no-server']/failure").get("message")
    assert [len(each["causes"]) for each in record["scenarios"]] == [0, 1]


def test_both_verdicts_are_accessible_and_fit_a_phone(visit, passed, failed):
    for path in (passed, failed[0]):
        page = visit(path, PHONE)
        page.locator("details").evaluate_all("all => all.forEach((each) => each.open = true)")

        assert serious_faults(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
