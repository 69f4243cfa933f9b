"""Finds the cases in YAML, JSON and JSON Lines."""

from __future__ import annotations

import itertools
import json
import re
from collections.abc import Iterable, Iterator

from ...diagnostics import suggest
from ...source.foreign.problem import Problem
from ...source.mistakes import Mistake
from ...source.nodes import YamlNode, parse_documents
from ...source.surprises import find_surprises
from .entry import Entry
from .findings import Findings
from .json_values import read_json, syntax_problem

_MAX_YAML_BYTES = 256 * 1024 * 1024
_OF_THE_FILE = ("cases", "criteria", "note")
_SPACE = re.compile(r"[ \t\n]*")
_BETWEEN = re.compile(r"[ \t\n,:]*")
# How a list of cases begins, or an object that goes on in the next line.
_WHOLE = re.compile(r'\s*(\[|\{\s*$|\{\s*"(cases|criteria)"\s*:\s*[\[{]\s*$)')
# It only finds where a value ends, so it converts no number.
_SKIMMER = json.JSONDecoder(parse_int=str, parse_float=str)


def yaml_entries(lines: Iterable[str], findings: Findings) -> Iterator[Entry]:
    text = "".join(lines)
    roots, mistakes = parse_documents(text, findings.file, _MAX_YAML_BYTES)
    findings.add(mistakes)
    for root in roots:
        findings.add(find_surprises(root, text, findings.file))
        yield from _entries_in(root, findings)


def json_line_entries(lines: Iterator[str], findings: Findings) -> Iterator[Entry]:
    """One line at a time, unless the file turns out to be plain JSON."""
    is_first = True
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        if is_first and _WHOLE.match(line):
            yield from json_entries(itertools.chain("\n" * (number - 1), [line], lines), findings)
            return
        is_first = False
        read = _read(line.rstrip(), number)
        yield from [read] if read.node is None else _entries_in(read.node, findings)


def json_entries(lines: Iterable[str], findings: Findings) -> Iterator[Entry]:
    """Any number of values, one after the other, so that JSON Lines may end in .json too."""
    text = _JsonText("".join(lines))
    start = text.skip(_SPACE, 0)
    while start < len(text.text):
        end = text.end_of(start)
        yield from _entries_at(text, start, end, findings)
        start = text.skip(_SPACE, end)


class _JsonText:
    """Finds the values in a text, and their lines, which the json module does not tell."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._offset, self._line = 0, 1

    def skip(self, pattern: re.Pattern[str], start: int) -> int:
        found = pattern.match(self.text, start)
        return found.end() if found else start

    def end_of(self, start: int) -> int:
        try:
            return _SKIMMER.raw_decode(self.text, start)[1]
        except json.JSONDecodeError as error:
            raise syntax_problem(error) from None
        except RecursionError:
            cause = "Values are nested too deep."
            raise Problem("too-deep", cause, "Flatten them.", self.line_at(start)) from None

    def parts(self, start: int) -> Iterator[tuple[int, int]]:
        """Where the items of a valid list start and end, or an object's keys and values in turn."""
        end = start + 1
        while self.text[start := self.skip(_BETWEEN, end)] not in "]}":
            end = self.end_of(start)
            yield start, end

    def line_at(self, offset: int) -> int:
        if offset < self._offset:
            self._offset, self._line = 0, 1
        self._line += self.text.count("\n", self._offset, offset)
        self._offset = offset
        return self._line

    def read(self, start: int, end: int) -> Entry:
        return _read(self.text[start:end], self.line_at(start))


def _entries_at(text: _JsonText, start: int, end: int, findings: Findings) -> Iterator[Entry]:
    if text.text[start] == "[":
        yield from (text.read(*part) for part in text.parts(start))
        return
    parts = list(text.parts(start)) if text.text[start] == "{" else []
    keys = [json.loads(text.text[slice(*part)]) for part in parts[::2]]
    members = dict(zip(keys, parts[1::2], strict=True))
    if keys.count("cases") != 1 or text.text[members["cases"][0]] != "[":
        read = text.read(start, end)
        yield from [read] if read.node is None else _entries_in(read.node, findings)
        return
    first, last = members["cases"]
    rest = _read(f"{text.text[start:first]}[]{text.text[last:end]}", text.line_at(start))
    if rest.node is None:
        yield rest
        return
    shared = _shared_criteria(rest.node, findings)
    yield from (text.read(*part)._replace(shared=shared) for part in text.parts(first))


def _read(text: str, line: int) -> Entry:
    try:
        return Entry(read_json(text, line), line)
    except json.JSONDecodeError as error:
        problem = syntax_problem(error)
        problem.fix = f"Write each case as one object on a line of its own. {problem.fix}"
    except Problem as found:
        problem = found
    return Entry(None, line, [Mistake((), problem.code, problem.cause, problem.fix)])


def _entries_in(root: YamlNode, findings: Findings) -> Iterator[Entry]:
    """A document is a list of cases, a mapping with `cases`, or one case."""
    shared, cases = None, root.value if isinstance(root.value, list) else [root]
    if isinstance(root.value, dict) and "input" not in root.value:
        lists = [key for key, member in root.value.items() if _has_cases(member)]
        if listed := root.child("cases"):
            shared, cases = _shared_criteria(root, findings), listed.value or []
        elif lists:
            cause = f"The cases are under `{lists[0]}`."
            raise Problem("unknown-key", cause, "Rename it to `cases`.", root.value[lists[0]].line)
        if not isinstance(cases, list):
            fix = "Begin each case with `- `, and give its name as `id`."
            raise Problem("wrong-type", "`cases` must be a list.", fix, root.value["cases"].line)
    yield from (Entry(case, case.line, shared=shared) for case in cases)


def _has_cases(node: YamlNode) -> bool:
    return isinstance(node.value, list) and any(item.child("input") for item in node.value)


def _shared_criteria(root: YamlNode, findings: Findings) -> YamlNode | None:
    for key, member in root.value.items():
        if key not in _OF_THE_FILE:
            cause = f"`{key}` is not a known key beside `cases`."
            findings.report(member.line, "unknown-key", cause, suggest(key, _OF_THE_FILE))
    return root.child("criteria")
