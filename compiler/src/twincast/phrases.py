"""The pieces that messages and reports are made of: counts, lists of names, and safe text."""

from collections.abc import Iterable, Sequence


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def named(names: Iterable[object], joint: str = ", ") -> str:
    """The names in backticks."""
    return joint.join(f"`{name}`" for name in names)


def first_few(items: Sequence[str], most: int) -> str:
    """At most so many of the items, and the number of the others."""
    shown = ", ".join(items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most} more"


def printable(text: str) -> str:
    """Escapes what a terminal would act on, a browser would hide or XML cannot hold."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def visible(text: str) -> str:
    """Like `printable`, for a text that may have several lines."""
    return "\n".join(map(printable, text.split("\n")))
