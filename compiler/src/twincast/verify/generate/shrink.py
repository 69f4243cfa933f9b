"""Makes a failing scenario as small as it can be while it still fails, and saves it."""

from __future__ import annotations

import copy
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from pydantic import ValidationError

from twincast_runtime.spec import Spec, tool_traits
from twincast_runtime.values.template import ABSENT

from ...snapshot import Frozen
from ...source.document import KeyPath
from ..run.environments.install import Installed
from ..run.observation import Problem, Verdict
from ..run.runner import verify_installed
from ..scenario import Scenario
from ..scenario.real_servers import real_calls
from ..scenario.save import scenario_text
from .nesting import NestedWorkflow
from .responder import capture_drafts, unscripted_from

Failing: TypeAlias = Callable[[Mapping[str, Scenario]], Sequence[str]]
"""Runs scenarios, and names those that still fail."""

# Starting the packages is what costs, so many candidates are tried at once, and few times.
_ROUNDS = 5
_CANDIDATES = 60

# A package that crashes or hangs would do so for most candidates, and each hang is a long wait.
_SHRINKABLE = ("request", "result", "leak")

_DATA = frozenset(("input", "json", "call"))


class _Edit(NamedTuple):
    """Puts `value` at `path` or, if it is absent, removes what is there."""

    path: KeyPath
    value: Any
    saving: int


def save_difference(
    frozen: Frozen,
    installed: Installed,
    generated: Mapping[str, Scenario],
    verdicts: Sequence[Verdict],
    folder: Path,
) -> Path | None:
    """Shrinks the smallest generated scenario that failed, and writes it into `folder`."""
    failed = [each for each in verdicts if each.name in generated and not each.passed]
    if not failed:
        return None
    # After a few crashes a route gives up, so only the first of those is sure to have been run.
    shrinkable = [each for each in failed if each.problems[0].kind in _SHRINKABLE]
    verdict = min(
        shrinkable or failed[:1], key=lambda each: _size(generated[each.name].as_written())
    )
    scenario, problem = generated[verdict.name], verdict.problems[0]
    # An edit changes the shapes too, so they are left out where the failure does without them.
    wire_seed = verdict.wire.seed if verdict.wire and verdict.wire.is_cause is not False else None

    def failing(candidates: Mapping[str, Scenario]) -> list[str]:
        tried = verify_installed(
            frozen,
            installed,
            candidates,
            scripted=candidates,
            wire_seed=wire_seed,
            only=problem.route,
        )
        return [each.name for each in tried if _fails_alike(each, problem)]

    if problem.kind in _SHRINKABLE:
        scenario = shrink(frozen, scenario, failing)
    setting = "" if wire_seed is None else f" with --seed {wire_seed}"
    comment = f"Saved from {verdict.name}, which failed on the {problem.route} route{setting}."
    text = scenario_text(as_a_file(frozen.spec, scenario), comment)
    path = folder / f"difference-{sha256(text.encode()).hexdigest()[:8]}.yaml"
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")
    return path


def shrink(frozen: Frozen, scenario: Scenario, failing: Failing) -> Scenario:
    """Each round tries edits one by one, and then together those that kept the failure."""
    for _ in range(_ROUNDS):
        keys = scenario.as_written()
        edits = sorted(_edits(keys, ()), key=lambda edit: -edit.saving)[:_CANDIDATES]
        alone = _still_failing(frozen, keys, [[edit] for edit in edits], failing)
        if not alone:
            break
        harmless = _outermost([edits[index] for index in alone])
        growing = [harmless[:count] for count in range(2, len(harmless) + 1)]
        together = _still_failing(frozen, keys, growing, failing)
        scenario = min(
            [*alone.values(), *together.values()], key=lambda each: _size(each.as_written())
        )
    return scenario


def _still_failing(
    frozen: Frozen, keys: dict[str, Any], choices: list[list[_Edit]], failing: Failing
) -> dict[int, Scenario]:
    """By index, what each choice of edits gives, if that is smaller and still fails.

    Each is run from source first, which drops the replies that are no longer asked for.
    """
    unscripted = {}
    for index, edits in enumerate(choices):
        with suppress(ValidationError):
            edited = Scenario.model_validate(_edited(keys, edits))
            unscripted[str(index)] = unscripted_from(frozen.spec, edited, "shrink")
    runs = capture_drafts(frozen, unscripted)
    smaller = {
        name: run.scenario
        for name, run in runs.items()
        if _size(run.scenario.as_written()) < _size(keys)
    }
    return {int(name): smaller[name] for name in (failing(smaller) if smaller else [])}


def _edits(value: Any, path: KeyPath) -> Iterator[_Edit]:
    if isinstance(value, dict | list):
        # To remove the only entry of a script is to remove the script, and blocks nest them deeply.
        is_wrapper = len(value) == 1 and _DATA.isdisjoint(path)
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            if not is_wrapper:
                yield _Edit((*path, key), ABSENT, _size(member) + len(str(key)))
            yield from _edits(member, (*path, key))
        return
    simpler: list[Any] = [1] if isinstance(value, int | float) else []
    if isinstance(value, str):
        simpler = ["a", value[: len(value) // 2], value[len(value) // 2 :]]
    for each in dict.fromkeys(simpler):
        if each != "" and _size(each) < _size(value):
            yield _Edit(path, each, _size(value) - _size(each))


def _outermost(edits: list[_Edit]) -> list[_Edit]:
    """The edits, without any that is at or inside the path of an earlier one."""
    kept: list[_Edit] = []
    for edit in edits:
        if not any(edit.path[: len(other.path)] == other.path for other in kept):
            kept.append(edit)
    return kept


def _edited(keys: dict[str, Any], edits: list[_Edit]) -> dict[str, Any]:
    edited = copy.deepcopy(keys)
    # From the end, so that a removal moves no item that is still to be edited.
    for (*outer, last), value, _ in sorted(edits, key=lambda edit: edit.path, reverse=True):
        holder: Any = edited
        for key in outer:
            holder = holder[key]
        if value is ABSENT:
            del holder[last]
        else:
            holder[last] = value
    return edited


def _fails_alike(verdict: Verdict, problem: Problem) -> bool:
    found = {(each.kind, each.route) for each in verdict.problems}
    return (problem.kind, problem.route) in found and all(kind != "script" for kind, _ in found)


def as_a_file(spec: Spec, scenario: Scenario) -> Scenario:
    """A generated scenario with what it takes to mean the same when it is loaded.

    A file leaves an unlisted MCP tool to its server, and takes a number for text where it can.
    """
    keys = scenario.as_written()
    if real_calls(spec, scenario):
        _list_mcp_tools(NestedWorkflow.top(spec), keys)
    if spec["input_kind"] == "text" and isinstance(scenario.input, int | float):
        keys["expect"] = {"stop_reason": "invalid_input"}
    earlier = [as_a_file(spec, turn) for turn in scenario.earlier]
    return Scenario.model_validate(keys | ({"earlier": earlier} if earlier else {}))


def _list_mcp_tools(nested: NestedWorkflow, script: dict[str, Any]) -> None:
    tools = script.setdefault("tools", {})
    for tool in nested.workflow["tools"]:
        if tool_traits(tool).mcp:
            tools.setdefault(tool["name"], [])
        elif inner := nested.inside(tool):
            entries = tools.setdefault(tool["name"], {})
            for entry in entries if isinstance(entries, list) else [entries]:
                _list_mcp_tools(inner, entry)


def _size(value: Any) -> int:
    """The length as ASCII JSON, in which an odd character counts for more than a plain one."""
    return len(json.dumps(value))
