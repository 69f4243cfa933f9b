"""Gives a model that is frozen already a new purpose, for when its source is not at hand."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import cast

from twincast_runtime.spec import Fallback, Model, ObjectTemplate, Variable

from ..base.templates import object_of
from . import PROVIDERS
from .dialects import find_dialect
from .provider import Purpose
from .replies import reasoning_tags
from .request import asking_for_reply


def repurposed(model: Model, purpose: Purpose, defaults: Mapping[str, str]) -> Model:
    """The call that the model's block would give for a reply of that schema, without tools.

    `model` is an agent's own or its judge's. A reply format that it has is replaced, since the same
    members hold the new one. `defaults` are those of the variables, which may show the dialect.
    """
    written = f"{_address(model)} {model['name']}"
    dialect = find_dialect(
        model["provider"], model.get("dialect"), written, lambda name: defaults.get(name, "")
    )
    provider = replace(PROVIDERS[model["provider"]], dialect=dialect)
    members = dict(cast(ObjectTemplate, model["request"]["body"])["members"])
    body = object_of(asking_for_reply(members, provider, purpose))
    changed: Model = {
        **model,
        "request": {**model["request"], "body": body},
        "delivery": {**model["delivery"], "source": purpose.source},
        "reasoning_tags": reasoning_tags(""),
    }
    if "fallbacks" in model:
        changed["fallbacks"] = [
            _fallback(fallback, number, purpose, defaults)
            for number, fallback in enumerate(model["fallbacks"], start=1)
        ]
    return changed


def _fallback(
    fallback: Fallback, number: int, purpose: Purpose, defaults: Mapping[str, str]
) -> Fallback:
    own = replace(purpose, source=f"{purpose.source}.fallback.{number}")
    return {**fallback, "model": repurposed(fallback["model"], own, defaults), "declarations": []}


def _address(model: Model) -> str:
    """As its author wrote it. A model's address has no placeholders but variables."""
    parts = cast(list[str | Variable], model["request"]["url"]["parts"])
    return "".join(part if isinstance(part, str) else f"${{{part['name']}}}" for part in parts)
