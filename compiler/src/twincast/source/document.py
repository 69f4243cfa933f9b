"""A YAML file that can be validated, whole or in parts, with every mistake at its line."""

from __future__ import annotations

import functools
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter, ValidationError

from ..diagnostics import KEEP, Diagnostic, Severity, WorkflowError
from .files import read_text
from .mistakes import ShapeError, explain
from .nodes import KeyPath, YamlNode, parse_nodes
from .surprises import find_surprises, odd_character_at

__all__ = ["Document", "KeyPath", "read_document"]

Shape = TypeVar("Shape")

_FORMAT = 1


@dataclass
class Document:
    """A parsed YAML file, which turns key paths into values and into diagnostics.

    `mistakes` are those that did not stop the parser, such as a duplicate key. `validate` raises
    them.
    """

    path: Path
    root: YamlNode
    mistakes: list[Diagnostic] = field(default_factory=list)
    text: str = ""

    @property
    def data(self) -> Any:
        return self.root.to_json()

    def warnings(self, errors: Sequence[Diagnostic] = ()) -> list[Diagnostic]:
        """Where the YAML means something else than it seems to, unless one of `errors` says so."""
        found = find_surprises(self.root, self.text, str(self.path)) if self.text else []
        named = {(each.file, each.line) for each in errors if "(U+" in each.cause}
        return [
            each
            for each in found
            if each.code != "odd-character" or (each.file, each.line) not in named
        ]

    def refuse_newer_format(self) -> None:
        """Raises WorkflowError for a file of a later format.

        Call it before any other check, since that format's keys would all look like mistakes.
        """
        node = self.node(("twincast",))
        if node is None or type(node.value) is not int or node.value <= _FORMAT:
            return
        cause = f"The file has format {node.value}, and this twincast reads format {_FORMAT}."
        fix = f"Upgrade twincast. If the file was written for this one, set `twincast: {_FORMAT}`."
        raise WorkflowError([self.diagnostic(("twincast",), "newer-format", cause, fix)])

    def validate(self, model: type[Shape]) -> Shape:
        instance, mistakes = self.read(model)
        if instance is None or self.mistakes:
            raise WorkflowError([*self.mistakes, *mistakes, *self.warnings(mistakes)])
        return instance

    def read(self, shape: type[Shape], at: KeyPath = ()) -> tuple[Shape | None, list[Diagnostic]]:
        """The value at `at` as `shape`, or None and the reasons."""
        node = self.node(at) or YamlNode({}, 1, 1)
        adapter = _adapter(cast(Hashable, shape))
        holder = [node.to_json()]
        while True:
            try:
                return adapter.validate_python(holder[0]), []
            except ValidationError as failure:
                errors = [ShapeError.locate(error, node) for error in failure.errors()]
            restored = [_restore_typed_text(holder, error) for error in errors]
            if not any(restored):
                mistakes = explain(errors, shape, at)
                return None, [self.diagnostic(*mistake) for mistake in mistakes]

    def node(self, at: Sequence[str | int]) -> YamlNode | None:
        trail = list(self._trail(at))
        return trail[-1] if len(trail) > len(at) else None

    def number_as_typed(self, at: Sequence[str | int]) -> str | None:
        """The text of a value that YAML read as a number, in which `1.10` is not yet 1.1."""
        node = self.node(at)
        return node.typed if node is not None and isinstance(node.value, int | float) else None

    def diagnostic(
        self,
        key_path: Sequence[str | int],
        code: str,
        cause: str,
        fix: str,
        severity: Severity = "error",
    ) -> Diagnostic:
        """A diagnostic at the key, or at the nearest one above it that the file has.

        An error names any odd character there, which is often its whole cause.
        """
        *above, node = self._trail(key_path)
        is_about_node = severity == "error" and len(above) == len(key_path) and not node.is_kept
        if is_about_node and (odd := odd_character_at(tuple(key_path), node)):
            cause = f"{cause} It {odd.cause}"
            fix = f"{odd.fix.removesuffix(KEEP).strip()} Otherwise: {fix}"
        return Diagnostic(code, str(self.path), node.line, node.column, cause, fix, severity)

    def _trail(self, at: Sequence[str | int]) -> Iterator[YamlNode]:
        node = self.root
        yield node
        for segment in at:
            child = node.child(segment)
            if child is None:
                return
            node = child
            yield node


def read_document(path: str | Path) -> Document:
    path = Path(path)
    text = read_text(path)
    root, mistakes = parse_nodes(text, str(path))
    return Document(path, root, mistakes, text)


@functools.cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def _restore_typed_text(holder: list[Any], error: ShapeError) -> bool:
    """Puts back the typed text where text is expected but YAML read `1.10` or `true` as a value.

    Returns whether it changed anything.
    """
    if error.kind != "string_type" or error.node.value is None or error.node.typed is None:
        return False
    *parents, last = (0, *error.path)
    container: Any = holder
    for segment in parents:
        container = container[segment]
    if isinstance(container[last], str):
        return False
    container[last] = error.node.typed
    return True
