"""Joins the files of `compiler/report-page` into the default template of a report.

To write it again after a change: `python tasks/report_page.py`. The template is kept in the
repository, since users copy it and serve it from their own renderers. It goes into every package
that has a report, so it loses its comments and its indentation.
"""

from __future__ import annotations

import re
from pathlib import Path

_COMPILER = Path(__file__).parents[1] / "compiler"
_SOURCES = _COMPILER / "report-page"
TEMPLATE = _COMPILER / "src" / "twincast" / "freeze" / "tools" / "report.html"

_STYLE = re.compile(r'<link rel="stylesheet" href="(.+)">')
_SCRIPT = re.compile(r'<script type="module" src="(.+)"></script>')
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.+)";$', re.MULTILINE)
_COMMENT = re.compile(r"^ *//.*|^ */\*(?s:.*?)\*/|/\*\* @type .*? \*/ ", re.MULTILINE)


def template() -> str:
    page = _compact(_read("page.html"))
    page = _STYLE.sub(lambda link: f"<style>\n{_compact(_read(link[1]))}</style>", page)
    return _SCRIPT.sub(lambda tag: f'<script>\n"use strict";\n{_script(tag[1])}</script>', page)


def _script(entry: str) -> str:
    """The modules become one script, so no two of them may declare the same name."""
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        source = _read(name)
        for imported in _IMPORT.findall(source):
            add(imported)
        modules.setdefault(name, re.sub(r"(?m)^export ", "", _IMPORT.sub("", source)))

    add(entry)
    return "".join(map(_compact, modules.values()))


def _compact(source: str) -> str:
    lines = (line.strip() for line in _COMMENT.sub("", source).splitlines())
    return "".join(f"{line}\n" for line in lines if line)


def _read(name: str) -> str:
    return (_SOURCES / name).read_text("utf-8")


if __name__ == "__main__":
    TEMPLATE.write_text(template(), "utf-8", newline="\n")
