"""What every part of freezing shares: the document, the mistakes so far and the variables used.

A function that finds a mistake reports it and goes on with a dummy value, so that one pass finds
them all. Nothing frozen after an error is ever used.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, TypeVar

from twincast_runtime.spec import Delivery, ToolTraits, Workflow, tool_traits
from twincast_runtime.spec.mcp import ChildServer, RemoteServer
from twincast_runtime.values.json import digest

from ...diagnostics import (
    Diagnostic,
    Finding,
    Severity,
    WorkflowError,
    as_warnings,
    closest,
    distinct,
)
from ...source.characters import odd_in_prose
from ...source.document import Document, KeyPath
from ...source.env import VariableSection
from ...source.files import read_text
from ...source.lock import Lock
from ...source.mistakes import missing_key, spell, unknown_key
from ...source.scalars import position_in_file
from ...source.templates import VARIABLE_USE
from ...source.workflow import WorkflowFile

Shape = TypeVar("Shape")


@dataclass(frozen=True)
class VariableUse:
    """One occurrence of a `${VAR}`, and what its position demands of the variable.

    `process_only` is set where no caller may choose the value, and says what the value would
    decide, such as "a URL's origin".
    """

    name: str
    at: KeyPath
    secret: bool = False
    base_url: bool = False
    process_only: str | None = None


@dataclass(frozen=True)
class Included:
    """A frozen sub-workflow, as the workflows that use it need to know it.

    `height` counts the levels of sub-workflows below it.
    """

    key: str
    description: str
    height: int
    reads_clock: bool
    variable_uses: list[VariableUse]
    variables: dict[str, VariableSection]
    takes_files: bool


@dataclass(frozen=True)
class ServerToAsk:
    """An `mcp` entry, as `twincast lock` needs it. Without `tools`, all of them are wanted."""

    document: Document
    name: str
    entry_digest: str
    tools: list[str] | None
    server: ChildServer | RemoteServer
    delivery: Delivery
    variables: set[str]


@dataclass
class Shared:
    """What the files of one snapshot collect together while they are frozen.

    `corpora` has the passages of each corpus, which are indexed when the snapshot is written.
    `included` has each file once for each set of files that may have handed off to it.
    Given a list as `servers_to_ask`, `mcp` entries add themselves to it and freeze no tool.
    `functions` has the file and the arguments of each host function. `takes_files` says that the
    top workflow has `files`, and `reads_files` that some template uses them.
    """

    workflows: dict[str, Workflow] = field(default_factory=dict)
    corpora: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    included: dict[tuple[Path, frozenset[Path]], Included | None] = field(default_factory=dict)
    locks: dict[Path, Lock] = field(default_factory=dict)
    server_packages: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    servers_to_ask: list[ServerToAsk] | None = None
    functions: dict[str, tuple[Path, Any]] = field(default_factory=dict)
    takes_files: bool = False
    reads_files: bool = False

    def add_workflow(self, workflow: Workflow) -> str:
        """Keeps a sub-workflow, and gives its key. Equal ones have one key."""
        key = f"{workflow['name']}-{digest(workflow).removeprefix('sha256:')[:12]}"
        self.workflows[key] = workflow
        return key

    def workflows_below(self, tools: Iterable[ToolTraits]) -> list[Workflow]:
        """The sub-workflows that the tools lead to at any depth, each once, the nearest first."""
        found: dict[str, Workflow] = {}
        waiting = list(tools)
        for traits in waiting:
            if (key := traits.workflow) and key not in found:
                found[key] = self.workflows[key]
                waiting += map(tool_traits, found[key]["tools"])
        return list(found.values())


@dataclass
class Context:
    """The state of freezing one file.

    `freeze_workflow` freezes the file of a sub-workflow. It is handed down, because a workflow has
    tools and a tool may be a workflow. `callers` are the files above this one, and `handed_by`
    those of them that lead here by handoffs alone. `inherited_variables` come from those below.
    `doubts` are warnings about what was typed. They join `diagnostics` when the file is done, so
    that a stage which counts its own mistakes does not count them. `variable_names` are all that
    the file declares or uses.
    """

    document: Document
    freeze_workflow: Callable[[Context], tuple[Workflow | None, str]]
    diagnostics: list[Diagnostic] = field(default_factory=list)
    variable_uses: list[VariableUse] = field(default_factory=list)
    reads_clock: bool = False
    shared: Shared = field(default_factory=Shared)
    name: str = ""
    callers: list[Path] = field(default_factory=list)
    handed_by: frozenset[Path] = frozenset()
    height: int = 0
    inherited_variables: list[tuple[KeyPath, str, VariableSection]] = field(default_factory=list)
    doubts: list[Diagnostic] = field(default_factory=list)
    variable_names: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.variable_names.update(self.keys(("env",)), VARIABLE_USE.findall(self.document.text))

    @property
    def failed(self) -> bool:
        return any(diagnostic.severity == "error" for diagnostic in self.diagnostics)

    def report(
        self, at: KeyPath, code: str, cause: str, fix: str, severity: Severity = "error"
    ) -> None:
        self.diagnostics.append(self.document.diagnostic(at, code, cause, fix, severity))

    def doubt(self, at: KeyPath, code: str, cause: str, fix: str) -> None:
        """Warns of a key, unless a comment says that it is meant."""
        node = self.document.node(at)
        if node and not node.is_kept:
            self.doubts.append(self.document.diagnostic(at, code, cause, fix, "warning"))

    def doubt_text(self, at: KeyPath, source: str, findings: Iterable[Finding]) -> None:
        """Warns at each finding in `source`, if that is what the author typed at `at`."""
        node = self.document.node(at)
        if (
            not (node and node.written)
            or node.is_kept
            or source.strip() != (node.typed or "").strip()
        ):
            return
        file = str(self.document.path)
        for offset, code, cause, fix in distinct(findings, source):
            line, column = position_in_file(node.written, source[offset:])
            self.doubts.append(
                Diagnostic(code, file, line, column, f"{spell(at)} {cause}", fix, "warning")
            )

    def doubt_file(
        self, at: KeyPath, relative: str, text: str, findings: Iterable[Finding]
    ) -> None:
        """Warns at each finding in the text of a file that the key at `at` names."""
        node = self.document.node(at)
        if node and not node.is_kept:
            self.doubts += as_warnings(findings, "The file", text, str(self.resolve(relative)))

    def use_variable(self, use: VariableUse) -> None:
        self.variable_uses.append(use)

    def use_files(self, at: KeyPath) -> None:
        """Notes a use of `run.files`, which only the top workflow can be given."""
        self.shared.reads_files = True
        if not self.shared.takes_files:
            fix = "Add `files: {}` to the top workflow, or list the types under its `accept`."
            self.report(at, "unknown-path", "The workflow takes no files.", fix)

    def source(self, name: str) -> str:
        """What `TWINCAST_REROUTE` calls a model or a tool of this workflow."""
        return f"{self.name}/{name}" if self.callers else name

    def has(self, at: KeyPath) -> bool:
        node = self.document.node(at)
        return node is not None and node.value is not None

    def keys(self, at: KeyPath) -> list[str]:
        """The keys of the mapping at `at`, whether or not it is valid."""
        node = self.document.node(at)
        return list(node.value) if node and isinstance(node.value, dict) else []

    def read(self, shape: type[Shape], at: KeyPath) -> Shape | None:
        value, mistakes = self.document.read(shape, at)
        self.diagnostics += mistakes
        return value

    def section(self, key: str) -> Any:
        """A top-level value as `WorkflowFile` types it, its default, or None after a mistake."""
        declared = WorkflowFile.model_fields[key]
        if self.has((key,)):
            shape: Any = Annotated[declared.annotation, *declared.metadata, None]
            return self.read(shape, (key,))
        if not declared.is_required():
            return declared.get_default()
        self.require(key)
        return None

    def require(self, key: str) -> bool:
        """Reports a missing top-level key, unless a misspelling of it is reported already."""
        if self.has((key,)):
            return True
        known = WorkflowFile.model_fields
        if key not in (closest(typed, known) for typed in self.keys(()) if typed != key):
            self.report(*missing_key((key,)))
        return False

    def kind_of(self, at: KeyPath, kinds: Iterable[str]) -> str | None:
        """Which one of the keys `kinds` the entry at `at` has. None or several is a mistake."""
        known, keys = list(kinds), self.keys(at)
        found = [key for key in keys if key in known]
        if len(found) == 1:
            return found[0]
        misspelt = [key for key in keys if closest(key, known)]
        if found:
            cause = f"{spell(at)} has both `{found[0]}` and `{found[1]}`."
            self.report((*at, found[1]), "conflicting-keys", cause, "Make them two entries.")
        elif misspelt:
            self.report(*unknown_key((*at, misspelt[0]), known))
        else:
            cause = f"{spell(at)} does not say what kind it is."
            self.report(at, "unknown-kind", cause, f"Give it one of the keys: {', '.join(known)}.")
        return None

    def resolve(self, relative: str) -> Path:
        """The path of a file that the workflow names. Either slash works, on every system."""
        return self.document.path.parent / relative.replace("\\", "/")

    def read_file(self, relative: str, at: KeyPath) -> str | None:
        try:
            text = read_text(self.resolve(relative))
        except WorkflowError as error:
            [mistake] = error.diagnostics
        else:
            self.doubt_file(at, relative, text, odd_in_prose(text))
            return text
        if mistake.code == "unreadable-file":
            fix = f"Check that {mistake.file} exists. Paths are relative to the workflow file."
            mistake = replace(
                self.document.diagnostic(at, mistake.code, mistake.cause, ""), fix=fix
            )
        self.diagnostics.append(mistake)
        return None
