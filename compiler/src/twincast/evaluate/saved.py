"""Writes evaluation.json, and reads one back as the old version of a comparison."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from pydantic import TypeAdapter, ValidationError
from typing_extensions import TypedDict

from twincast_runtime.host import UsageError

from ..emit.evaluation_file import EVALUATION_FILE, parse_evaluation
from ..emit.release import hash_content
from ..source.mistakes import spell
from .grading import Standard, read_standard
from .records import CaseResult, Evaluation, GradedRun, Identity, no_spending


class _Needed(Identity):
    results: list[CaseResult]


class _Error(TypedDict):
    code: str
    message: str


class _Used(TypedDict):
    name: str
    status: str


class _Applied(TypedDict):
    name: str
    attempt: int
    passed: bool


class _Result(TypedDict):
    """As much of a run's result as grading and the reports read."""

    final_output: Any
    stop_reason: str
    error: _Error | None
    tools_used: list[_Used]
    criteria_applied: list[_Applied]


class Saved(NamedTuple):
    """An earlier evaluation. `digest` is that of its file."""

    digest: str
    identity: Identity
    standard: Standard
    results: list[CaseResult]

    def runs(self) -> Iterator[tuple[str, list[GradedRun]]]:
        """By question. Their grading was paid for, and their replays were judged, back then."""
        for case in self.results:
            runs = [run for run in case["runs"] if not run["blocked"]]
            for run in runs:
                run["difference"], run["grade"]["spent"] = None, no_spending()
            yield case["question"], runs


def is_saved(path: Path) -> bool:
    """Whether OLD is an evaluation, under any name, and not a spec.json or another file."""
    if path.suffix.lower() != ".json" or not path.is_file():
        return False
    try:
        return "evaluator_version" in json.loads(path.read_bytes())
    except (ValueError, TypeError, RecursionError):
        return path.name.lower() != "spec.json"


def read_saved(path: Path) -> Saved:
    content = path.read_bytes()
    record = parse_evaluation(content, path)
    try:
        needed: Any = TypeAdapter(_Needed).validate_python(record)
        results = (run["result"] for case in needed["results"] for run in case["runs"])
        TypeAdapter(list[_Result]).validate_python(results)
        standard = read_standard(record.get("judge"))
    except ValueError as error:
        cause = str(error)
        if isinstance(error, ValidationError):
            first = error.errors()[0]
            cause = f"{spell(first['loc'])}: {first['msg']}."
        raise UsageError(
            f"{path} is not as `twincast eval` writes it. {cause} Evaluate that version again."
        ) from error
    cases = needed.pop("results")
    return Saved(hash_content(content), needed, standard, cases)


def write_json(evaluation: Evaluation, file: TextIO) -> None:
    """A line for each member of the summary, and then one for each case."""
    file.write("{\n")
    for key, value in evaluation.summary.items():
        file.write(f"  {_json(key)}: {_json(value)},\n")
    file.write('  "results": [')
    for number, case in enumerate(evaluation.results()):
        file.write(f"{',' if number else ''}\n    {_json(case)}")
    file.write("\n  ]\n}\n")


def save(evaluation: Evaluation, folder: Path) -> None:
    aside = folder / f".{EVALUATION_FILE}.new"
    with aside.open("w", encoding="utf-8", newline="\n") as file:
        write_json(evaluation, file)
    os.replace(aside, folder / EVALUATION_FILE)


def _json(value: object) -> str:
    # A lone surrogate becomes its escape, which is what JSON needs.
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode()
