"""Makes a pattern of a text."""

import re


def as_pattern(text: str) -> str:
    """The pattern that matches `text`.

    `re.escape` also escapes characters that ECMAScript refuses to see escaped.
    """
    return re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", text)
