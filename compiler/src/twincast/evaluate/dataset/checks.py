"""Finds what would keep a case from starting, or from ever passing."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from twincast_runtime.host import RunOptions, Snapshot, UsageError
from twincast_runtime.host.intake import Wording, refusal
from twincast_runtime.spec import Spec
from twincast_runtime.values.json import JsonError, adopt
from twincast_runtime.values.schema import schema_errors
from twincast_runtime.values.text import trim

from ...source.mistakes import Mistake, spell
from ...source.nodes import KeyPath
from ...verify.scenario import Scenario
from ...verify.scenario.load import expectation_mistakes, option_mistakes
from ..case import Case
from .versions import Versions

_IF_MEANT = "To test the refusal itself, set `expect.stop_reason` to `invalid_input`."
_BLANK = Scenario(input=None)


def case_mistakes(case: Case, snapshot: Snapshot, versions: Versions) -> Iterator[Mistake]:
    given = {key: getattr(case, key) for key in ("input", "files", "history", "state", "expect")}
    scenario = _BLANK.model_copy(update=given)
    yield from list(option_mistakes(versions.new, scenario)) or _refusals(case, snapshot)
    # A name need only be that of one version.
    first, *others = (list(expectation_mistakes(spec, scenario)) for spec in versions.specs)
    for mistake in first:
        if all(mistake.at in (each.at for each in found) for found in others):
            yield mistake
    for step, request in case.expect.requests.items():
        if request.attempts:
            at = ("expect", "requests", step, "attempts")
            cause = "An evaluation does not count attempts, which depend on the real service."
            yield Mistake(at, "invalid-value", cause, "Remove `attempts`, or write 0 for none.")
    if case.has_expected:
        yield from _expected_mistakes(case, versions.new)
    if case.expect.final_output is not None:
        yield from _never_given(case.expect.final_output, ("expect", "final_output"), versions.new)


def _refusals(case: Case, snapshot: Snapshot) -> Iterator[Mistake]:
    options: RunOptions = {
        "history": None if case.history is None else [dict(each) for each in case.history],
        "state": case.state,
        "files": [
            {"name": file.name, "media_type": file.media_type, "data": file.content()}
            for file in case.files
        ],
    }
    try:
        stop = refusal(snapshot, case.input, options)
    except (UsageError, JsonError) as error:
        yield Mistake((), "refused-case", f"No run can start. {error}", "Change the case.")
        return
    if stop and stop.reason == "invalid_input" != case.expect.stop_reason:
        key = "files" if "file" in stop.code else "input"
        cause = f"The workflow refuses `{key}`. {_on_one_line(stop.message)}"
        yield Mistake((key,), "refused-case", cause, f"Correct it. {_IF_MEANT}")


def _expected_mistakes(case: Case, spec: Spec) -> Iterator[Mistake]:
    """A text is compared without the space around it, and may be expected to be some JSON."""
    expected, is_text = case.expected, spec["output_kind"] == "text"
    if case.expect.stop_reason not in (None, "completed"):
        cause = f"A run that ends with {case.expect.stop_reason} has no answer to compare."
        fix = "Remove `expected`, or `expect.stop_reason`."
        yield Mistake(("expected",), "conflicting-keys", cause, fix)
    elif is_text and isinstance(expected, str):
        if schema_errors(spec["output_schema"], trim(expected)):
            yield from _never_given(expected, ("expected",), spec)
    elif not is_text or expected is None:
        yield from _never_given(expected, ("expected",), spec)


def _never_given(output: Any, at: KeyPath, spec: Spec) -> Iterator[Mistake]:
    try:
        errors = schema_errors(spec["output_schema"], adopt(output))
        reason = _on_one_line(Wording(spec).schema_errors(errors))
    except JsonError as error:
        reason = str(error)
    if reason:
        cause = f"No answer can equal {spell(at)}, which misses the output's schema. {reason}"
        fix = "Write the whole output, or leave the key out. `criteria` can check a part of it."
        yield Mistake(at, "impossible-output", cause, fix)


def _on_one_line(text: str) -> str:
    return " ".join(line.removeprefix("- ") for line in text.split("\n"))
