"""Reads the text that a browser would show of a page, section by section."""

from __future__ import annotations

import re
from collections.abc import Iterator

import webencodings
from selectolax.lexbor import LexborHTMLParser, LexborNode

from ......source.foreign.problem import Problem
from ......source.foreign.text import decode
from .headings import Section, titled
from .reading import Part, hidden, quoted
from .tables import Row, Table, find_tables, written

_DECLARATION = re.compile(
    rb"""<meta\s[^<>]*charset\s*=\s*["']?([\w:.-]+)|<\?xml[^<>]*encoding\s*=\s*["']([\w:.-]+)""",
    re.IGNORECASE,
)
_NO_CONTENT = "script, style, template, title, svg, iframe, nav, [role=navigation], select, rt, rp"
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_PERMALINKS = ("#", "¶", "§")
_LABEL_CHARACTERS = 40
_SPACES = re.compile(r"[ \t\n\f]+")
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_PARAGRAPHS = "p blockquote dl ol ul table section article aside header footer main figure hr"
_LINES = """
    div li dt dd tr td th caption figcaption summary details address center form legend
    button noscript textarea
"""
_BREAKS = dict.fromkeys(_LINES.split(), 1) | dict.fromkeys([*_PARAGRAPHS.split(), *_LEVELS], 2)
# The most that a browser allows.
_MOST_COLUMNS = 1000


def read(content: bytes, warnings: list[Problem]) -> Iterator[Part]:
    return sections(decode(content, _encoding(content)), warnings)


def sections(html: str, warnings: list[Problem]) -> Iterator[Part]:
    """The page's title stands in for a top heading, where there is none."""
    page = LexborHTMLParser(html)
    title = page.css_first("head > title")
    heading = " ".join(title.text().split()) if title else ""
    if page.body is None:
        return iter(())
    styled = page.body.css("[style]")
    unseen = [each for each in styled if _NOT_DISPLAYED.search(each.attributes["style"] or "")]
    unseen += page.body.css("[hidden]:not([hidden=until-found])")
    permalinks = [each for each in page.body.css("a[href*='#']") if each.text() in _PERMALINKS]
    skipped = {each.mem_id for each in [*unseen, *permalinks, *page.body.css(_NO_CONTENT)]}
    # A script may show these, as it does the answers of a list of questions.
    texts = (_Writer(skipped, has_blocks=False).text_of(each) for each in unseen)
    if long := [text for text in texts if len(text) > _LABEL_CHARACTERS]:
        warnings.append(hidden(quoted(long)))
    first, *rest = _Writer(skipped, has_blocks=True).write(page.body)
    if all(section.level > 1 for section in rest):
        return titled([first._replace(heading=heading), *rest])
    before = [first._replace(level=1, heading=heading)] if any(first.lines) else []
    return titled([*before, *rest])


def _encoding(content: bytes) -> str:
    """A label means what it does to browsers, for which `euc-kr` is all of CP949."""
    declared = _DECLARATION.search(content)
    known = declared and webencodings.lookup((declared[1] or declared[2]).decode())
    # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    if not known or known.name.startswith(("utf-", "x-user", "replacement")):
        return "UTF-8"
    try:
        # An editor that saves a page as UTF-8 leaves the old declaration in it.
        return "UTF-8" if not content.isascii() and content.decode() else known.codec_info.name
    except UnicodeDecodeError:
        return str(known.codec_info.name)


class _Writer:
    """Collects the text under a node. Without `has_blocks`, headings and tables are only text."""

    def __init__(self, skipped: set[int], has_blocks: bool) -> None:
        self._skipped = skipped
        self._has_blocks = has_blocks
        self._sections: list[Section] = []
        self._texts: list[str] = []
        self._breaks = 0
        self._marker = ""
        self._numbers: dict[int, int] = {}

    def write(self, root: LexborNode) -> list[Section]:
        self._begin(0, "")
        # Pages whose tags are never closed nest too deeply for recursion.
        pending: list[LexborNode | int] = [*reversed([*root.iter(include_text=True)])]
        while pending:
            node = pending.pop()
            if isinstance(node, int):
                self._breaks = max(self._breaks, node)
            elif node.mem_id not in self._skipped and not self._take(node):
                breaks = _BREAKS.get(node.tag or "", 0)
                pending += [breaks, *[*node.iter(include_text=True)][::-1], breaks]
        self._begin(0, "")
        return self._sections[:-1]

    def _take(self, node: LexborNode) -> bool:
        """Writes what the node itself says, and tells whether that covers its children."""
        if node.is_text_node:
            self._add(_SPACES.sub(" ", node.text_content or ""))
        elif node.tag == "br":
            self._breaks = min(self._breaks + 1, 2)
        elif node.tag == "li":
            self._marker = self._list_marker(node)
            return False
        elif node.tag == "sup" and self._texts and self._texts[-1][-1:].isdigit():
            # Otherwise 10² would read as 102.
            self._add("^" if node.text().lstrip("-\N{MINUS SIGN}")[:1].isdigit() else "")
            return False
        elif node.tag == "pre":
            self._add_block(node.text().strip("\n"))
        elif self._has_blocks and (level := _level(node)):
            self._begin(level, self.text_of(node))
        elif self._has_blocks and node.tag == "table" and (rows := self._rows(node)):
            for caption in _children(node, "caption"):
                self._add_block(self.text_of(caption))
            self._add_block("\n\n".join(map(written, _tables(node, rows))))
        else:
            return not node.is_element_node
        return True

    def _begin(self, level: int, heading: str) -> None:
        if self._sections:
            self._sections[-1].lines.append("".join(self._texts).strip())
        self._sections.append(Section(level, heading, []))
        self._texts, self._marker = [], ""

    def _add(self, text: str) -> None:
        if self._breaks or not self._texts or self._texts[-1].endswith(" "):
            text = text.lstrip(" ")
        if not text:
            return
        if self._breaks and self._texts:
            self._texts[-1] = self._texts[-1].rstrip(" ")
        self._texts.append("\n" * self._breaks + self._marker + text)
        self._breaks, self._marker = 0, ""

    def _add_block(self, text: str) -> None:
        self._breaks, self._marker = 2, ""
        self._add(text)
        self._breaks = 2

    def _list_marker(self, item: LexborNode) -> str:
        items = item.parent
        if items is None or items.tag != "ol":
            return "- "
        number = self._numbers.get(items.mem_id, _count(items, "start"))
        self._numbers[items.mem_id] = number + 1
        return f"{number}. "

    def text_of(self, node: LexborNode) -> str:
        [section] = _Writer(self._skipped, has_blocks=False).write(node)
        return " ".join(section.lines[0].split())

    def _rows(self, table: LexborNode) -> list[Row]:
        """No rows for a table that only lays out the page."""
        groups = [each for tag in ("thead", "tbody", "tfoot") for each in _children(table, tag)]
        lines = [row for group in groups for row in _children(group, "tr")]
        lines = [line for line in lines if line.mem_id not in self._skipped]
        cells = [_children(line, "td", "th") for line in lines]
        if len(lines) < 2 or _is_layout(table, cells):
            return []
        rows = []
        # By column: a cell's text, whether it came from the left, and the last row that it covers.
        covered: dict[int, tuple[str, bool, int]] = {}
        for number, row in enumerate(cells):
            covered = {at: cell for at, cell in covered.items() if cell[2] >= number}
            from_above, column = frozenset(covered), 0
            for cell in (each for each in row if each.mem_id not in self._skipped):
                while column in covered:
                    column += 1
                text, last = self.text_of(cell), number + _count(cell, "rowspan") - 1
                for step in range(min(_count(cell, "colspan"), _MOST_COLUMNS)):
                    covered[column + step] = text, step > 0, last
            texts = {at: cell[0] for at, cell in covered.items()}
            from_left = frozenset(at for at, cell in covered.items() if cell[1])
            rows.append(Row(texts, from_left, from_above, all(map(_is_marked, row))))
        return rows


def _level(node: LexborNode) -> int:
    if node.is_element_node and node.attributes.get("role") == "heading":
        stated = (
            level for level in _LEVELS.values() if node.css_matches(f"[aria-level='{level}']")
        )
        return next(stated, _LEVELS["h2"])
    return _LEVELS.get(node.tag or "", 0)


def _is_layout(table: LexborNode, cells: list[list[LexborNode]]) -> bool:
    """A table that holds headings or tables is one of data only if its first row is of labels."""
    if any(cell.tag == "th" for row in cells for cell in row):
        return False
    if max(map(len, cells)) < 2:
        return True
    labels = [cell for cell in cells[0] if 0 < len(cell.text(strip=True)) <= _LABEL_CHARACTERS]
    has_header = len(cells) > 2 and len(labels) == max(map(len, cells))
    return not has_header and table.css_first("td h1, td h2, td h3, td table") is not None


def _tables(node: LexborNode, rows: list[Row]) -> list[Table]:
    """In a list of properties each row has its own name, and the first names no columns."""
    has_row_names = node.css_first("th + td") and not node.css_first("thead, th + th, td + th")
    if has_row_names and all(len(row.cells) <= 2 for row in rows):
        return [Table([], {}, [row for row in rows if row.cells])]
    return find_tables(rows)


def _is_marked(cell: LexborNode) -> bool:
    """Word's tables and sheets saved as pages have their column names in bold."""
    bold = "".join(each.text(strip=True) for each in cell.css("b, strong"))
    return cell.tag == "th" or bold == cell.text(strip=True)


def _children(node: LexborNode, *tags: str) -> list[LexborNode]:
    return [child for child in node.iter() if child.tag in tags]


def _count(node: LexborNode, attribute: str) -> int:
    digits = re.match(r"\s*([0-9]{1,9})", node.attributes.get(attribute) or "")
    return max(int(digits[1]), 1) if digits else 1
