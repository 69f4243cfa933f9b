"""The names of an imported workflow and of its parts."""

from __future__ import annotations

import re
import unicodedata

from ...freeze.spec.package import is_fit_name

HIDING_NAMES = ("run", "item", "index")
"""In a tool's templates, each of these hides an argument that has the same name."""

_LONGEST = 60


def workflow_name(*titles: str) -> str:
    """A name that both packages can have, from the first title with Latin letters in it."""
    for title in (*titles, "imported-workflow"):
        name = "-".join(re.findall("[a-z0-9]+", without_accents(title).lower()))[:_LONGEST].strip(
            "-"
        )
        if re.search("[a-z]{2}", name):
            break
    return name if is_fit_name(name) else f"app-{name}"


def without_accents(text: str) -> str:
    return re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
