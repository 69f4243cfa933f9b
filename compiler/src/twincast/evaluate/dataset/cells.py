"""Reads a cell's text as the value that its column holds."""

from __future__ import annotations

import functools
import json
import os
import re
from pathlib import Path

from ...diagnostics import WorkflowError
from ...freeze.agent.criteria import CRITERION_KINDS
from ...source.foreign.problem import Problem
from ...source.nodes import YamlNode, parse_nodes, plain_value
from .columns import Column
from .criteria import as_rubric
from .json_values import read_json
from .rows import Cell

_ITEM = re.compile(r"[^,;\n]+")
_BULLET = re.compile(r"^[-*•]\s+")
_WITH_MARKS = re.compile(r"-?\d+([.,]\d+)+")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_KINDS = "|".join(CRITERION_KINDS)
# How criteria begin when they are written as YAML. A sentence may hold a colon too.
_CRITERIA = re.compile(
    rf"""\{{ | \[\s*\{{
      | (?:[^\n:]+:\s+\{{?\s*)? ["']?(?:{_KINDS})["']?:
      | [\w-]+:(?:\s*\{{|\ *\n\ +\w+:)""",
    re.VERBOSE,
)
_CODE_FILE = re.compile(r'\{\s*"?file"?\s*:')


def read_cell(cell: Cell, column: Column, line: int, folder: Path) -> YamlNode:
    """Every node is at `line`. Raises `Problem` for what does not parse."""
    text = cell.text
    is_flow = text.startswith(("{", "["))
    match column.holds:
        case "text":
            return _text(text, line)
        case "code":
            return _parsed(text, line) if _CODE_FILE.match(text) else _text(text, line)
        case "criteria" if _CRITERIA.match(text):
            return _parsed(text, line)
        case "criteria":
            rubric = _text(text, line)
            return (
                as_rubric(rubric)
                if len(column.path) == 1
                else YamlNode({"rubric": rubric}, line, 1)
            )
        case "paths" if not is_flow:
            return YamlNode([_text(path, line) for path in _paths(text, folder)], line, 1)
        case "texts" if not is_flow:
            return YamlNode([_text(item, line) for item in _items(text)], line, 1)
        case "list" if not is_flow and ":" not in text:
            items = [_scalar(Cell(item), line) for item in _items(text)]
            is_one = column.path == ("approve",) and len(items) == 1
            return items[0] if is_one else YamlNode(items, line, 1)
        case "number" if cell.number is None and _WITH_MARKS.fullmatch(text):
            return _scalar(Cell(_with_a_point(cell)), line)
        case "number" | "value" if not is_flow and not text[0] == text[-1] == '"':
            return _scalar(cell, line)
    return _parsed(text, line)


def _text(text: str, line: int) -> YamlNode:
    return YamlNode(text, line, 1, text)


def _scalar(cell: Cell, line: int) -> YamlNode:
    """A workbook's number is the one that it stores, to Excel's 15 digits, however it is shown."""
    stored = f"{cell.number:.15g}" if isinstance(cell.number, float) else str(cell.number)
    return YamlNode(plain_value(cell.text if cell.number is None else stored), line, 1, cell.text)


def _with_a_point(cell: Cell) -> str:
    text = cell.text
    is_doubtful = _GROUPED.fullmatch(text) and ("," in text or cell.may_group_by_dots)
    if is_doubtful or len(re.findall("[.,]", text)) > 1:
        cause = f"In {text}, a mark may be a decimal one, or part the thousands."
        fix = "Leave out the marks between thousands, or add a 0 after the last decimal."
        raise Problem("invalid-value", cause, fix)
    return text.replace(",", ".")


def _items(text: str) -> list[str]:
    items = (_BULLET.sub("", item.strip()) for item in _ITEM.findall(text))
    return list(filter(None, items))


def _paths(text: str, folder: Path) -> list[str]:
    """A comma parts two paths, unless it is in the name of a file."""
    lines = text.replace("\\", "/").split("\n")
    return [
        path.strip('"')
        for line in lines
        for path in ([line.strip()] if os.path.isfile(folder / line.strip()) else _items(line))
    ]


def _parsed(text: str, line: int) -> YamlNode:
    try:
        return read_json(text, line)
    except json.JSONDecodeError:
        pass
    if re.match(r"[{\[\s]+[“„‘]", text):
        cause = "The cell has curly quotation marks, which JSON and YAML take for text."
        raise Problem("odd-character", cause, 'Type plain ones: ".')
    return _moved(_yaml(text), line)


@functools.lru_cache(maxsize=64)
def _yaml(text: str) -> YamlNode:
    """Parsing YAML is slow, and a column is often filled down."""
    try:
        root, mistakes = parse_nodes(text, "")
    except WorkflowError as error:
        mistakes = error.diagnostics
    if mistakes:
        cause = mistakes[0].cause.replace("not valid YAML", "neither JSON nor YAML")
        raise Problem(mistakes[0].code, cause.replace("The file", "The cell"), mistakes[0].fix)
    return root


def _moved(node: YamlNode, line: int) -> YamlNode:
    value = node.value
    if isinstance(value, dict):
        value = {key: _moved(member, line) for key, member in value.items()}
    elif isinstance(value, list):
        value = [_moved(item, line) for item in value]
    return YamlNode(value, line, 1, node.typed)
