"""The passages of tables, in every format that a corpus takes."""

import datetime
import io
import zipfile

import pptx
import pytest
from openpyxl.styles import Font
from support.corpora import texts
from support.documents import docx, pdf, row_of
from support.passages import CELLS, CSV, HEADER, HTML, LONG, TABLE, lines, saved, warned, xlsx

SEMICOLONS = "Name;Price\n사과, red;1,5\nPear;007\n"


def slides(rows):
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    table = shapes.add_table(len(rows), 2, 0, 0, 900, 900).table
    for cell, text in zip(table.iter_cells(), (text for row in rows for text in row), strict=True):
        cell.text = text
    return saved(deck)


def printed(rows, ruled):
    """A table over two pages, whose header is not printed again."""
    pages = [rows[:40], rows[40:]]
    return pdf(*("".join(row_of(*each, ruled) for each in enumerate(page)) for page in pages))


LONG_TABLES = {
    "a.md": lambda: "# List\n\nAll parts.\n\n" + HEADER + lines(LONG[1:], "| ", " | ", " |\n"),
    "a.csv": lambda: lines(LONG, "", ",", "\n"),
    "a.html": lambda: "<table>" + lines(LONG, "<tr><td>", "<td>", ""),
    "a.xlsx": lambda: xlsx(LONG),
    "a.docx": lambda: docx(LONG),
    "a.pptx": lambda: slides(LONG),
    "ruled.pdf": lambda: printed(LONG, ruled=True),
    "aligned.pdf": lambda: printed(LONG, ruled=False),
}


@pytest.mark.parametrize("name", LONG_TABLES)
def test_row_65_of_70_keeps_its_column_names(tmp_path, name):
    passages = texts(tmp_path, LONG_TABLES[name](), f"docs/{name}")
    assert len(passages) > 1
    rows = [row for text in passages for row in text.partition(HEADER)[2].split("\n")]
    assert rows == lines(LONG[1:], "| ", " | ", " |\n").splitlines()


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Name | Price\n:-- | --:\n", "{} | {}\n"),
        ("> | Name | Price |\n> |-|-|\n", "> | {} | {} |\n"),
        ("<table>\n<tr><th>Name</th><th>Price</th></tr>\n", "<tr><td>{}</td><td>{}</td></tr>\n"),
    ],
)
def test_markdown_tables_of_any_style_keep_their_header(tmp_path, header, row):
    table = header + "".join(row.format(*cells) for cells in LONG[1:]) + "</table>"
    *passages, last = texts(tmp_path, table + "\n\n" + "Prose. " * 250)
    [passage] = [text for text in passages if "number 65 " in text]
    assert passage.startswith(header)
    assert "Name" not in last


def test_the_rest_of_a_long_row_stays_under_its_name_and_column(tmp_path):
    first, second = texts(tmp_path, "Name,Price\nPear," + "Ask us. " * 250, "docs/a.csv")
    assert first.startswith(HEADER + "| Pear | Ask us.")
    assert second.startswith(HEADER + "| Pear | Ask us.")
    assert (first + second).count("Ask") == 250


SAVED = {
    "clean.csv": CSV,
    "bom-crlf.CSV": "\ufeff" + CSV.replace("\n", "\r\n"),
    "utf-16.csv": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "tabs.tsv": SEMICOLONS.replace(";", "\t"),
    "semicolons.csv": SEMICOLONS,
    "declared.csv": "sep=;\n" + SEMICOLONS,
    "empty-cells.csv": ';;;\n;Name;;Price;\n\n;사과, red;;1,5;\n;;;\n;Pear;;="007";\n',
    "clean.html": HTML,
    "bom.HTM": "\ufeff<meta charset=euc-kr>" + HTML,
    "utf-16.html": HTML.encode("utf-16"),
    "declared.html": ("<meta charset='ks_c_5601-1987'>" + HTML).encode("cp949"),
    "saved-again.html": "<meta charset=windows-1252>" + HTML,
    "empty-cells.html": HTML.replace("<tr>", "<tr><td><tr><td>&nbsp;"),
}


@pytest.mark.parametrize("name", SAVED)
def test_how_a_table_was_saved_does_not_change_its_passage(tmp_path, name):
    assert texts(tmp_path, SAVED[name], f"docs/{name}") == [TABLE]


def test_a_title_above_the_header_is_a_passage_of_its_own(tmp_path):
    rows = [[], [None, "Prices"], [], *([None, name, None, price] for name, price in CELLS)]
    book = xlsx(rows, lambda sheet: sheet.merge_cells("B2:D2"))
    assert texts(tmp_path / "a", book, "docs/a.XLSX") == [
        "Sheet Fruit\n\nPrices",
        "Sheet Fruit\n\n" + TABLE,
    ]
    assert texts(tmp_path / "b", "Prices, new\n" + SEMICOLONS, "docs/a.csv") == [
        "Prices, new",
        TABLE,
    ]


@pytest.mark.parametrize(
    ("table", "header"),
    [
        ("Exported:,2024-01-31\nBy:,Kim\nItem,2023,2024\nPear,1,2", "| Item | 2023 | 2024 |"),
        ("Item,Q1\nPear,1\nFig,2,,ask,Kim\nLime,3", "| Item | Q1 |  |  |"),
        (",Price\nPear,1\nFig,2", "|  | Price |"),
        ("Item,Stock,\n,Seoul,Busan\nPear,1,2", "| Item | Stock Seoul | Stock Busan |"),
        ("Item,Sales,\n,2023,2024\nPear,1,2", "| Item | Sales 2023 | Sales 2024 |"),
        ("Item,Weight,Price\n,(kg),($)\nPear,1,2", "| Item | Weight (kg) | Price ($) |"),
        ("Item,Price\n,$\nPear,1", "| Item | Price $ |"),
        ("A note\n" * 25 + "Item,Price\nPear,1", "| Item | Price |"),
        (
            "Item,Q1\nPear,1\n\nCosts\nCity,2023,2024\nSeoul,5,6",
            "Costs\n\nCosts\n\n| City | 2023 | 2024 |",
        ),
        ("Item,Q1,Q2\nPear,1,2\n\nStaff\nWho,Team\nKim,HR", "Staff\n\nStaff\n\n| Who | Team |"),
        ("Item,Was,Is\nPear,1,2\n\nNuts\nPecan,1990,2000\nPine,5,6", "| Item | Was | Is |"),
        ("Item,Price\nPear,1\n\nFig,n/a\nLime,n/a", "| Item | Price |"),
    ],
)
def test_the_header_is_told_from_notes_and_from_data(tmp_path, table, header):
    assert texts(tmp_path, table, "docs/a.csv")[-1].startswith(header + "\n| --- |")


@pytest.mark.parametrize("gap", [[[]], []])
def test_a_second_table_on_a_sheet_has_its_own_names(tmp_path, gap):
    def embolden(sheet):
        for cell in sheet[5 + len(gap)]:
            cell.font = Font(bold=True)

    book = xlsx([*CELLS, *gap, ["Staff"], ["Who", "Where"], ["Kim", "Seoul"]], embolden)
    assert texts(tmp_path, book, "docs/a.xlsx") == [
        "Sheet Fruit\n\n" + TABLE,
        "Sheet Fruit > Staff\n\nStaff\n\n| Who | Where |\n| --- | --- |\n| Kim | Seoul |",
    ]


def test_cells_read_as_excel_shows_them(tmp_path):
    moment = datetime.datetime(2024, 3, 5, 14, 30)
    cases = [
        (0.1 + 0.2, "General", "0.3"),
        (0.125, "0.0%", "12.5%"),
        (2.5, "0", "3"),
        (501, "00000", "00501"),
        (1012345678, "000-0000-0000", "010-1234-5678"),
        (-1234.5, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "($1,234.50)"),
        (12000, "[$₩-412]#,##0", "₩12,000"),
        (0, '_-* #,##0_-;\\-* #,##0_-;_-* "-"_-;_-@_-', "-"),
        (2500000, '0.0,,"M"', "2.5M"),
        (2.5, "# ?/?", "2 1/2"),
        (1234, "0.00E+00", "1.23E+03"),
        (moment, "mm-dd-yy", "2024-03-05"),
        (moment, 'yyyy"년" m"월" d"일"', "2024년 3월 5일"),
        (moment, "ddd d mmm yy, h:mm AM/PM", "Tue 5 Mar 24, 2:30 PM"),
        (datetime.timedelta(hours=36, minutes=5), "[h]:mm", "36:05"),
        (moment, '[$-411]ggge"年"m"月"d"日"', "2024-03-05"),
        (True, "General", "TRUE"),
        ("a|b\nc", "@", "a\\|b c"),
    ]

    def apply_formats(sheet):
        for row, (_, code, _) in enumerate(cases, start=2):
            sheet.cell(row, 1).number_format = code

    book = xlsx([["Cell"], *([value] for value, _, _ in cases)], apply_formats)
    [passage] = texts(tmp_path, book, "docs/a.xlsx")
    assert passage.split("\n")[4:] == [f"| {shown} |" for _, _, shown in cases]


def test_a_merged_cell_counts_for_every_row_and_column_that_it_covers(tmp_path):
    def merge(sheet):
        for cells in ("A1:A2", "B1:C1", "A3:A4"):
            sheet.merge_cells(cells)

    rows = [["Part", "Stock"], [None, "Seoul", "Busan"], ["Bolt", 1, 2], [None, 3, 4]]
    page = (
        "<table><tr><td rowspan=2>Part<td colspan=2>Stock<tr><td>Seoul<td>Busan"
        "<tr><td rowspan=2>Bolt<td>1<td>2<tr><td>3<td>4"
    )
    table = (
        "| Part | Stock Seoul | Stock Busan |\n| --- | --- | --- |\n"
        "| Bolt | 1 | 2 |\n| Bolt | 3 | 4 |"
    )
    assert texts(tmp_path / "a", xlsx(rows, merge), "docs/a.xlsx") == ["Sheet Fruit\n\n" + table]
    assert texts(tmp_path / "b", page, "docs/a.html") == [table]


def test_a_formula_gives_its_saved_value_and_what_is_left_out_is_named(tmp_path):
    def hide(sheet):
        sheet.column_dimensions["C"].hidden = True
        sheet.parent.create_sheet("Costs").sheet_state = "hidden"

    book = xlsx([["Name", "Price", "Margin"], ["Pear", "=2*3", 9], ["Fig", "=2*4", 9]], hide)
    calculated = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(book)) as old, zipfile.ZipFile(calculated, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"2*3</f><v>", b"2*3</f><v>6"))
    assert warned(tmp_path, "a.xlsx", calculated.getvalue()) == (
        [f"Sheet Fruit\n\n{HEADER}| Pear | 6 |\n| Fig |  |"],
        [
            "What is hidden is not indexed: column C of Fruit, sheet Costs.",
            "These formulas were saved without a value, and are not indexed: Fruit!B3.",
        ],
    )
