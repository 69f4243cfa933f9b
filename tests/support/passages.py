"""Saves workbooks and slides, and reads the passages and warnings that a file gives."""

import io

import openpyxl

from support.corpora import corpus_of, freeze

HEADER = "| Name | Price |\n| --- | --- |\n"
TABLE = HEADER + "| 사과, red | 1,5 |\n| Pear | 007 |"
CELLS = [["Name", "Price"], ["사과, red", "1,5"], ["Pear", "007"]]
CSV = 'Name,Price\n"사과, red","1,5"\nPear,007\n'
HTML = "<table><tr><th>Name<th>Price<tr><td>사과, red<td>1,5<tr><td>Pear<td>007</table>"
LONG = [["Name", "Price"], *([f"Part number {n} of the list", f"{n}.50"] for n in range(1, 71))]


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def xlsx(rows, edit=lambda sheet: None):
    book = openpyxl.Workbook()
    book.active.title = "Fruit"
    for row in rows:
        book.active.append(row)
    edit(book.active)
    return saved(book)


def lines(rows, start, between, end):
    return "".join(start + between.join(row) + end for row in rows)


def warned(folder, name, content):
    frozen = freeze(folder, {f"docs/{name}": content, "docs/z.txt": "Z"})
    found = [text for _, text in corpus_of(frozen)["passages"][:-1]]
    return found, [warning.cause for warning in frozen.warnings]
