"""Code as its author sees it, so that a mistake in it is reported at the line of its file."""

from __future__ import annotations

from dataclasses import dataclass

from ...diagnostics import Diagnostic, Severity, position
from ...source.code import CodeFile, CodeSource
from ...source.document import KeyPath
from ...source.nodes import YamlNode
from ...source.scalars import position_in_file
from ..base.context import Context


@dataclass(frozen=True)
class Listing:
    """A source, which is either the whole of `file` or the value of `node` in it."""

    context: Context
    source: str
    file: str
    node: YamlNode | None

    @property
    def keeps_lines(self) -> bool:
        """Whether the source has the lines that the author typed. YAML joins some."""
        written = self.node.written if self.node else None
        return written is None or written.style == "|" or "\n" not in written.text

    def offset(self, line: int, column: int = 1) -> int:
        """The index of a position in the source, or of the nearest one that is not blank."""
        *before, text = self.source.rstrip().split("\n")[: max(line, 1)]
        indent = len(text) - len(text.lstrip())
        return sum(len(each) + 1 for each in before) + max(min(column, len(text)) - 1, indent)

    def report(
        self, offset: int, code: str, cause: str, fix: str, severity: Severity = "error"
    ) -> None:
        """Reports a mistake at the character of the source that has this index."""
        if self.node and self.node.written:
            line, column = position_in_file(self.node.written, self.source[offset:])
        else:
            line, column = position(self.source, offset)
        mistake = Diagnostic(code, self.file, line, column, cause, fix, severity)
        self.context.diagnostics.append(mistake)


def read_listing(context: Context, written: CodeSource, at: KeyPath) -> Listing | None:
    if isinstance(written, CodeFile):
        source = context.read_file(written.file, (*at, "file"))
        file = str(context.resolve(written.file))
        return None if source is None else Listing(context, source, file, None)
    node = context.document.node(at)
    assert node is not None
    node.is_code = True
    return Listing(context, written, str(context.document.path), node)
