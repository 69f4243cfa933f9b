"""Calls the functions that the application lends to a run."""

from __future__ import annotations

import asyncio
import inspect
import logging
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, TypeAlias, cast

from ..protocol.effects import CodeReply, Fault, HostEffect, fault
from ..values.json import adopt
from ..values.large_json import copying, writing
from ..values.text import well_formed
from .failure import Failure
from .files import Files
from .http.message import Write
from .pacing import in_turns
from .secrets import Secrets
from .threads import in_own_thread

Functions: TypeAlias = Mapping[str, Callable[..., object]]

current_step: ContextVar[str] = ContextVar("current_step")
"""The step of the call that a function is serving, by which `verify` finds its scripted reply."""


async def call_function(
    function: Callable[..., object],
    effect: HostEffect,
    files: Files,
    secrets: Secrets,
    limit: int,
    write: Write | None,
) -> CodeReply | Fault:
    """An exception is the function's answer. After any other failure, a write may have happened."""
    write = write or Write()
    given = await in_turns(copying(effect.request["arguments"]))
    arguments = await in_turns(files.opened(given, as_bytes=True))
    write.sent = True
    try:
        async with asyncio.timeout(effect.call["timeout"]) as timeout:
            returned = await _invoke(function, arguments, effect.step)
    except (Exception, SystemExit, asyncio.CancelledError) as error:
        # A function may pass on the cancelling of a task of its own.
        if cast("asyncio.Task[None]", asyncio.current_task()).cancelling():
            raise
        if timeout.expired():
            return fault("host_timeout", seconds=effect.call["timeout"])
        write.sent = False
        _warn(effect, secrets, "raised:\n" + "".join(traceback.format_exception(error)).rstrip())
        return fault("host_raised", message=secrets.scrub(well_formed(_message_of(error))))
    return await _reply(returned, effect, files, secrets, limit)


async def _invoke(function: Callable[..., object], arguments: Any, step: str) -> object:
    token = current_step.set(step)
    try:
        if inspect.iscoroutinefunction(function):
            returned: Any = function(**arguments)
        else:
            # A thread cannot be stopped, so one that is past its time is left to itself.
            returned = await in_own_thread(lambda: function(**arguments), daemon=True)
        return await returned if inspect.isawaitable(returned) else returned
    finally:
        current_step.reset(token)


async def _reply(
    returned: object, effect: HostEffect, files: Files, secrets: Secrets, limit: int
) -> CodeReply | Fault:
    # It loads several modules that a workflow without functions has no use for.
    from .plain import plain

    try:
        reply = await in_turns(files.returned(plain(returned), _bytes_in))
        value = adopt(reply["value"])
    except Failure:
        raise
    except Exception as error:
        _warn(effect, secrets, f"returned what cannot be used: {_message_of(error)}")
        return fault("host_result")
    size = len((await in_turns(writing(value))).encode())
    if size + sum(file["size"] for file in reply.get("files", [])) > limit:
        return fault("host_result", cause="bytes", most=limit)
    return {**reply, "value": await in_turns(secrets.scrubbing_json(value))}


def _bytes_in(file: Mapping[str, Any]) -> bytes | None:
    data = file.get("data")
    return bytes(data) if isinstance(data, bytes | bytearray | memoryview) else None


def _message_of(error: BaseException) -> str:
    """An exception may have no text, or fail to give it."""
    with suppress(Exception):
        if message := str(error):
            return message
    return type(error).__name__


def _warn(effect: HostEffect, secrets: Secrets, what: str) -> None:
    """The run goes on, so only this tells the developer."""
    report = secrets.scrub_strictly(f"The function {effect.request['function']} {what}")
    logging.getLogger("twincast").warning("%s", report)
