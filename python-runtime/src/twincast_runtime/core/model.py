"""Asks a model and its fallbacks, within the budgets. Every model call goes through here."""

from __future__ import annotations

from typing import NamedTuple, cast

from ..protocol.effects import Fault, ModelEffect, ModelReply, Request, fault
from ..protocol.providers.attachments import with_file_pieces
from ..protocol.providers.messages import (
    AssistantMessage,
    Message,
    attachments_of,
    filled,
    readable_by,
)
from ..protocol.providers.registry import encode_dialogue
from ..protocol.providers.thoughts import answer_in
from ..protocol.requests import build_request
from ..protocol.result import StopReason
from ..protocol.steps import Steps
from ..spec import Fallback, Model, ModelRole, ModelUse, Price
from ..values.fields import count_at, list_at
from ..values.json import Json
from ..values.template import as_text, render
from ..values.text import trim
from .budget import await_turn, check_model_budgets, cost_of, spend_tokens
from .endings import Stop, halt
from .frame import Frame
from .ledger import Spent, Tokens
from .messages import uncut_quotation
from .tokens import message_tokens, request_tokens


class _Question(NamedTuple):
    system: str
    messages: list[Message]
    tools: list[str]
    paused: AssistantMessage | None = None


class _Paused(NamedTuple):
    """A turn that its provider has broken off, and that is carried on by being sent back."""

    so_far: AssistantMessage
    continuations: int


async def ask_model(
    frame: Frame, use: ModelUse, system: str, messages: list[Message], tools: list[str]
) -> AssistantMessage | Stop:
    """Gives a usable reply, or the reason to stop. `tools` are the declarations to offer."""
    question = _Question(system, messages, tools)
    continued = 0
    while isinstance(reply := await _ask_in_order(frame, use, question), _Paused):
        if continued >= reply.continuations:
            cause = fault("provider_error", cause="paused", message="pause_turn")
            return _failure(frame, use.role, [], cause)
        question, continued = question._replace(paused=reply.so_far), continued + 1
    return reply


async def _ask_in_order(
    frame: Frame, use: ModelUse, question: _Question
) -> AssistantMessage | _Paused | Stop:
    """The steps of the fallbacks lie inside that of the first model, so they move no other step."""
    if stop := await _await_budgets(frame, use.price, question):
        return stop
    step = frame.next_step(use.role)
    reply = await _attempt(frame, use, step, question)
    steps, notices = Steps(step), []
    for number, fallback in enumerate(use.model.get("fallbacks", []), start=1):
        # A refusal is the model's answer, and another model must not be a way around it.
        if isinstance(reply, Stop | _Paused) or "fault" not in reply or reply["fault"] == "refusal":
            break
        other = ModelUse(use.role, fallback["model"], fallback["price"])
        asked = question._replace(tools=_redeclared(frame, fallback, question.tools))
        if stop := await _await_budgets(frame, other.price, asked):
            return stop
        notices.append(render(fallback["notice"], {"error": _in_brief(reply)}))
        _announce(frame, other, number, reply)
        reply = await _attempt(frame, other, steps.next("fallback"), asked)
    if isinstance(reply, Stop | _Paused) or "fault" not in reply:
        return reply
    return _failure(frame, use.role, notices, reply)


async def _await_budgets(frame: Frame, price: Price | None, question: _Question) -> Stop | None:
    tokens = _estimate(question)
    expected = Spent(tokens=tokens, cost=cost_of(price, Tokens(tokens)))
    return await await_turn(frame, expected) or check_model_budgets(frame)


async def _attempt(
    frame: Frame, use: ModelUse, step: str, question: _Question
) -> AssistantMessage | _Paused | Fault | Stop:
    """Asks one model. A fault is that model's failure, and a stop concerns the whole workflow."""
    model, author = use.model, use.model["delivery"]["source"]
    # Another model begins the turn anew.
    begun = question.paused if question.paused and question.paused.get("author") == author else None
    request = _request(model, question, begun)
    if "fault" in request:
        return request
    deltas = frame.deltas if use.role == "model" else None
    effect = ModelEffect(step, frame.deadline, request, model, deltas)
    reply = cast("ModelReply | Fault", await frame.run.world.perform(effect))
    outcome = reply if "fault" in reply else _read(model, reply, begun)
    if deltas:
        is_answer = isinstance(outcome, dict) and "fault" not in outcome and not outcome["calls"]
        deltas.settle(cast("AssistantMessage", outcome)["text"] if is_answer else "")
    if "fault" in reply and (stop := halt(reply, frame.wording)):
        return stop
    frame.ledger.model_calls += 1
    _charge(frame, use.price, reply, question)
    return outcome


def _request(model: Model, question: _Question, begun: AssistantMessage | None) -> Request | Fault:
    reader = model["delivery"]["source"]
    messages = readable_by(reader, question.messages)
    if "fillers" in model:
        messages = [filled(model["fillers"], reader, message) for message in messages]
    scope = encode_dialogue(
        model["provider"], question.system, [*messages, begun] if begun else messages
    )
    if question.tools:
        scope["tools"] = f"[{','.join(question.tools)}]"
    request = build_request(model["request"], scope)
    if "fault" not in request and any(map(attachments_of, messages)):
        request["body"] = with_file_pieces(request["body"] or [])
    return request


def _read(
    model: Model, reply: ModelReply, begun: AssistantMessage | None
) -> AssistantMessage | _Paused | Fault:
    said = _said(reply)
    said["author"] = model["delivery"]["source"]
    if begun:
        said["text"] = begun.get("written", begun["text"]) + said["text"]
        said["opaque"] = list_at(begun["opaque"]) + list_at(said["opaque"]) or None
    answer = answer_in(model.get("reasoning_tags", []), said["text"])
    if answer != said["text"]:
        said["written"], said["text"] = said["text"], answer
    cut_at = model.get("calls_cut_at" if reply["calls"] else "text_cut_at")
    if reply["finish"] == "length" or reply["output_tokens"] == cut_at:
        return fault("truncated_reply")
    if reply["finish"] == "refusal":
        return fault("refusal")
    if said["calls"]:
        return said
    if reply["finish"] == "tool_calls":
        return fault("missing_calls")
    if reply["finish"] == "paused":
        return _Paused(said, model.get("continuations", 0))
    return said if trim(said["text"]) else fault("empty_reply")


def _said(reply: ModelReply) -> AssistantMessage:
    text, calls = reply["text"], reply["calls"]
    return {"role": "assistant", "text": text, "calls": calls, "opaque": reply.get("opaque")}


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
    frame: Frame, price: Price | None, reply: ModelReply | Fault, question: _Question
) -> None:
    counts = reply["detail"] if "fault" in reply else cast("Json", reply)
    names = ("input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens")
    tokens = Tokens(*(count_at(counts, name) or 0 for name in names))
    frame.ledger.input_tokens += tokens.read
    frame.ledger.output_tokens += tokens.written
    if tokens.read + tokens.written == 0 and "fault" not in reply:
        tokens = Tokens(_estimate(question), message_tokens([_said(reply)]))
    spend_tokens(frame, price, tokens)


def _estimate(question: _Question) -> int:
    return request_tokens(question.system, question.messages, question.tools)


def _failure(frame: Frame, role: ModelRole, notices: list[str], cause: Fault) -> Stop:
    reason: StopReason = "judge_error" if role == "judge" else "model_error"
    key = "stop.judge_failed" if role == "judge" else "stop.model_failed"
    message = frame.wording.say(key, cause=" ".join([*notices, frame.wording.fault(cause)]))
    return Stop(reason, cause["fault"], message, frame.depth, uncut=uncut_quotation(frame, cause))
