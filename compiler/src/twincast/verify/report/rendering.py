"""How the reports' pages are filled in, so that any text in them stays text."""

from __future__ import annotations

from pathlib import Path

import jinja2
from markupsafe import Markup

from ...phrases import counted, visible
from . import describe
from .describe import as_text
from .excerpts import excerpts, shortened


def page_environment(*folders: Path) -> jinja2.Environment:
    """Finds a template in `folders`, or else among those of `verify`, which has the shared ones."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([*folders, Path(__file__).with_name("templates")]),
        autoescape=True,
        finalize=_printable,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(counted=counted, describe=describe, excerpts=excerpts)
    environment.filters.update(as_text=as_text, shortened=shortened)
    return environment


def _printable(value: object) -> object:
    if isinstance(value, float):
        return round(value, 1)
    is_text = isinstance(value, str) and not isinstance(value, Markup)
    return visible(str(value)) if is_text else value
