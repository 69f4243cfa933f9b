"""The passages of PDF, Office and HTML files, and the messages for those that have none."""

import io
import sys

import pptx
import pytest
import xlsxwriter
from lxml import etree
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from support.corpora import corpus_of, freeze, texts
from support.documents import docx, pdf, picture, words
from support.passages import CELLS, CSV, HEADER, HTML, LONG, TABLE, lines, saved, warned, xlsx

from twincast.diagnostics import WorkflowError
from twincast.freeze.tools.rag.corpus.index import build_index

UNREAD = "These parts of the file are not indexed: comments."


def test_a_page_names_the_long_texts_that_it_hides(tmp_path):
    page = "<p>Why?<p style='DISPLAY: none'>" + "Because. " * 9
    assert warned(tmp_path, "a.html", page) == (
        ["Why?"],
        ['What is hidden is not indexed: "Because. Because. Because. Bec…".'],
    )


def test_a_page_gives_what_a_browser_shows_under_its_headings(tmp_path):
    page = """<title>Shop</title><style>p {}</style><nav>Home</nav><script>alert(1)</script>
        <table><tr><td><h2>Re<b>funds</b></h2><p>Within
        30&nbsp;days.<br>Ask.<p hidden>Draft<td><h3>Steps</h3><ol start=3><li>Pack<li><p>Send</ol>
        <tr><td><pre>a\n  b</pre></table>"""
    assert texts(tmp_path, page + "<font>" * 3000 + "End", "docs/a.html") == [
        "Shop > Refunds\n\nWithin 30 days.\nAsk.",
        "Shop > Refunds > Steps\n\n3. Pack\n\n4. Send\n\na\n  b\n\nEnd",
    ]


def test_a_word_document_is_cut_at_its_headings(tmp_path):
    document = docx(("Heading1", "환불"), ("Heading2", "Limit"), ("Normal", "30 days <b>"))
    assert texts(tmp_path, document, "docs/a.docx") == ["환불 > Limit\n\n30 days <b>"]


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def test_a_word_document_loses_no_text_without_a_warning(tmp_path):
    ruby = f"<w:ruby><w:rt>{run('ねこ')}</w:rt><w:rubyBase>{run('猫')}</w:rubyBase></w:ruby>"
    document = docx(
        ("Clause", "Pets"),
        f"<w:p><w:r>{ruby}</w:r><w:fldSimple>{run(' 12')}</w:fldSimple>",
        f'<w:r><w:footnoteReference w:id="2"/></w:r>{run("Draft", "<w:vanish/>")}</w:p>',
        f'<w:p><w:pPr><w:outlineLvl w:val="0"/></w:pPr>{run("Long " * 70 + "end")}</w:p>',
        ("Normal", "Last"),
        styles='<w:style w:type="paragraph" w:styleId="Clause"><w:basedOn w:val="1"/></w:style>'
        '<w:style w:type="paragraph" w:styleId="1">'
        '<w:pPr><w:outlineLvl w:val="0"/></w:pPr></w:style>',
        footnotes=f'<w:footnote w:id="2"><w:p>{run("Not dogs.")}</w:p></w:footnote>',
        header1=f"<w:p>{run('HR-17')}</w:p><w:p>{run('- 1 -')}</w:p>",
        comments=f'<w:comment w:id="0"><w:p>{run("Sure?")}</w:p></w:comment>',
    )
    assert warned(tmp_path, "a.docx", document) == (
        [
            "Pets\n\n猫 12 [Not dogs.]",
            f"{'Long ' * 60}\n\n{'Long ' * 70}end\n\nLast",
            "Page header and footer\n\nHR-17",
        ],
        ['What is hidden is not indexed: "Draft…".', UNREAD],
    )


def test_a_sheet_gives_its_text_boxes_and_names_its_comments(tmp_path):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Fruit")
        sheet.insert_textbox("B2", "Prices\ninclude tax")
        sheet.write_comment("A1", "Sure?")
    expected = ["Sheet Fruit\n\nPrices\ninclude tax"], [UNREAD]
    assert warned(tmp_path, "a.xlsx", file.getvalue()) == expected


def test_a_filled_form_gives_each_value_beside_its_label(tmp_path):
    annotations = (
        "<</Subtype/Widget/FT/Tx/T(a)/V<FEFFAE40>/Rect[120 747 220 761]>>"
        "<</Subtype/Widget/FT/Tx/Ff 8192/T(b)/V(secret)/Rect[120 731 220 745]>>"
        "<</Subtype/Widget/FT/Btn/T(c)/V/Yes/AS/Yes/AP<</N<</Yes 4 0 R>> >>/Rect[120 715 134 729]>>"
        "<</Subtype/FreeText/Contents(Urgent)/Rect[50 600 220 614]>>"
        "<</Subtype/Text/Contents(Sure?)/Rect[0 0 9 9]>>"
    )
    page = words("Name:") + words("PIN:", line=1) + words("Member:", line=2)
    assert warned(tmp_path, "a.pdf", pdf(page, annotations=annotations)) == (
        ["Page 1\n\nName: 김\nPIN:\nMember: ☒\nUrgent"],
        [UNREAD],
    )


@pytest.mark.parametrize(
    ("page", "passage"),
    [
        (
            "<h2>C#<a href=#c>#</a></h2>10<sup>3</sup> on the 1<sup>st</sup>",
            "C#\n\n10^3 on the 1st",
        ),
        (
            "<h2>Shop</h2><p role=heading aria-level=3>Pay<p><button>Card</button><button>Cash",
            "Shop > Pay\n\nCard\nCash",
        ),
        (
            "<table><tr><th>Size<td>L<tr><th>Cut<td>Slim",
            "|  |  |\n| --- | --- |\n| Size | L |\n| Cut | Slim |",
        ),
        (
            "<table><tr><td>By<td>Kim<tr><td>For<td>Lee<tr><td>"
            + HTML.removeprefix("<table>").replace("<th>", "<td><b>"),
            "| By | Kim |\n| --- | --- |\n| For | Lee |\n\n" + TABLE,
        ),
        (HTML.replace("<th>", "<td>").replace("Pear", "<h3>Pear</h3>"), TABLE),
    ],
)
def test_markup_gives_what_it_means(tmp_path, page, passage):
    assert texts(tmp_path, page, "docs/a.html") == [passage]


def test_what_was_saved_with_a_page_is_passed_over(tmp_path):
    files = {"docs/a\u202fPM.html": "A", "docs/a\u202fPM_files/b.css": "p {}"}
    frozen = freeze(tmp_path, files, ["docs/a PM.html", "docs/**/*"])
    assert corpus_of(frozen)["passages"] == [["docs/a\u202fPM.html", "A"]]


def test_a_korean_word_that_a_pdf_wraps_is_indexed_whole():
    corpus = build_index([("a.pdf", "전액 환\n불"), ("a.md", "전액 환\n불")])
    assert dict(corpus.postings)["환불"].split()[::2] == ["0"]


def test_a_slide_gives_its_number_title_chart_and_notes(tmp_path):
    deck = pptx.Presentation()
    draft, slide = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(2))
    draft.element.set("show", "0")
    slide.shapes.title.text = "Sales"
    slide.notes_slide.notes_text_frame.text = "Smile."
    data = CategoryChartData(number_format="0%")
    data.categories = ["May"]
    data.add_series("Growth", [0.25])
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 500, 900, 900, data)
    slide.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "Up"
    box = slide.shapes.add_textbox(0, 9, 9, 9)
    box.text = "Wrapped"
    markup = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
    wrapper = etree.SubElement(box.element.getparent(), markup + "AlternateContent")
    etree.SubElement(wrapper, markup + "Choice").append(box.element)
    chart = "|  | Growth |\n| --- | --- |\n| May | 25% |"
    assert warned(tmp_path, "a.pptx", saved(deck)) == (
        [f"Slide 2 > Sales\n\nUp\n\nWrapped\n\n{chart}\n\nNotes: Smile."],
        ["What is hidden is not indexed: slide 1."],
    )


def test_a_pdf_gives_its_pages_and_names_those_that_are_scans(tmp_path):
    document = pdf(words("One"), picture(), picture() + words("3"), "", words("Five"), picture())
    assert warned(tmp_path, "a.pdf", document) == (
        ["Page 1\n\nOne", "Page 3\n\n3", "Page 5\n\nFive"],
        ["Pages 2-3, 6 have little or no text that can be read, and may be scanned."],
    )


def test_columns_of_prose_are_read_in_turn_and_a_row_from_left_to_right(tmp_path):
    prose = [
        (f"Line {n} of column {x} has many more words", x, n) for x in (50, 320) for n in range(6)
    ]
    cells = [(LONG[n][at], 50 + 250 * at, n) for at in (1, 0) for n in range(3)]
    pages = ["".join(words(*each) for each in page) for page in (prose, cells)]
    table = HEADER + lines(LONG[1:3], "| ", " | ", " |\n").strip()
    assert texts(tmp_path, pdf(*pages, "0 1 -1 0 800 0 cm " + pages[1]), "docs/a.pdf") == [
        "Page 1\n\n" + "\n".join(text for text, _, _ in prose),
        "Page 2\n\n" + table,
        "Page 3\n\n" + table,
    ]


def test_every_file_that_cannot_be_read_is_named_in_one_pass_and_quietly(tmp_path, capfd, caplog):
    compound = b"\xd0\xcf\x11\xe0"
    lock = f"/Encrypt <</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>> /ID[(a)(a)]"
    files = {
        "scan.pdf": (pdf(picture()), "no-text", "OCR"),
        "locked.pdf": (pdf(words("One"), trailer=lock), "encrypted-file", "password"),
        "locked.xlsx": (
            compound + "EncryptedPackage".encode("utf-16-le"),
            "encrypted-file",
            "copy",
        ),
        "cut.pdf": (pdf(words("One"))[:60], "unreadable-file", "damaged"),
        "cut.pptx": (b"PK\3\4", "unreadable-file", "damaged"),
        "empty.docx": (b"", "unreadable-file", "empty"),
        "pointer.pdf": (
            "version https://git-lfs.github.com/spec/v1",
            "unreadable-file",
            "lfs pull",
        ),
        "word.pdf": (docx(), "wrong-extension", "end in .docx"),
        "book.csv": (xlsx(CELLS), "wrong-extension", "end in .xlsx"),
        "export.xlsx": (HTML, "wrong-extension", "end in .html"),
        "old.docx": (compound + "WordDocument".encode("utf-16-le"), "wrong-extension", "as .doc,"),
        "korean.csv": (CSV.encode("cp949"), "not-utf-8", "CSV UTF-8"),
        "western.html": ("<p>café".encode("cp1252"), "not-utf-8", "as UTF-8"),
        "quote.csv": ('Name,Price\n"Pear,1\nFig,2\n', "invalid-record", "quotation mark"),
    }
    contents = {name: content for name, (content, _, _) in files.items()}
    contents |= dict.fromkeys(["a.doc", "b.DOC", "c.xls", "d.hwp"], compound)
    with pytest.raises(WorkflowError) as raised:
        freeze(tmp_path, {f"docs/{name}": content for name, content in contents.items()})
    *named, word, excel, hangul = raised.value.diagnostics
    for mistake, (name, (_, code, hint)) in zip(named, sorted(files.items()), strict=True):
        assert (mistake.file, mistake.code) == (str(tmp_path / "docs" / name), code)
        assert hint in mistake.cause + mistake.fix
    assert "docs/a.doc, docs/b.DOC" in word.cause and "as .docx" in word.fix
    assert "docs/c.xls" in excel.cause and "as .xlsx" in excel.fix
    assert "docs/d.hwp" in hangul.cause and "as .pdf" in hangul.fix
    assert (capfd.readouterr(), caplog.text) == (("", ""), "")


def test_without_the_extra_one_message_says_how_to_install_it(tmp_path, monkeypatch):
    for library in ("pypdfium2", "selectolax"):
        monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(WorkflowError) as raised:
        freeze(tmp_path, {"docs/a.pdf": pdf(words("A")), "docs/b.html": "B", "docs/c.csv": CSV})
    [mistake] = raised.value.diagnostics
    assert "docs/a.pdf and 1 more" in mistake.cause
    assert 'pip install "twincast[documents]"' in mistake.fix
