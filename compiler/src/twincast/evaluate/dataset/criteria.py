"""Freezes the criteria of cases, as those of a judge are."""

from __future__ import annotations

import dataclasses
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import Any, NoReturn, cast

from twincast_runtime.spec import Spec, Tool, Workflow, tool_traits

from ...diagnostics import Diagnostic
from ...freeze.agent.criteria import CRITERION_KINDS, JudgedWorkflow, freeze_criterion
from ...freeze.base.context import Context
from ...freeze.base.toolbox import FrozenTool, Toolbox
from ...source.document import Document
from ...source.nodes import YamlNode
from .versions import Versions

_MOST_KEPT = 256

_Frozen = tuple[dict[str, Any] | None, list[Diagnostic]]


def as_rubric(sentence: YamlNode) -> YamlNode:
    """The criteria that a plain sentence stands for."""
    criterion = YamlNode({"rubric": sentence}, sentence.line, sentence.column)
    return YamlNode({"rubric": criterion}, sentence.line, sentence.column)


class Criteria:
    """Keeps what it has frozen lately, since it takes an interpreter to check code."""

    def __init__(self, path: Path, versions: Versions) -> None:
        self._path = path
        self._judged = JudgedWorkflow(_toolbox(versions), versions.new["output_kind"])
        self._kept: dict[Hashable, tuple[int, _Frozen]] = {}

    def freeze(self, node: YamlNode | None) -> tuple[list[dict[str, Any]], list[Diagnostic]]:
        """The criteria under a key `criteria`, and what is wrong with them."""
        if node is None or node.value is None:
            return [], []
        if isinstance(node.value, str) and node.value.strip():
            node = as_rubric(node)
        if not isinstance(node.value, dict):
            cause = "`criteria` must give each criterion a name, or be the sentence of one rubric."
            fix = "Write it like `criteria: {polite: {rubric: The answer is polite.}}`."
            return [], [Diagnostic("wrong-type", str(self._path), node.line, 1, cause, fix)]
        frozen = [self._one(name, entry) for name, entry in node.value.items()]
        found = [each for _, diagnostics in frozen for each in diagnostics]
        return [criterion for criterion, _ in frozen if criterion], found

    def _one(self, name: str, node: YamlNode) -> _Frozen:
        key = name, _spelling(node)
        is_kept = key in self._kept
        line, frozen = self._kept.pop(key) if is_kept else (node.line, self._freeze(name, node))
        self._kept[key] = line, frozen
        if len(self._kept) > _MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        criterion, found = frozen
        if line == node.line:
            return frozen
        # A mistake spoils this case too. A warning has been given.
        errors = [each for each in found if each.severity == "error"]
        return criterion, [self._moved(each, node) for each in errors]

    def _moved(self, found: Diagnostic, node: YamlNode) -> Diagnostic:
        if found.file != str(self._path):
            return found
        return dataclasses.replace(found, line=node.line, column=node.column)

    def _freeze(self, name: str, node: YamlNode) -> _Frozen:
        named = YamlNode({name: node}, node.line, node.column)
        root = YamlNode({"criteria": named}, node.line, node.column)
        context, at = Context(Document(self._path, root), _no_workflow), ("criteria", name)
        if name in CRITERION_KINDS and not any(map(node.child, CRITERION_KINDS)):
            fix = f"Put it under a name of your own, as in `criteria.my_check.{name}`."
            context.report(at, "unknown-kind", f"The criterion with `{name}` has no name.", fix)
            return None, context.diagnostics
        criterion = freeze_criterion(context, name, at, self._judged)
        # A judge lets other criteria outweigh a rubric. In a case, that would hide a wrong answer.
        if criterion and node.child("required") is None:
            criterion["required"] = True
        found = [
            dataclasses.replace(each, fix=each.fix.replace("the workflow file", "the data set"))
            for each in (*context.diagnostics, *context.doubts)
        ]
        # Only YAML tells where in the file a line of code is.
        if not any(member.written for _, member in node.children()):
            found = [self._moved(each, node) for each in found]
        return cast("dict[str, Any] | None", criterion), found


def _toolbox(versions: Versions) -> Toolbox:
    fields = {field.name for field in dataclasses.fields(FrozenTool)}
    toolbox = Toolbox()
    named = [(name, tool) for name, uses in versions.tools.items() for _, tool in uses]
    named += [each for spec in versions.specs for each in _qualified(spec, spec, "")]
    # Of several tools with one name, `cites` can only mean one that searches, so that comes last.
    for name, tool in sorted(named, key=lambda each: tool_traits(each[1]).gives == "hits"):
        members: dict[str, Any] = {key: value for key, value in tool.items() if key in fields}
        toolbox.tools[name] = FrozenTool(**members)
    return toolbox


def _qualified(spec: Spec, workflow: Workflow, prefix: str) -> Iterator[tuple[str, Tool]]:
    """Each tool under the name that `tools_used` gives it, such as `check/get_order`."""
    for tool in workflow["tools"]:
        yield prefix + tool["name"], tool
        if key := tool_traits(tool).workflow:
            yield from _qualified(spec, spec["workflows"][key], f"{prefix}{tool['name']}/")


def _spelling(node: YamlNode) -> Hashable:
    inner = tuple((key, _spelling(child)) for key, child in node.children())
    return isinstance(node.value, str), isinstance(node.value, dict), node.typed, inner


def _no_workflow(context: Context) -> NoReturn:
    raise AssertionError("A criterion holds no workflow.")
