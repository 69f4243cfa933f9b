"""Parses YAML into a tree of nodes that remember their position and their spelling.

A scalar is a number only if JSON would also read it as one, so dates and `0012345` stay text.
"""

from __future__ import annotations

import math
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError

from ..diagnostics import KEEP_COMMENT, Diagnostic, WorkflowError, position
from .characters import character_in_syntax, name_character
from .files import MAX_BYTES
from .scalars import Written

KeyPath: TypeAlias = tuple[str | int, ...]

MAX_DEPTH = 64

_WORDS = {
    **dict.fromkeys(["", "~", "null", "Null", "NULL"]),
    **dict.fromkeys(["true", "True", "TRUE"], True),
    **dict.fromkeys(["false", "False", "FALSE"], False),
}
_INTEGER = re.compile(r"-?(0|[1-9][0-9]{0,999})")
_FRACTION = re.compile(r"-?((0|[1-9][0-9]*)(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_ACCIDENTAL_ESCAPES = "abvfe0"
_TEXT_TAGS = ("!", "tag:yaml.org,2002:str")
_SINGLE_QUOTES = "Put the text in single quotes, where a backslash is only a backslash: '\\bword'."


@dataclass
class YamlNode:
    """A value in a YAML file, with its position. A mapping's member has that of its key.

    `value` is a scalar, a list of nodes or a dict of them. `typed` is the spelling of a scalar.
    `size` and `height` count aliases as expanded. Freezing sets `is_code`. `start` is the value's
    offset in the file. `is_kept` says that a comment asks for no warning about what was typed.
    """

    value: Any
    line: int
    column: int
    typed: str | None = None
    size: int = 1
    height: int = 0
    written: Written | None = None
    is_code: bool = False
    key: Written | None = None
    start: int = 0
    is_flow: bool = False
    is_alias: bool = False
    is_kept: bool = False

    def child(self, segment: str | int) -> YamlNode | None:
        found: YamlNode | None = None
        if isinstance(self.value, dict):
            found = self.value.get(segment)
        elif (
            isinstance(self.value, list) and isinstance(segment, int) and segment < len(self.value)
        ):
            found = self.value[segment]
        return found

    def texts(self, at: KeyPath = ()) -> Iterator[tuple[KeyPath, str]]:
        """Every text value from here down, with its key path. Code is left out."""
        if isinstance(self.value, str) and not self.is_code:
            yield at, self.value
        for segment, child in self.children():
            yield from child.texts((*at, segment))

    def children(self) -> Iterable[tuple[str | int, YamlNode]]:
        if isinstance(self.value, list):
            return enumerate(self.value)
        return self.value.items() if isinstance(self.value, dict) else ()

    def to_json(self) -> Any:
        if isinstance(self.value, dict):
            return {key: member.to_json() for key, member in self.value.items()}
        if isinstance(self.value, list):
            return [item.to_json() for item in self.value]
        return self.value


def parse_nodes(text: str, file: str) -> tuple[YamlNode, list[Diagnostic]]:
    """The root, and the mistakes that did not stop the parser. Any other mistake is raised."""
    (root, *others), mistakes = parse_documents(text, file)
    for second in others[:1]:
        cause = "The file holds a second YAML document."
        fix = "Remove the `---` above this line. If it is a part of a text, indent it."
        mistakes.append(Diagnostic("yaml-syntax", file, second.line, second.column, cause, fix))
    return root, mistakes


def parse_documents(
    text: str, file: str, max_bytes: int = MAX_BYTES
) -> tuple[list[YamlNode], list[Diagnostic]]:
    """Like `parse_nodes`, with the root of each document that is not empty."""
    composer = _Composer(file, text, YAML(typ="safe", pure=True).parse(text), max_bytes)
    try:
        with warnings.catch_warnings(action="ignore"):
            roots = composer.documents()
    except MarkedYAMLError as error:
        mistake = _syntax_mistake(error, text, file)
        earlier = [each for each in composer.mistakes if each.line != mistake.line]
        raise WorkflowError([*earlier, mistake]) from None
    except (AssertionError, OverflowError, ValueError):
        # How ruamel.yaml fails on a %YAML version or a \U escape that does not exist.
        cause = "The file names a YAML version or a Unicode character that does not exist."
        fix = "Remove the %YAML line, or put text that holds a backslash in single quotes."
        mistake = Diagnostic("yaml-syntax", file, composer.line, 1, cause, fix)
        raise WorkflowError([mistake]) from None
    except ReaderError as error:
        line, column = position(text, error.position)
        cause = f"The file holds the control character U+{error.character:04X}."
        fix = "Remove it, and check that the file is saved as UTF-8."
        raise WorkflowError([Diagnostic("yaml-syntax", file, line, column, cause, fix)]) from None
    if KEEP_COMMENT in text:
        kept = _kept_lines(text)
        for root in roots:
            _mark_kept(root, kept)
    return roots, composer.mistakes


def _kept_lines(text: str) -> set[int]:
    """The comment covers its own line, or the next if it stands alone."""
    return {
        number + line.lstrip().startswith("#")
        for number, line in enumerate(text.split("\n"), start=1)
        if KEEP_COMMENT in line
    }


def _mark_kept(node: YamlNode, lines: set[int]) -> None:
    for _, child in node.children():
        child.is_kept |= node.is_kept or child.line in lines
        if not child.is_alias:
            _mark_kept(child, lines)


def _syntax_mistake(error: MarkedYAMLError, text: str, file: str) -> Diagnostic:
    """Explains a YAML error without quoting the line, which may hold a credential."""
    mark = error.problem_mark or error.context_mark
    lines = text.split("\n")
    line = lines[min(mark.line, len(lines) - 1)]
    code, cause = "yaml-syntax", f"This is not valid YAML: {error.problem}."
    if "escape" in str(error.problem) or "hexdecimal" in str(error.problem):
        code, fix = "yaml-escape", _SINGLE_QUOTES
    elif re.search(r"[:-]\s+\{\{|[{\[].*\$\{", line):
        code = "unquoted-placeholder"
        fix = 'Put the whole value in quotes, as in "{{ id }}/x" or "${NAME}".'
    elif "\t" in line:
        fix = "Use spaces in place of tabs (U+0009)."
    elif line.startswith("```"):
        fix = "Remove the Markdown fence (```) above and below the YAML."
    elif odd := _odd_character_near(lines, mark.line):
        fix = f"Line {odd[0]} has {name_character(odd[1])}. Type the plain character, or delete it."
    elif number := _comment_above(lines, mark.line):
        fix = (
            f"The `#` on line {number} ends the text. Write a `|` block, and indent all its lines."
        )
    else:
        fix = "Check the indentation, and put text that holds `: ` or starts with a sign in quotes."
    return Diagnostic(code, file, mark.line + 1, mark.column + 1, cause, fix)


def _odd_character_near(lines: list[str], index: int) -> tuple[int, str] | None:
    """The line number and the character. The parser may notice some lines later."""
    for number in range(min(index + 1, len(lines)), max(index - 10, 0), -1):
        if character := character_in_syntax(lines[number - 1]):
            return number, character
    return None


def _comment_above(lines: list[str], index: int) -> int | None:
    """The number of the line with a `#` that stands between a text and more of it."""
    above = [number for number, line in enumerate(lines[:index], start=1) if line.strip()]
    is_text = index < len(lines) and not re.match(r"\s*[\w-]+:(\s|$)", lines[index])
    return above[-1] if above and is_text and re.search(r"(^|\s)#", lines[above[-1] - 1]) else None


def plain_value(typed: str) -> Any:
    """What a scalar without quotes stands for."""
    if typed in _WORDS:
        return _WORDS[typed]
    if _INTEGER.fullmatch(typed):
        return int(typed)
    if _FRACTION.fullmatch(typed) and math.isfinite(float(typed)):
        return float(typed)
    return typed


@dataclass
class _Composer:
    """Builds the tree from ruamel.yaml's events, and collects mistakes on the way."""

    file: str
    text: str
    stream: Iterator[Any]
    max_bytes: int
    mistakes: list[Diagnostic] = field(default_factory=list)
    anchors: dict[str, YamlNode] = field(default_factory=dict)
    line: int = 1

    def documents(self) -> list[YamlNode]:
        roots = [
            self._node(next(self.stream), depth=0)
            for event in self.stream
            if isinstance(event, events.DocumentStartEvent)
        ]
        filled = [root for root in roots if root.value is not None]
        if not filled:
            cause = "The file is empty."
            raise self._refusal(
                YamlNode(None, 1, 1), "empty-file", cause, "Write its keys and values."
            )
        return filled

    def _node(self, event: Any, depth: int) -> YamlNode:
        node = YamlNode(None, event.start_mark.line + 1, event.start_mark.column + 1)
        self.line, node.start = node.line, event.start_mark.index
        self._check_limits(node, depth)
        if isinstance(event, events.AliasEvent):
            return self._alias(event.anchor, node)
        if event.tag is not None and str(event.tag) not in _TEXT_TAGS:
            self._report(
                node,
                "yaml-tag",
                "YAML tags are not supported.",
                "If this is text that starts with `!`, quote it. Otherwise remove the tag.",
            )
        if isinstance(event, events.ScalarEvent):
            self._scalar(event, node)
        else:
            self._collection(event, node, depth)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def _alias(self, anchor: str, place: YamlNode) -> YamlNode:
        if anchor not in self.anchors:
            cause = "This alias names no anchor that is complete before it."
            fix = "Define the anchor first. If this is text that starts with `*`, quote it."
            raise self._refusal(place, "yaml-syntax", cause, fix)
        return replace(self.anchors[anchor], line=place.line, column=place.column, is_alias=True)

    def _scalar(self, event: Any, node: YamlNode) -> None:
        # YAML leaves "\ud83d\ude00" as two halves, which JSON would have joined.
        typed = event.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        is_plain = not event.style and event.tag is None
        node.value = plain_value(typed) if is_plain else typed
        node.typed = typed
        node.size = len(typed.encode()) + 1
        text = self.text[event.start_mark.index : event.end_mark.index]
        node.written = Written(event.style, text, node.line, node.column, node.start)
        if event.style != '"':
            return
        # Whoever writes "\u000c" means the control character, and "\f" is rarely meant.
        escapes = re.findall(r"\\(.)", text)
        for letter in _ACCIDENTAL_ESCAPES:
            if letter in escapes:
                cause = f'In double quotes, YAML turns "\\{letter}" into a control character.'
                self._report(node, "yaml-escape", cause, _SINGLE_QUOTES)

    def _collection(self, start: Any, node: YamlNode, depth: int) -> None:
        node.is_flow = bool(start.flow_style)
        children = []
        while not isinstance(event := next(self.stream), events.CollectionEndEvent):
            child = self._node(event, depth + 1)
            children.append(child)
            node.size += child.size
            node.height = max(node.height, child.height + 1)
            self._check_limits(node, depth)
        if isinstance(start, events.SequenceStartEvent):
            node.value = children
        elif start.flow_style and len(children) == 2 and isinstance(children[0].value, dict):
            self._unquoted_placeholder(node, children[0])
        else:
            node.value = self._members(children)

    def _unquoted_placeholder(self, node: YamlNode, inner: YamlNode) -> None:
        """Reports a bare `{{ x }}` and reads it as if quoted, so that no other mistake follows."""
        node.value = node.typed = f"{{{{ {next(iter(inner.value), '')} }}}}"
        cause = f"Without quotes, YAML reads {node.value} as a mapping."
        self._report(node, "unquoted-placeholder", cause, f'Write "{node.value}".')

    def _members(self, children: list[YamlNode]) -> dict[str, YamlNode]:
        members: dict[str, YamlNode] = {}
        own: dict[str, YamlNode] = {}
        for key, value in zip(children[::2], children[1::2], strict=True):
            if key.typed is None:
                self._report(key, "yaml-syntax", "A key must be text.", "Put it in quotes.")
            elif key.typed in own:
                cause = f"The key `{key.typed}` is already on line {own[key.typed].line}."
                self._report(key, "duplicate-key", cause, "Remove or rename one of the two.")
            elif key.typed == "<<":
                self._merge(value, members)
            else:
                own[key.typed] = key
                members[key.typed] = replace(
                    value, line=key.line, column=key.column, key=key.written
                )
        return members

    def _merge(self, merged: YamlNode, members: dict[str, YamlNode]) -> None:
        for source in merged.value if isinstance(merged.value, list) else [merged]:
            if not isinstance(source.value, dict):
                self._report(source, "yaml-syntax", "`<<` takes mappings.", "Write `<<: *name`.")
                continue
            for key, member in source.value.items():
                members.setdefault(key, member)

    def _check_limits(self, node: YamlNode, depth: int) -> None:
        if depth + node.height > MAX_DEPTH:
            cause = f"Values are nested more than {MAX_DEPTH} deep."
            raise self._refusal(node, "too-deep", cause, "Flatten them.")
        if node.size > self.max_bytes:
            most = self.max_bytes >> 20
            cause = f"With its aliases expanded, the file is larger than {most} MiB."
            raise self._refusal(node, "too-large", cause, "Repeat less through aliases.")

    def _report(self, node: YamlNode, code: str, cause: str, fix: str) -> None:
        self.mistakes.append(Diagnostic(code, self.file, node.line, node.column, cause, fix))

    def _refusal(self, node: YamlNode, code: str, cause: str, fix: str) -> WorkflowError:
        self._report(node, code, cause, fix)
        return WorkflowError(self.mistakes)
