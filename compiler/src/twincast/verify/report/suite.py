"""Writes JUnit XML, one test at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, TextIO, TypeAlias
from xml.etree.ElementTree import Element, SubElement, indent, tostring
from xml.sax.saxutils import quoteattr

from ...phrases import visible
from ..run.observation import Sides
from .excerpts import excerpts

Ending: TypeAlias = Literal["failure", "error", "skipped"]


class SuiteEntry(NamedTuple):
    """One test. It passed if it has no `ending`, which the `paragraphs` explain."""

    group: str
    name: str
    ending: Ending | None = None
    paragraphs: Sequence[str] = ()
    seconds: float | None = None


def write_suite(
    file: TextIO,
    entries: Callable[[], Iterable[SuiteEntry]],
    *,
    command: str,
    name: str,
    facts: Mapping[str, object],
) -> None:
    """`entries` is called twice, since the counts come before the tests."""
    endings = Counter(entry.ending for entry in entries())
    counts = (
        f'tests="{endings.total()}" failures="{endings["failure"]}" '
        f'errors="{endings["error"]}" skipped="{endings["skipped"]}"'
    )
    file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
    file.write(f"<testsuites {counts} name={quoteattr(command)}>\n")
    file.write(f"  <testsuite {counts} name={quoteattr(visible(name))}>\n")
    properties = Element("properties")
    for key, value in facts.items():
        SubElement(properties, "property", name=key, value=visible(str(value)))
    _write_element(file, properties)
    for entry in entries():
        _write_element(file, _testcase(entry))
    file.write("  </testsuite>\n</testsuites>\n")


def side_paragraphs(headings: tuple[str, str], sides: Sides) -> Iterator[str]:
    for heading, excerpt in zip(headings, excerpts(sides), strict=True):
        before, differing, after, note = excerpt
        yield f"--- {heading}\n{before}{differing}{after}" + (f"\n{note}" if note else "")


def _testcase(entry: SuiteEntry) -> Element:
    case = Element("testcase", classname=visible(entry.group), name=visible(entry.name))
    if entry.seconds is not None:
        case.set("time", f"{entry.seconds:.3f}")
    if entry.ending:
        text = visible("\n\n".join(entry.paragraphs))
        SubElement(case, entry.ending, message=text.partition("\n")[0]).text = text
    return case


def _write_element(file: TextIO, element: Element) -> None:
    indent(element, level=2)
    file.write(f"    {tostring(element, encoding='unicode')}\n")
