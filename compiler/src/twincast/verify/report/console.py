"""What the reports in a terminal are made of."""

from __future__ import annotations

import sys

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ...phrases import visible
from ..run.observation import Sides
from .excerpts import excerpts

# Output that goes to a file or a log has no width of its own, and 80 columns would wrap each row.
_WIDTH_WITHOUT_TERMINAL = 140


def open_console() -> Console:
    return Console(width=None if sys.stdout.isatty() else _WIDTH_WITHOUT_TERMINAL)


def plain(text: str, style: str = "") -> Text:
    """Text in which no markup is read."""
    return Text(visible(text), style)


def bare_table() -> Table:
    return Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)


def print_sides(console: Console, headings: tuple[str, str], sides: Sides) -> None:
    """Two texts next to each other, with their first difference marked."""
    table = Table(box=box.SQUARE, expand=True)
    for heading in headings:
        table.add_column(heading, overflow="fold", ratio=1)
    both = excerpts(sides)
    cells = [
        Text.assemble(plain(before), plain(differing, "bold reverse"), plain(after))
        for before, differing, after, _ in both
    ]
    table.add_row(*cells)
    if both[0].note:
        table.add_row(*(plain(excerpt.note, "dim") for excerpt in both))
    console.print(Padding(table, (0, 0, 0, 2)))
