"""A report's rows as a CSV file, and on paper."""

import csv
import html
import io
import re
import unicodedata
from pathlib import Path

import pdfplumber
import pytest

from services.report_pages import open_reports

FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1", "\r=1", " =1", '=HYPERLINK("a","b")']


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    with open_reports(tmp_path_factory.mktemp("page")) as reports:
        yield reports


def download(reports, holder=None):
    with reports.page.expect_download() as started:
        (holder or reports.page).get_by_role("button", name="CSV").click()
    return started.value.suggested_filename, Path(started.value.path()).read_bytes()


def csv_rows(reports):
    _, content = download(reports)
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def printed_pages(reports, **options):
    with pdfplumber.open(io.BytesIO(reports.page.pdf(format="A4", **options))) as document:
        letters = [(letter, page) for page in document.pages for letter in page.chars]
        assert all(0 <= letter["x0"] <= letter["x1"] <= page.width for letter, page in letters)
        assert min(letter["size"] for letter, _ in letters) >= 6
        return [page.extract_text() for page in document.pages]


def test_the_file_has_the_shown_rows_in_utf_8_with_a_byte_order_mark(reports):
    decomposed = unicodedata.normalize("NFD", "고려해운")
    rows = [(decomposed, "₩18,420"), ('한울 "해운",\n부산', -3.5), ("ONE", 1), ("무명해운", None)]
    reports.open([{"선사": name, "운임": fee} for name, fee in rows], title="Q1: fees/lanes")
    reports.filter("해운")
    reports.sort_by("운임")
    reports.sort_by("운임")
    lines = [
        '"선사","운임 (₩)"',
        '"한울 ""해운"",\n부산",-3.5',
        '"고려해운",18420',
        '"무명해운",""',
        "",
    ]
    assert download(reports) == ("Q1-fees-lanes.csv", "\r\n".join(lines).encode("utf-8-sig"))
    assert reports.trouble == []


def test_a_formula_stays_text_and_a_negative_number_stays_a_number(reports):
    columns = [{"field": "note", "label": "=A1"}, {"field": "change", "kind": "quantity"}]
    changes = [-2.5, "-1,200", "+3", "(4)", "=5", "-", 0.1 + 0.2, 1e-7]
    rows = [
        {"note": note, "change": change} for note, change in zip(FORMULAS, changes, strict=True)
    ]
    reports.open(rows, columns=columns)
    notes, numbers = map(list, zip(*csv_rows(reports), strict=True))
    assert notes == [f"'{text}" for text in ("=A1", *FORMULAS)]
    assert numbers[1:] == ["-2.5", "-1200", "3", "-4", "'=5", "'-", "0.3", "0.0000001"]


def test_digits_that_a_spreadsheet_would_change_stay_text(reports):
    marked = {"zip": "00123", "cardNo": "1234567890123456", "ean": 8801234567890, "sku": "12E3"}
    marked |= {"version": "1.10", "bay": "3-4", "month": "01", "amount": "9007199254740993"}
    bare = {"orderId": 1234, "floor": -2, "sent": "2026-11-01", "fee": 123456789012345}
    reports.open([marked | bare])
    assert csv_rows(reports)[1] == [
        *(f"'{each}" for each in marked.values()),
        *map(str, bare.values()),
    ]


def test_the_file_downloads_from_a_sandboxed_frame_that_may_load_nothing(reports):
    policy = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'"
    reports.show(
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<iframe sandbox="allow-scripts allow-downloads" width="900" height="800" '
        f'srcdoc="{html.escape(reports.html([{"fee": 1}]))}"></iframe>'
    )
    _, content = download(reports, reports.page.frame_locator("iframe"))
    assert content.decode("utf-8-sig") == '"Fee"\r\n1\r\n'


@pytest.mark.parametrize("count", [10, 25])
def test_paper_has_every_column_and_row_with_headings_and_filter_on_each_page(reports, count):
    fields = [f"fee{letter}x" for letter in "abcdefghijklmnopqrstuvwx"[: count - 1]]
    rows = [
        {"name": f"{'kept' if row % 5 else 'other'}{row}"}
        | {field: 10**6 * (at + 1) + row for at, field in enumerate(fields)}
        for row in range(75)
    ]
    kept = [row for row in rows if row["name"].startswith("kept")]
    reports.open(rows, columns=[{"field": field} for field in rows[0]])
    reports.filter("kept")
    pages = printed_pages(reports)
    words = " ".join(pages).split()
    for field in fields:
        assert words.count(f"{sum(row[field] for row in kept):,}") in (1, 2)
        for row in kept:
            # Each number is on a line with its row's name, under its heading and the filter.
            line = re.compile(rf"^(\d+ )?{row['name']} .*\b{row[field]:,}\b", re.MULTILINE)
            page = next(page for page in reversed(pages) if line.search(page))
            assert field.capitalize() in page.split()
            assert "Rows (60 / 75) · Filter: “kept”" in page
    assert len(pages) > 1
    assert not any(word.startswith("other") for word in words)


def test_paper_keeps_long_text_whole_and_follows_a_change_of_filter(reports):
    note = " ".join(f"w{at}" for at in range(400))
    reports.open([{"name": "Aster", "note": note, "link": "Q" * 300}, {"name": "Boreal"}])
    reports.filter("boreal")
    assert "Aster" not in "".join(printed_pages(reports))
    reports.filter("")
    text = "\n".join(printed_pages(reports, landscape=True))
    assert set(note.split()) <= set(text.split())
    assert (text.count("Q"), "Rows (2) · No filter" in text) == (300, True)


def test_the_print_button_prints(reports):
    reports.open([{"fee": 1}])
    reports.page.evaluate("() => { window.print = () => { window.printed = true; }; }")
    reports.page.get_by_role("button", name="Print").click()
    assert reports.page.evaluate("window.printed") is True
