"""The rules for models, judges and code, which agents share with the nodes of a graph."""

from collections.abc import Iterable
from typing import Any

from .walk import Comparison, Note, Rule, listed, members, whole, without


def _model_settings(comparison: Comparison, old: Any, new: Any) -> Iterable[Note]:
    match old, new:
        case {"members": before}, {"members": after}:
            rule = members("the settings", {"model": whole("the name")})
            return rule(comparison, dict(before), dict(after))
    return whole("the body")(comparison, old, new)


def _fallbacks(comparison: Comparison, old: Any, new: Any) -> Iterable[Note]:
    def flattened(fallback: Any) -> Any:
        return fallback["model"] | {key: fallback[key] for key in ("price", "declarations")}

    before, after = map(flattened, old or []), map(flattened, new or [])
    return listed("fallback", _FALLBACK)(comparison, before, after)


def _criterion(comparison: Comparison, old: Any, new: Any) -> Iterable[Note]:
    """The kind of a criterion that is code is its language."""
    if "code" in old and "code" in new and old["code"] != new["code"]:
        old, new = without(old, "kind"), without(new, "kind")
    return members("the criterion", {"code": CODE}, derived=["reason"])(comparison, old, new)


def _source(comparison: Comparison, old: Any, new: Any) -> Iterable[Note]:
    return [comparison.showing("minor", "the code changed", old, new)]


CODE = members(
    "the code",
    {
        "language": whole("the language of the code"),
        "source": _source,
        "timeout": whole("the code's `timeout`"),
        "memory": whole("the code's `memory`"),
    },
)
LIMITS = members("limits", {}, owns=True)
REQUEST: dict[str, Rule] = {
    "method": whole("the method"),
    "url": whole("the URL"),
    "query": whole("the query"),
    "headers": whole("a header"),
    "body": whole("the body"),
}
DELIVERY = members("the delivery", {})
_MODEL_PARTS: dict[str, Rule] = {
    "provider": whole("the provider"),
    "request": members("the request", REQUEST | {"body": _model_settings}),
    "delivery": DELIVERY,
    "reasoning_tags": whole("what is taken for reasoning"),
}
_FALLBACK = members(
    "the fallback",
    {
        **_MODEL_PARTS,
        "price": whole("the price"),
        "declarations": whole("what it is shown of the tools"),
        "fallback_number": whole("its place"),
    },
    derived=["delivery"],
)
_MODEL = members("model", {**_MODEL_PARTS, "fallbacks": _fallbacks}, derived=["name"], owns=True)
_JUDGE = members(
    "judge",
    {
        "criteria": listed("criterion", _criterion),
        "grader": members("the grading", {"model": _MODEL}, derived=["question", "reply_schema"]),
    },
    owns=True,
)
AGENT_PARTS: dict[str, Rule] = {
    "model": _MODEL,
    "prompt": whole("the prompt"),
    "judge": _JUDGE,
    "finder": whole("the tool that finds tools"),
    "context": members("context window", {}, owns=True),
    "prices": whole("a price"),
    "repair": whole("the request to repair an answer"),
}
