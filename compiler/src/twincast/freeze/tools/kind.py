"""What the module of a kind of tool supplies."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ...source.document import KeyPath
from ...source.tools.entry import ToolEntry
from ..context import Context

Entry = TypeVar("Entry", bound=ToolEntry)


@dataclass(frozen=True)
class FrozenTool:
    """A tool of the snapshot but for its declaration, which depends on the provider."""

    name: str
    description: str
    input_schema: Any
    read_only: bool
    ends_run: bool
    call_kind: str
    call_spec: Any


@dataclass(frozen=True)
class ToolKind(Generic[Entry]):
    """`freeze` gets an entry, its name and its key path, and may expand it to several tools."""

    entry: type[Entry]
    freeze: Callable[[Context, Entry, str, KeyPath], list[FrozenTool]]
