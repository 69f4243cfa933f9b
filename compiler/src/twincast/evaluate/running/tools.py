"""Decides what becomes of each tool call in a live run: scripted, withheld, lent or sent."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, cast
from urllib.parse import unquote

from twincast_runtime.host.effects import (
    Files,
    HostEffect,
    HttpEffect,
    McpEffect,
    ModelEffect,
    Reply,
    Write,
    call_function,
    fault,
)
from twincast_runtime.host.testing import find_reply, play
from twincast_runtime.host.world import Failure, Secrets

from ...verify.scenario.steps import called_tools, parse_step
from ..case import Case

_EFFECTS: dict[str, Callable[..., ModelEffect | HttpEffect | McpEffect | HostEffect]] = {
    "model": ModelEffect,
    "http": HttpEffect,
    "mcp": McpEffect,
    "host": HostEffect,
}


class Permissions(NamedTuple):
    """What a run may do with a call that its case does not script."""

    writes: bool
    functions: Mapping[str, Any]


class ToolCalls:
    """Answers the effects of one run. `blocked` names the first tool whose call was withheld."""

    def __init__(
        self, case: Case, permissions: Permissions, secrets: Secrets, response_bytes: int
    ) -> None:
        self.blocked: str | None = None
        # The script of a tool that is a workflow may have replies for its model.
        self.asks = ["http", "mcp", "host", *(["model"] if case.tools else [])]
        self._case = case
        self._permissions = permissions
        self._secrets = secrets
        self._response_bytes = response_bytes

    async def answer(self, fields: dict[str, Any], contents: dict[str, str]) -> Reply | None:
        effect, files = _EFFECTS[fields["kind"]](**fields), Files(contents, self._secrets)
        if (scripted := scripted_reply(self._case, effect.step)) is not None:
            await asyncio.sleep(scripted.get("delay", 0))
            return cast(Reply, self._secrets.scrub_json(cast(Any, play(effect, scripted, files))))
        if effect.kind == "model":
            return None
        functions = self._permissions.functions
        is_lacking = effect.kind == "host" and effect.request["function"] not in functions
        if is_lacking or (effect.writes and not self._permissions.writes):
            self.blocked = self.blocked or tool_of(effect.step)
            # The journal keeps no reply for a cancelled effect, so the run can go on from here.
            return fault("cancelled")
        return await self._call(effect, files) if effect.kind == "host" else None

    async def _call(self, effect: HostEffect, files: Files) -> Reply:
        """Functions run in this process, which has the user's libraries, for both packages."""
        function, write = self._permissions.functions[effect.request["function"]], Write()
        try:
            reply = await call_function(
                function, effect, files, self._secrets, self._response_bytes, write
            )
        except Failure as failure:
            reply = failure.fault
        if "fault" in reply and effect.writes and write.sent:
            return fault(reply["fault"], **reply["detail"] | {"sent": True})
        return reply


def scripted_reply(case: Case, step: str) -> dict[str, Any] | None:
    """The case's reply for a step. A tool's own name answers it at any depth.

    A real model may call a tool more often than the script foresaw. The last reply is then
    repeated, so that a scripted tool is never called for real.
    """
    levels = step.split("/")
    replies = (_find(case.tools, levels[start:]) for start in range(len(levels)))
    return next((reply for reply in replies if reply is not None), None)


def tool_of(step: str) -> str:
    """The tool that a step calls, named as in `tools_used`."""
    return "/".join(called_tools(parse_step(unquote(step))))


def _find(tools: dict[str, Any], levels: list[str], least: int = 1) -> dict[str, Any] | None:
    """As in a scenario, each pass of a node takes the next reply in a tool's list."""
    first, *inner = levels
    _, source, *name, ordinal = first.split(".")
    if source in ("node", "branch") and inner:
        return _find(tools, inner, int(ordinal) if source == "node" else least)
    entry = tools.get(unquote(".".join(name))) if source == "tool" else None
    if isinstance(entry, list) and entry:
        entry = entry[min(max(int(ordinal), least), len(entry)) - 1]
    if not isinstance(entry, dict):
        return None
    if not inner:
        return entry
    return find_reply(entry, "/".join(inner)) or _find(entry.get("tools", {}), inner)
