"""Which calls of a batch may run. All is settled, in call order, before the first one starts."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias, cast

from ...protocol.effects import ApprovalEffect, ApprovalReply, ApprovalRequest, Fault
from ...spec import Guard, Tool, tool_traits
from ...values.fields import value_at
from ...values.json import Json, canonical
from ...values.schema import schema_errors
from ..budget import spend_tool_calls
from ..endings import Stop, halt
from ..frame import Call, Frame
from ..guards import announce, covers, denying_guard, redacted
from .outcome import Outcome


class Refusal(NamedTuple):
    """A call that will not run, with its outcome."""

    name: str
    outcome: Outcome


class Admitted(NamedTuple):
    """A call that may run, with its step and its arguments after redaction.

    `repeats` is the step of the same call, made earlier with an unknown outcome.
    """

    call: Call
    arguments: Json
    step: str
    repeats: str | None = None


Admission: TypeAlias = Admitted | Refusal


async def admit(frame: Frame, calls: list[Call | Refusal]) -> list[Admission] | Stop:
    """Admits or refuses each call.

    A person is asked last, and so never about a call that could not run anyway.
    """
    checked = [
        call if isinstance(call, Refusal) else _check_rules(frame, call) or call for call in calls
    ]
    if stop := spend_tool_calls(frame, sum(isinstance(call, Call) for call in checked)):
        return stop
    admissions: list[Admission] = []
    for call in checked:
        admission = call if isinstance(call, Refusal) else await _seek_approval(frame, call)
        if isinstance(admission, Stop):
            return admission
        admissions.append(admission)
    return admissions


def _check_rules(frame: Frame, call: Call) -> Refusal | None:
    if denying_guard(frame, "tool_args", call.arguments, call):
        return _blocked(call, frame.wording.say("guard.tool_args"))
    errors = schema_errors(call.tool["input_schema"], call.arguments)
    if errors:
        text = frame.wording.schema_errors(errors)
        message = frame.wording.say("tool.arguments_invalid", errors=text)
        return Refusal(call.tool["name"], Outcome("invalid", None, message))
    for guard in _covering(frame, call):
        if reason := _why_blocked(frame, guard, call):
            announce(frame, frame, guard)
            return _blocked(call, reason)
    _count(frame, call, 1)
    return None


async def _seek_approval(frame: Frame, call: Call) -> Admission | Stop:
    """Redacts the arguments, asks a person if a guard says so, and gives the call its step."""
    name = call.tool["name"]
    arguments = redacted(frame, "tool_args", call.arguments, call)
    if _callee_denies(frame, call.tool, arguments):
        _count(frame, call, -1)
        return _blocked(call, frame.wording.say("guard.tool_args"))
    asking = [guard for guard in _covering(frame, call) if guard["kind"] == "approve"]
    for guard in asking:
        announce(frame, frame, guard)
    if asking:
        request: ApprovalRequest = {"tool": frame.qualified(name), "args": arguments}
        effect = ApprovalEffect(frame.next_step("approval"), request)
        reply = cast("ApprovalReply | Fault", await frame.run.world.perform(effect))
        if "fault" in reply:
            return cast("Stop", halt(reply, frame.wording))
        if not reply["approved"]:
            _count(frame, call, -1)
            return _blocked(call, frame.wording.say("guard.approve"))
    return Admitted(call, arguments, frame.next_step(f"tool.{name}"))


def _callee_denies(frame: Frame, tool: Tool, arguments: Json) -> bool:
    """A sub-workflow's guards read its input now, before an event or a question shows it."""
    key = tool_traits(tool).workflow
    if key is None:
        return False
    callee = frame.sub_workflow(tool["name"], key)
    return denying_guard(callee, "input", value_at(arguments, "input")) is not None


def _covering(frame: Frame, call: Call) -> list[Guard]:
    return [guard for guard in frame.workflow["guards"] if covers(frame, guard, call)]


def _why_blocked(frame: Frame, guard: Guard, call: Call) -> str | None:
    if guard["kind"] == "only_after":
        missing = [name for name in guard["tools"] if not frame.has_succeeded(name)]
        return frame.wording.say("guard.only_after", names=", ".join(missing)) if missing else None
    if guard["kind"] == "max_calls" or guard["kind"] == "max_repeats":
        is_spent = frame.tally(_tally_key(guard, call)) >= guard["limit"]
        return (
            frame.wording.say(f"guard.{guard['kind']}", limit=guard["limit"]) if is_spent else None
        )
    return None


def _count(frame: Frame, call: Call, change: int) -> None:
    for guard in _covering(frame, call):
        if guard["kind"] in ("max_calls", "max_repeats"):
            frame.count(_tally_key(guard, call), change)


def _tally_key(guard: Guard, call: Call) -> str:
    arguments = call.arguments if guard["kind"] == "max_repeats" else None
    return canonical([guard["name"], call.tool["name"], arguments])


def _blocked(call: Call, message: str) -> Refusal:
    return Refusal(call.tool["name"], Outcome("blocked", None, message))
