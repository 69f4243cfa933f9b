"""The manual's pages as GitHub reads them: their code blocks, inline code, links and anchors."""

import functools
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = sorted(
    page for glob in ("*.md", "docs/**/*.md", "examples/*/README.md") for page in ROOT.glob(glob)
)


class Block(NamedTuple):
    """An indented block has no language. `place` is such as `docs/guides/guards.md:6`."""

    place: str
    language: str
    text: str

    @property
    def page(self):
        return self.place.partition(":")[0]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(*languages, pages=PAGES):
    """The code blocks in these languages, or else all."""
    return [
        Block(f"{name_of(page)}:{token.map[0] + 1}", token.info, token.content)
        for page in pages
        for token in _tokens(page)
        if token.type in ("fence", "code_block") and (not languages or token.info in languages)
    ]


def inline_code(page):
    return [span.content for span in _spans(page) if span.type == "code_inline"]


def links(page):
    targets = (span.attrs.get("href") or span.attrs.get("src") for span in _spans(page))
    return [target for target in targets if target]


def anchors(page):
    headings = Counter(
        re.sub(r"[^\w -]", "", "".join(span.content for span in title.children).lower())
        for opening, title in pairwise(_tokens(page))
        if opening.type == "heading_open"
    )
    return {
        heading.replace(" ", "-") + (f"-{repeat}" if repeat else "")
        for heading, count in headings.items()
        for repeat in range(count)
    }


def _spans(page):
    return [span for token in _tokens(page) for span in token.children or []]


@functools.cache
def _tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))
