"""Asks a model and its fallbacks, within the budgets. Every model call goes through here."""

from __future__ import annotations

from typing import NamedTuple, cast

from ..protocol.effects import Fault, ModelEffect, ModelReply, fault
from ..protocol.providers.attachments import with_file_pieces
from ..protocol.providers.messages import AssistantMessage, Message, attachments_of, readable_by
from ..protocol.providers.registry import encode_dialogue
from ..protocol.requests import build_request
from ..protocol.result import StopReason
from ..protocol.steps import Steps
from ..spec import Fallback, ModelRole, ModelUse, Price
from ..values.template import as_text, render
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


class _Question(NamedTuple):
    system: str
    messages: list[Message]
    tools: list[str]


async def ask_model(
    frame: Frame, use: ModelUse, system: str, messages: list[Message], tools: list[str]
) -> AssistantMessage | Stop:
    """Gives a usable reply, or the reason to stop. `tools` are the declarations to offer.

    The steps of the fallbacks lie inside that of the first model, so they move no other step.
    """
    question = _Question(system, messages, tools)
    if stop := await _await_budgets(frame, use.price, question):
        return stop
    step = frame.next_step(use.role)
    reply = await _attempt(frame, use, step, question)
    steps, notices = Steps(step), []
    for number, fallback in enumerate(use.model.get("fallbacks", []), start=1):
        # A refusal is the model's answer, and another model must not be a way around it.
        if isinstance(reply, Stop) or "fault" not in reply or reply["fault"] == "refusal":
            break
        other = ModelUse(use.role, fallback["model"], fallback["price"])
        question = _Question(system, messages, _redeclared(frame, fallback, tools))
        if stop := await _await_budgets(frame, other.price, question):
            return stop
        notices.append(render(fallback["notice"], {"error": _in_brief(reply)}))
        _announce(frame, other, number, reply)
        reply = await _attempt(frame, other, steps.next("fallback"), question)
    if isinstance(reply, Stop) or "fault" not in reply:
        return reply
    return _failure(frame, use.role, notices, reply)


async def _await_budgets(frame: Frame, price: Price | None, question: _Question) -> Stop | None:
    tokens = request_tokens(*question)
    expected = Spent(tokens=tokens, cost=cost_of(price, tokens, 0))
    return await await_turn(frame, expected) or check_model_budgets(frame)


async def _attempt(
    frame: Frame, use: ModelUse, step: str, question: _Question
) -> AssistantMessage | Fault | Stop:
    """Asks one model. A fault is that model's failure, and a stop concerns the whole workflow."""
    model, author = use.model, use.model["delivery"]["source"]
    messages = readable_by(author, question.messages)
    scope = encode_dialogue(model["provider"], question.system, messages)
    if question.tools:
        scope["tools"] = f"[{','.join(question.tools)}]"
    request = build_request(model["request"], scope)
    if "fault" in request:
        return request
    if any(map(attachments_of, messages)):
        request["body"] = with_file_pieces(request["body"] or [])
    deltas = frame.deltas if use.role == "model" else None
    effect = ModelEffect(step, frame.deadline, request, model, deltas)
    reply = cast("ModelReply | Fault", await frame.run.world.perform(effect))
    if deltas:
        deltas.settle(_answer_in(reply))
    if "fault" in reply and (stop := halt(reply, frame.wording)):
        return stop
    frame.ledger.model_calls += 1
    if "fault" in reply:
        return reply
    said: AssistantMessage = {
        "role": "assistant",
        "text": reply["text"],
        "calls": reply["calls"],
        "opaque": reply.get("opaque"),
        "author": author,
    }
    _charge(frame, use.price, reply, question, said)
    code = _fault_code(reply)
    return said if code is None else fault(code)


def _answer_in(reply: ModelReply | Fault) -> str:
    """A reply's text, unless it came with calls or is unusable."""
    return "" if "fault" in reply or reply["calls"] or _fault_code(reply) else reply["text"]


def _redeclared(frame: Frame, fallback: Fallback, tools: list[str]) -> list[str]:
    own = {frame.tools[name]["declaration"]: text for name, text in fallback["declarations"]}
    return [own.get(declaration, declaration) for declaration in tools]


def _in_brief(cause: Fault) -> str:
    """A fault without the service's own words, which guards would have to read uncut."""
    return trim(f"{cause['fault']} {as_text(cause['detail'].get('status', ''))}")


def _announce(frame: Frame, use: ModelUse, number: int, cause: Fault) -> None:
    frame.emit(
        {
            "type": "fallback",
            "workflow": frame.path,
            "role": use.role,
            "number": number,
            "model": use.model["name"],
            "error": cause["fault"],
        }
    )


def _charge(
    frame: Frame,
    price: Price | None,
    reply: ModelReply,
    question: _Question,
    said: AssistantMessage,
) -> None:
    read, written = reply["input_tokens"], reply["output_tokens"]
    frame.ledger.input_tokens += read
    frame.ledger.output_tokens += written
    if read + written == 0:
        read, written = request_tokens(*question), message_tokens([said])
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


def _failure(frame: Frame, role: ModelRole, notices: list[str], cause: Fault) -> Stop:
    reason, key = _FAILURES[role]
    message = frame.wording.say(key, cause=" ".join([*notices, frame.wording.fault(cause)]))
    return Stop(reason, cause["fault"], message, frame.depth, uncut=uncut_quotation(frame, cause))
