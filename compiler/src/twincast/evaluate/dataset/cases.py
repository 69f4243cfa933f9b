"""Turns the entries of a file into cases, or says what is wrong with each."""

from __future__ import annotations

import datetime
import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from twincast_runtime.host import Snapshot
from twincast_runtime.values.text import printable

from ...diagnostics import Diagnostic
from ...snapshot import Frozen
from ...source.document import Document
from ...source.mistakes import Mistake, missing_key, unknown_key
from ...source.nodes import YamlNode
from ...verify.scenario import Answers, Expectation, HistoryMessage, Script
from ...verify.scenario.files import ScenarioFile, reading_from
from ..case import Case
from .checks import case_mistakes
from .criteria import Criteria
from .entry import Entry
from .findings import Findings
from .keys import KEYS, meant_key
from .replies import scripted_tools
from .versions import Versions

_LONGEST_ID = 200


def _one_line(text: str) -> str:
    if "\n" in text.strip() or printable(text.strip()) != text.strip():
        raise ValueError("Write it on one line, with no control character")
    return text.strip()


def _in_utc(text: str) -> str:
    """A spreadsheet rewrites a time in its own way. One without a zone is in UTC."""
    try:
        time = datetime.datetime.fromisoformat(re.sub(r" (?=\d:)", " 0", text))
        time = time.astimezone(datetime.UTC) if time.tzinfo else time
    except (ValueError, OverflowError):
        raise ValueError("Write a date as 2026-01-31, or a time as 2026-01-31T09:30:00Z") from None
    return f"{time.replace(tzinfo=None).isoformat(timespec='seconds')}Z"


class _Written(BaseModel):
    """The shape of a case in its file. Unknown keys, `tools` and `criteria` are checked apart."""

    model_config = ConfigDict(extra="ignore")

    id: Annotated[str, Field(max_length=_LONGEST_ID), AfterValidator(_one_line)] = ""
    input: Any = None
    expected: Any = None
    expect: Expectation = Expectation()
    history: list[HistoryMessage] | None = None
    state: dict[str, Any] | None = None
    files: list[ScenarioFile] = []
    caller: str | None = None
    now: Annotated[str, AfterValidator(_in_utc)] | None = None
    approve: Answers | None = None


class CaseReader:
    """Of the cases that it has read, it keeps only the ids."""

    def __init__(self, path: Path, new: Frozen, versions: Versions, findings: Findings) -> None:
        self._path = path
        self._snapshot = Snapshot(new.spec, new.digest)
        self._versions = versions
        self._findings = findings
        self._criteria = Criteria(path, versions)
        self._lines: dict[str, int] = {}
        self.count = 0

    def read(self, entry: Entry) -> Case | None:
        self.count += 1
        node = entry.node or YamlNode(None, entry.line, 1)
        document = Document(self._path, node)
        case, found = None, [document.diagnostic(*each) for each in entry.mistakes]
        if isinstance(node.value, dict) and not found:
            case, found = self._checked(document, entry)
        elif not found:
            fix = "Write its keys and values, as in `input: Where is my order?`."
            found = [document.diagnostic((), "wrong-type", "A case must be a mapping.", fix)]
        self._findings.add(self._named(each, entry) for each in found)
        return None if any(each.severity == "error" for each in found) else case

    def _named(self, found: Diagnostic, entry: Entry) -> Diagnostic:
        if found.file != str(self._path):
            return found
        name = _id_in(entry.node)
        places = [f"row {entry.row}"] if entry.row else []
        places += [f"case `{printable(name[:_LONGEST_ID])}`"] if name else []
        place = ", ".join(places)
        return replace(found, cause=f"In {place}: {found.cause}") if place else found

    def _checked(self, document: Document, entry: Entry) -> tuple[Case | None, list[Diagnostic]]:
        root = document.root
        mistakes = [*_key_mistakes(root), *self._id_mistakes(entry)]
        # Exports write null for a cell that is empty.
        filled = {
            key: member
            for key, member in root.value.items()
            if member.value is not None or key in ("input", "expected")
        }
        document = Document(self._path, replace(root, value=filled))
        with reading_from(self._path.parent, set(), "data set"):
            written, found = document.read(_Written)
            tools, of_tools = self._tools(document)
        criteria, of_criteria = self._all_criteria(entry, root)
        case = None
        if written and "input" in filled:
            keys = {key: getattr(written, key) for key in written.model_fields_set}
            keys |= {"id": written.id or str(self.count), "line": entry.line}
            keys |= self._as_typed(document, written)
            keys |= {key: each for key, each in (("tools", tools), ("criteria", criteria)) if each}
            case = Case(**keys)
            mistakes += case_mistakes(case, self._snapshot, self._versions)
        found += [document.diagnostic(*each) for each in mistakes]
        return case, [*found, *of_tools, *of_criteria]

    def _tools(self, document: Document) -> tuple[dict[str, Any], list[Diagnostic]]:
        node = document.node(("tools",))
        if node is None:
            return {}, []
        alone = Document(self._path, replace(document.root, value={"tools": node}))
        script, found = alone.read(Script)
        if script is None:
            return {}, found
        tools, mistakes = scripted_tools(script, self._versions)
        return tools, [document.diagnostic(*each) for each in mistakes]

    def _id_mistakes(self, entry: Entry) -> list[Mistake]:
        name = _id_in(entry.node) or str(self.count)
        if name not in self._lines:
            self._lines[name] = entry.line
            return []
        cause = f"The case on line {self._lines[name]} has the id `{printable(name)}` too."
        fix = "Give each case an id of its own."
        if name.isdigit():
            fix += " A case without one has its number in the file."
        return [Mistake(("id",), "duplicate-id", cause, fix)]

    def _all_criteria(
        self, entry: Entry, root: YamlNode
    ) -> tuple[list[dict[str, Any]], list[Diagnostic]]:
        """A case's own criterion replaces the file's of the same name."""
        shared, of_shared = self._criteria.freeze(entry.shared)
        self._findings.add(of_shared)
        own, found = self._criteria.freeze(root.child("criteria"))
        return list({each["name"]: each for each in (*shared, *own)}.values()), found

    def _as_typed(self, document: Document, written: _Written) -> dict[str, Any]:
        """Only the snapshot knows that `1.10` is text, and so that it is not 1.1."""
        spec, expect = self._versions.new, written.expect
        keys: dict[str, Any] = {}
        if spec["input_kind"] == "text" and expect.stop_reason != "invalid_input":
            keys["input"] = document.number_as_typed(["input"])
        if spec["output_kind"] == "text":
            keys["expected"] = document.number_as_typed(["expected"])
            if text := document.number_as_typed(["expect", "final_output"]):
                keys["expect"] = expect.model_copy(update={"final_output": text})
        return {key: value for key, value in keys.items() if value is not None}


def _id_in(node: YamlNode | None) -> str:
    given = node.child("id") if node else None
    return (given.typed or "").strip() if given and given.value is not None else ""


def _key_mistakes(root: YamlNode) -> list[Mistake]:
    meant = {key: meant_key(key) for key in root.value if key not in KEYS}
    mistakes = []
    for key, other in meant.items():
        fix = f"Put remarks under `note`. The keys are: {', '.join(KEYS)}."
        head, dot, rest = (key if key.partition(".")[0] in KEYS else other or "").partition(".")
        if head:
            fix = f"Write it as `{rest}` under `{head}`." if dot else f"Rename it to `{head}`."
        mistakes.append(unknown_key((key,), KEYS)._replace(fix=fix))
    if "input" not in (*root.value, *meant.values()):
        mistakes.append(missing_key(("input",))._replace(fix="Give the case an input."))
    return mistakes
