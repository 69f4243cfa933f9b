"""The default template in a real browser: what it shows, counts and finds."""

import json
import random
import statistics
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from services.accessibility import serious_faults
from services.report_pages import PHONE, open_reports
from twincast.snapshot import load_snapshot
from twincast.verify.run.runner import run_from_source
from twincast.verify.scenario import Scenario

SCRIPT = "</script><script>window.broken = true</script><!--"
IMAGE = '<img src="x" onerror="window.broken = true">'
ROWS = [
    {"name": "Desk 10", "change": -2.5, "orderId": 12345, "note": SCRIPT},
    {"name": "Desk 9", "change": 10, "orderId": 2, "note": IMAGE},
    {"name": "Desk 2", "change": None, "orderId": 3, IMAGE: "$& __REPORT_DATA__"},
]
AGENT = {
    "twincast": 1,
    "name": "desk",
    "version": "1.0.0",
    "model": {"provider": "openai-compatible", "name": "m", "base_url": "${LLM_URL}"},
    "prompt": "Answer.",
    "tools": {"query": {"http": {"url": "${DATA_URL}/rows"}}, "page": {"render": {}}},
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    with open_reports(tmp_path_factory.mktemp("page")) as reports:
        yield reports


@pytest.fixture
def ask(reports, tmp_path):
    """Opens the page that a whole run makes of the rows."""

    def asked(columns, rows):
        workflow = {**AGENT, "report": {"columns": columns}}
        (tmp_path / "workflow.yaml").write_text(json.dumps(workflow))
        script = {
            "input": "Chart them.",
            "rewrite": [{"say": "Which are there?"}],
            "model": [{"call": {"query": {}}}, {"say": "These."}],
            "title": [{"say": "Freight"}],
            "tools": {"query": {"json": rows}},
        }
        scenarios = {"chart": Scenario.model_validate(script)}
        # Playwright has this thread's event loop.
        with ThreadPoolExecutor() as thread:
            [verdict] = thread.submit(run_from_source, load_snapshot(tmp_path), scenarios).result()
        reports.show(verdict.reference.result["artifacts"][0]["content"])

    return asked


def amounts(*values):
    return [{"name": f"Row {at}", "amount": value} for at, value in enumerate(values)]


def test_markup_in_any_value_shows_as_text_and_nothing_is_fetched(reports):
    reports.open(ROWS, title=SCRIPT, answer=IMAGE)
    assert reports.texts("h1") == [SCRIPT]
    assert {SCRIPT, IMAGE, "$& __REPORT_DATA__"} <= set(reports.texts("td"))
    assert reports.page.locator("img").count() == 0
    assert reports.page.evaluate("window.broken") is None
    assert reports.trouble == []


def test_the_table_sorts_and_the_chart_follows(reports):
    def after_sorting_by(label):
        reports.sort_by(label)
        return reports.texts("#bars .label")

    reports.open(ROWS)
    assert after_sorting_by("Name") == ["Desk 2", "Desk 9", "Desk 10"]
    assert after_sorting_by("Change") == ["Desk 9", "Desk 10", "Desk 2"]
    assert after_sorting_by("Change") == ["Desk 10", "Desk 9", "Desk 2"]
    widths = reports.page.locator(".bar").evaluate_all("bars => bars.map(bar => bar.style.width)")
    assert widths == ["20%", "80%", "0%"]


def test_the_workflows_word_on_a_column_overrules_every_guess(reports, ask):
    columns = [
        {"field": "amount", "label": IMAGE, "kind": "code"},
        {"field": "base_ym", "label": "Month", "kind": "date"},
        {"field": "year", "kind": "quantity", "total": "max"},
        {"field": "price", "kind": "money"},
        {"field": "on_time", "kind": "percentage", "total": "mean"},
        {"field": "filled", "kind": "ratio"},
        {"field": "stock", "total": "none"},
    ]
    fields = [column["field"] for column in columns]
    values = [(1200, 202611, 2026, 10.5, 94.2, 0.942, 7), (1300, "20261201", 30, 2**60, 90, 1, 8)]
    ask(columns, [dict(zip(fields, each, strict=True)) for each in values])
    labels = [IMAGE, "Month", "Year", "Price", "On time", "Filled", "Stock"]
    assert reports.texts("#head th") == labels
    assert reports.texts("#body td") == [
        *("1200", "2026-11", "2,026", "10.50", "94.2%", "94.2%", "7"),
        *("1300", "2026-12-01", "30", "1,152,921,504,606,846,976.00", "90.0%", "100.0%", "8"),
    ]
    assert reports.texts("#measures button") == labels[2:]
    assert reports.totals() == {
        "Year": "Highest 2,026",
        "Price": "Total 1,152,921,504,606,846,986.50",
        "On time": "Mean 92.1%",
    }


@pytest.mark.parametrize(
    ("columns", "labels"), [(["amount", "name"], ["Amount", "Name"]), (None, ["Name", "Amount"])]
)
def test_names_come_first_unless_the_workflow_gives_an_order(reports, ask, columns, labels):
    ask(columns, amounts(1, 2))
    assert reports.texts("#head th") == labels


def test_codes_and_periods_are_not_charted_and_rates_are_not_added(reports):
    codes = {"사번": 20231001, "연도": 2026, "baseYm": 202611, "empno": 7369, "우편번호": 48058}
    codes |= {"branch": "00123", "hired": 20190304, "intake": 2019, "phone2": 1012345678}
    rates = {"onTimePercent": 94, "정시율": 91, "unitPrice": 1200, "avgWeight": 12, "won": "5%"}
    rates |= {"금리": 3.5, "주가": 71000}
    added = {"containers": 2000, "운임(원)": 202611, "salesLastYear": 2026, "month1": 4, "1월": 5}
    added |= {"teu": 2000, "영업이익": 200105}
    reports.open([{**codes, **rates, **added}] * 2)
    assert reports.texts("#body tr:first-child td")[: len(codes)] == list(map(str, codes.values()))
    labels = reports.texts("#head th")
    assert reports.texts("#measures button") == labels[len(codes) :]
    assert list(reports.totals()) == labels[-len(added) :]


@pytest.mark.parametrize(
    ("values", "median", "mean", "total"),
    [
        ([1234567890121, 1234567890124, 1234567890123], "1,234,567,890,123",
         "≈1,234,567,890,122.67", "3,703,703,670,368"),
        ([0.1, 0.2], "0.15", "0.15", "0.3"),
        (["9007199254740993", 2, None], "4,503,599,627,370,497.5",
         "4,503,599,627,370,497.5", "9,007,199,254,740,995"),
        (["1,200.50", " -3 ", "N/A", "(10)", ".5", "1.5E+3"], "0.50", "537.60", "2,688.00"),
        (["-$1", "$-1", 0], "-$1", "≈-$0.67", "-$2"),
        (["USD 1,200", "USD -20", "USD5"], "USD 5", "USD 395", "USD 1,185"),
        (["1200 KRW", "–200 KRW"], "500 KRW", "500 KRW", "1,000 KRW"),
        (["US$(300)", "US$100"], "-US$100", "-US$100", "-US$200"),
        ([0.1 + 0.2, 1.1 * 3], "1.8", "1.8", "3.6"),
        ([12345678900000.01, 1], "6,172,839,450,000.505",
         "6,172,839,450,000.505", "12,345,678,900,001.01"),
        ([1e-7, 2e-7], "0.00000015", "0.00000015", "0.0000003"),
    ],
)  # fmt: skip
def test_figures_are_exact(reports, values, median, mean, total):
    reports.open(amounts(*values))
    figures = reports.figures()
    assert (figures["Median"], figures["Mean"], figures["Total"]) == (median, mean, total)
    assert reports.totals() == {"Amount": f"Total {total}"}


def test_figures_and_order_agree_with_pythons_decimals(reports):
    dice = random.Random(20)
    numbers = [Decimal(dice.randrange(-(10**20), 10**20)).scaleb(-at % 4 - 3) for at in range(200)]
    reports.open(amounts(*map(str, numbers)))
    reports.sort_by("Amount")

    def read(text):
        return Decimal(text.replace(",", "").removeprefix("≈"))

    assert list(map(read, reports.column("Amount"))) == sorted(numbers, reverse=True)
    assert {name: read(text) for name, text in reports.figures().items()} == {
        "Highest": max(numbers),
        "Lowest": min(numbers),
        "Median": statistics.median(numbers),
        "Mean": statistics.mean(numbers).quantize(Decimal("0.00001"), "ROUND_HALF_UP"),
        "Total": sum(numbers),
    }


def test_a_column_of_numbers_stays_one_with_a_stray_or_a_huge_value(reports):
    reports.open(amounts(None, "9007199254740992", "N/A", 10, "9007199254740993", -20, 9))
    reports.sort_by("Amount")
    numbers = ["9,007,199,254,740,993", "9,007,199,254,740,992", "10", "9", "-20"]
    assert reports.column("Amount") == reports.texts("#bars span:last-child")
    assert reports.column("Amount") == [*numbers, "N/A", "–"]
    reports.sort_by("Amount")
    assert reports.column("Amount") == [*reversed(numbers), "N/A", "–"]
    assert "such as “N/A”, are left out of the figures (1)" in reports.texts("#notes")[0]


def test_dates_sort_by_time(reports):
    dates = ["2026.9.30", "2026-10-01T08:00:00+09:00", "2026-09-30T23:30:00Z", "2026/10/2"]
    reports.open([{"sent": dates[at]} for at in (2, 3, 0, 1)])
    reports.sort_by("Sent")
    assert reports.column("Sent") == dates


def test_totals_follow_the_filter_and_add_no_two_currencies(reports):
    rows = [("Aster", "USD", 0.1), ("Boreal", "USD", 0.2), ("Cobalt", "KRW", 5000)]
    reports.open([{"name": name, "currency": unit, "fee": fee} for name, unit, fee in rows])
    assert (reports.totals(), reports.figures()) == ({}, {})
    assert reports.texts("#notes") == [
        "Fee: there is no total, because the rows differ in Currency."
    ]
    reports.filter("usd")
    assert (reports.totals(), reports.texts("#notes")) == ({"Fee": "Total 0.3"}, [""])
    reports.filter("nobody")
    assert (reports.totals(), reports.figures(), reports.texts("#notes")) == ({}, {}, ["No rows."])
    reports.open(amounts("$1", "$2", "€4"))
    assert reports.totals() == {"Amount": "Total $3"}


def test_a_services_own_totals_are_not_counted_twice(reports):
    rows = [("A", 1), ("B", 2), ("소계", 3), ("C", 10), ("D", 20), ("소계", 30), ("합계", 33)]
    reports.open([{"name": name, "fee": fee} for name, fee in rows])
    assert (reports.totals(), reports.figures()["Highest"]) == ({"Fee": "Total 33"}, "20")
    assert len(reports.column("Fee")) == len(rows)
    reports.open([{"name": "Shell", "fee": 1}, {"name": "Total", "fee": 5}])
    assert reports.totals() == {"Fee": "Total 6"}


@pytest.mark.parametrize(
    ("fees", "total", "note"),
    [
        ({"A": 1, "서울 소계": 1, "B": 10, "C": 20, "부산 소계": 30, "총합계": 31}, "31", "out"),
        ({"A": 1, "B": 2, "East total": 3, "C": 10, "D": 20, "Total (4)": 33}, "33", "out"),
        ({"A": 33.3, "B": 33.3, "C": 33.3, "합계": 100}, "99.9", "out"),
        ({"A": 0.1, "B": 0.2, "Total": 0.1 + 0.2}, "0.3", "out"),
        ({"A": 10, "B": 20, "합계": 500}, "530", "“합계” are named like totals"),
    ],
)
def test_a_total_is_known_by_a_longer_name_and_after_rounding(reports, fees, total, note):
    reports.open([{"name": name, "fee": fee} for name, fee in fees.items()])
    assert reports.totals() == {"Fee": f"Total {total}"}
    assert note in reports.texts("#notes")[0]


@pytest.mark.parametrize(
    ("kind", "values", "shown", "highest"),
    [
        (None, ["94.2%", 1200, 35], ["94.2%", "1,200", "35"], "1,200"),
        (None, ["$5", 1200], ["$5", "1,200"], "$1,200"),
        ("ratio", ["40%", 0.5], ["40%", "50%"], "50%"),
        ("ratio", [2 / 3, "0.5000000000000000"], ["≈66.6667%", "50%"], "≈66.6667%"),
        ("percentage", ["₩1,000", 5, "7%"], ["₩1,000", "5%", "7%"], "7%"),
    ],
)
def test_a_cell_does_not_take_the_unit_of_another(reports, kind, values, shown, highest):
    reports.open(amounts(*values), columns=[{"field": "amount", "kind": kind}])
    assert (reports.column("Amount"), reports.figures()["Highest"]) == (shown, highest)


def test_the_filter_finds_what_looks_the_same(reports):
    decomposed = unicodedata.normalize("NFD", "고려해운")
    rows = [(decomposed, 18420), ("한울해운", "1,250.5"), ("ＨＭＭ", -7)]
    reports.open([{"name": name, "teu": teu} for name, teu in rows])
    typed = {"18420": 0, "18,420": 0, "고려": 0, unicodedata.normalize("NFD", "한울"): 1}
    for text, row in {**typed, "1250.5": 1, " hmm ": 2, "−7": 2}.items():
        reports.filter(text)
        assert reports.column("Name") == [rows[row][0]], text


@pytest.mark.parametrize(
    ("names", "months", "bars"),
    [
        (["HMM", None, "ONE"], [1, 2, 3], ["HMM", "(blank)", "ONE"]),
        (["HMM", "HMM", "ONE"], [1, 2, 1], ["HMM · 202601", "HMM · 202602", "ONE · 202601"]),
        (["HMM", "HMM", "HMM"], [1, 2, 3], ["202601", "202602", "202603"]),
        (["A", "A", "B"], [1, 1, 1], ["A · 2026-04-01T09:00:00Z", "A · 2026-04-01T09:00:01Z", "B"]),
    ],
)
def test_bars_can_be_told_apart(reports, names, months, bars):
    rows = [
        {"at": f"2026-04-01T09:00:0{at}Z", "baseYm": 202600 + month, "carrier": name, "teu": 5}
        for at, (name, month) in enumerate(zip(names, months, strict=True))
    ]
    reports.open(rows)
    assert reports.texts("#bars .label") == bars


def test_bars_of_rows_that_are_alike_are_numbered(reports):
    rows = [(None, "01"), ("", "01"), ("ONE", "01"), ("ONE", "02")]
    reports.open([{"name": name, "for": f"2026-{at}-01T00:00:00Z", "teu": 5} for name, at in rows])
    assert reports.texts("#bars .label") == [
        *("(blank) · 2026-01-01 #1", "(blank) · 2026-01-01 #2"),
        *("ONE · 2026-01-01", "ONE · 2026-02-01"),
    ]


def test_a_note_or_a_later_column_does_not_name_the_bars(reports):
    rows = [("Gangnam", "Kim", "late"), ("Gangnam", "Lee", "torn"), ("Busan", "Park", "lost")]
    reports.open(
        [{"shop": shop, "memo": memo, "clerk": clerk, "fee": 5} for shop, clerk, memo in rows]
    )
    assert reports.texts("#bars .label") == ["Gangnam · Kim", "Gangnam · Lee", "Busan · Park"]


def test_a_failed_call_beside_the_rows_is_named(reports):
    calls = [("lanes", "error"), ("lanes", "ok"), ("kpis", "error")]
    reports.open(amounts(1), evidence=[{"tool": tool, "status": status} for tool, status in calls])
    assert reports.texts("#failed") == ["A call of kpis did not succeed, so rows may be missing."]


def test_large_numbers_and_long_names_are_readable_on_a_phone(reports):
    name = "Pacific International Container Lines, Southeast Asia Division, Team "
    rows = [{"name": f"{name}{at}", "amount": f"{at}23456789012345678.25"} for at in (1, 9)]
    reports.open(rows)
    reports.page.set_viewport_size(PHONE)
    measure = """all => all.map(each => {
        const range = document.createRange();
        range.selectNodeContents(each);
        const isWhole = range.getBoundingClientRect().right <= 378;
        return [range.getClientRects().length, isWhole && each.scrollWidth <= each.offsetWidth];
    })"""
    numbers = reports.page.locator("#figures b, #bars .number").evaluate_all(measure)
    assert numbers == [[1, True]] * 7
    names = reports.page.locator("#bars .label").evaluate_all(measure)
    assert [is_whole for _, is_whole in names] == [True, True]
    short, long = (bar.bounding_box()["width"] for bar in reports.page.locator(".bar").all())
    assert long > 300 > long / 5 > short
    assert reports.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert serious_faults(reports.page) == []


def test_the_whole_page_has_no_serious_fault_of_accessibility(reports):
    rows = [*ROWS, {"name": "Desk 1", "change": "N/A", "fee": 3}]
    facts = {"category": "Weekly", "answer": "네 곳입니다.", "requestedBy": "E1001", "id": "1f"}
    reports.open(rows, title="현황", evidence=[{"tool": "kpis", "status": "blocked"}], **facts)
    reports.sort_by("Change")
    assert reports.page.locator("html").get_attribute("lang") == "ko"
    assert serious_faults(reports.page) == []
