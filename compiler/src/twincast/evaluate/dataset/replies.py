"""Checks a case's `tools` as a scenario's, and puts them in the form that the test double plays."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from twincast_runtime.host import UsageError
from twincast_runtime.host.testing import check_script
from twincast_runtime.spec import Spec
from twincast_runtime.values.fields import value_at

from ...diagnostics import suggest
from ...source.mistakes import Mistake, spell
from ...source.nodes import KeyPath
from ...verify.scenario import Reply, Script, ToolReply
from ...verify.scenario.load import entry_mistakes
from .versions import Versions

# What only the mock server of `verify` can send, and what comes nearest.
_OF_A_SERVER = {
    "headers": "Remove them.",
    "before": "Give only the reply to the last attempt.",
    "events": "Give the whole reply with `json` or `text`.",
    "content": "Give the reply with `json`, `text` or `file`.",
}


def scripted_tools(script: Script, versions: Versions) -> tuple[dict[str, Any], list[Mistake]]:
    if mistakes := [*_unfit(script, versions), *_unplayable(script)]:
        return {}, mistakes
    tools = _playable(script).get("tools", {})
    # The double is stricter than a scenario about the script of a sub-workflow.
    for name in {str(at[1]): None for at, entry in script.tool_entries() if entry.is_script()}:
        refusals = [
            _refusal({**spec, "tools": [tool]}, {"tools": {name: tools[name]}})
            for spec, tool in versions.tools[name]
        ]
        if all(refusals):
            *cause, fix = refusals[0].replace("script.tools", "tools").split("\n")
            mistakes.append(Mistake(("tools", name), "invalid-value", " ".join(cause), fix))
    return tools, mistakes


def _refusal(spec: Spec, script: Any) -> str:
    try:
        check_script(spec, script)
    except UsageError as error:
        return str(error)
    return ""


def _unfit(script: Script, versions: Versions) -> Iterator[Mistake]:
    """Several tools may have one name. A reply has to fit one of them."""
    for name in script.tools:
        if name not in versions.tools:
            cause = f"The workflow has no tool named `{name}`."
            yield Mistake(("tools", name), "unknown-tool", cause, suggest(name, versions.tools))
    for at, entry in script.tool_entries():
        uses = versions.tools.get(str(at[1]), [])
        found = [list(entry_mistakes(spec, tool, entry, at)) for spec, tool in uses]
        yield from min(found, key=len, default=[])


def _unplayable(script: Script) -> Iterator[Mistake]:
    for at, reply in script.replies():
        for key, fix in _unplayable_keys(at, reply):
            place = (*at, key) if key else at
            cause = f"{spell(place)} can be played in a scenario, but not in an evaluation."
            yield Mistake(place, "not-playable", cause, fix)


def _unplayable_keys(at: KeyPath, reply: Reply) -> Iterator[tuple[str, str]]:
    if at[-1] == "embed" and not isinstance(reply, ToolReply):
        if reply.model_fields_set != {"json_body"} or _vector(reply) is None:
            yield "", "Give the vector alone, as a list of numbers."
        return
    yield from ((key, fix) for key, fix in _OF_A_SERVER.items() if reply.has(key))
    if reply.fault in ("truncate", "cancel"):
        yield "fault", "Use `reset` or `stall`."
    if not isinstance(reply, ToolReply):
        if reply.has("json_body"):
            yield "json", "Give a model's reply with `say` or `call`."
    elif len(reply.files()) > 1 or reply.file_places():
        yield "file", "Give one file, as the whole reply."


def _vector(reply: Reply) -> Any:
    return value_at(reply.json_body, "data", 0, "embedding")


def _playable(script: Script) -> dict[str, Any]:
    keys = script.as_written(exclude={"tools", "nodes"})
    keys = {key: value for key, value in keys.items() if value is not None or key == "json"}
    for section, named in (("tools", script.tools), ("nodes", script.nodes)):
        for name, entry in named.items():
            played = list(map(_playable, entry)) if isinstance(entry, list) else _playable(entry)
            keys.setdefault(section, {})[name] = played
    if isinstance(script, ToolReply):
        keys.pop("file", None)
        for file in script.files():
            keys["file"] = file.as_json()
        if script.embed is not None:
            keys["embed"] = _vector(script.embed)
    return keys
