"""Asks a model, within the budgets. Every model call of a run goes through here."""

from __future__ import annotations

from typing import cast

from ..protocol.effects import Fault, ModelEffect, ModelReply, fault
from ..protocol.providers.messages import AssistantMessage, Message
from ..protocol.providers.registry import encode_dialogue
from ..protocol.requests import build_request
from ..protocol.result import StopReason
from ..spec import ModelRole, ModelUse, Price
from ..values.text import trim
from .budget import await_turn, check_model_budgets, cost_of, spend_tokens
from .endings import Stop, halt
from .frame import Frame
from .ledger import Spent
from .messages import uncut_quotation
from .tokens import message_tokens, request_tokens

_FAILURES: dict[ModelRole, tuple[StopReason, str]] = {
    "model": ("model_error", "stop.model_failed"),
    "judge": ("judge_error", "stop.judge_failed"),
    "summary": ("model_error", "stop.model_failed"),
    "rewrite": ("model_error", "stop.model_failed"),
    "title": ("model_error", "stop.model_failed"),
}


async def ask_model(
    frame: Frame, use: ModelUse, system: str, messages: list[Message], tools: list[str]
) -> ModelReply | Stop:
    """Gives a usable reply, or the reason to stop. `tools` are the declarations to offer."""
    role, model, price = use
    tokens = request_tokens(system, messages, tools)
    expected = Spent(tokens=tokens, cost=cost_of(price, tokens, 0))
    if stop := await await_turn(frame, expected) or check_model_budgets(frame):
        return stop
    scope = encode_dialogue(model["provider"], system, messages)
    if tools:
        scope["tools"] = f"[{','.join(tools)}]"
    request = build_request(model["request"], scope)
    if "fault" in request:
        return _failure(frame, role, request)
    effect = ModelEffect(frame.next_step(role), frame.deadline, request, model)
    reply = cast("ModelReply | Fault", await frame.run.world.perform(effect))
    if "fault" in reply and (stop := halt(reply, frame.wording)):
        return stop
    frame.ledger.model_calls += 1
    if "fault" in reply:
        return _failure(frame, role, reply)
    _charge(frame, price, reply, tokens)
    code = _fault_code(reply)
    return reply if code is None else _failure(frame, role, fault(code))


def _charge(frame: Frame, price: Price | None, reply: ModelReply, estimate: int) -> None:
    read, written = reply["input_tokens"], reply["output_tokens"]
    frame.ledger.input_tokens += read
    frame.ledger.output_tokens += written
    if read + written == 0:
        said: AssistantMessage = {
            "role": "assistant",
            "text": reply["text"],
            "calls": reply["calls"],
            "opaque": None,
        }
        read, written = estimate, message_tokens([said])
    spend_tokens(frame, price, read, written)


def _fault_code(reply: ModelReply) -> str | None:
    if reply["finish"] == "length":
        return "truncated_reply"
    if reply["finish"] == "refusal":
        return "refusal"
    if reply["calls"]:
        return None
    if reply["finish"] == "tool_calls":
        return "missing_calls"
    return None if trim(reply["text"]) else "empty_reply"


def _failure(frame: Frame, role: ModelRole, cause: Fault) -> Stop:
    reason, key = _FAILURES[role]
    message = frame.wording.say(key, cause=frame.wording.fault(cause))
    return Stop(reason, cause["fault"], message, frame.depth, uncut=uncut_quotation(frame, cause))
