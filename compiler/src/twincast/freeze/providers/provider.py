"""What a provider's module supplies, and the parts of a call that all providers share."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from twincast_runtime.spec import Delivery, Model, Template

from ...source.document import KeyPath
from ...source.providers.block import ModelBlock
from ...source.shape_faults import spell
from ..context import Context
from ..requests import delivery
from ..templates import Place, freeze_members

Block = TypeVar("Block", bound=ModelBlock)

_TIMEOUT_SECONDS = 600


@dataclass(frozen=True)
class Purpose:
    """What a call is for. One with a `reply_schema` asks for such JSON and offers no tools."""

    source: str
    reply_name: str = ""
    reply_schema: Any = None


@dataclass(frozen=True)
class Provider(Generic[Block]):
    """`declare` shows a tool, given its name, description and input schema, to a model."""

    block: type[Block]
    freeze: Callable[[Context, Block, KeyPath, Purpose], Model]
    declare: Callable[[str, str, Any], Any]


def model_delivery(purpose: Purpose) -> Delivery:
    return delivery(purpose.source, _TIMEOUT_SECONDS, retried=True)


def freeze_extra(
    context: Context, block: ModelBlock, at: KeyPath, reserved: Collection[str]
) -> dict[str, Template]:
    place = Place((*at, "extra"), encoding="json")
    for key in block.extra:
        if key in reserved:
            key_at = (*place.at, key)
            cause = f"{spell(key_at)} would override what the engine or the block itself sends."
            context.report(key_at, "reserved-key", cause, "Remove it from `extra`.")
    return freeze_members(context, block.extra, place)
