"""What a provider's module supplies: the ways in which its requests differ from the others'."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from twincast_runtime.spec import Template

from ...source.providers.block import ModelBlock
from ..base.toolbox import FrozenTool

Block = TypeVar("Block", bound=ModelBlock)


@dataclass(frozen=True)
class Purpose:
    """What a call to a model is for.

    One with a `reply_schema` asks for such a reply and offers no tools. `tools` are those
    that any other may offer, which a fallback has to declare in its own provider's format.
    """

    source: str
    reply_name: str = ""
    reply_schema: Any = None
    tools: Sequence[FrozenTool] = ()


class KeyHeader(NamedTuple):
    """The header that carries `api_key`, and the text before the key."""

    name: str = "authorization"
    prefix: str = "Bearer "


@dataclass(frozen=True)
class Envelope:
    """The provider's part of a request. The author may replace `defaults` and `headers`.

    A member of `fixed` that is None is neither sent nor the author's to send.
    """

    fixed: Mapping[str, Template | None]
    defaults: Mapping[str, Any] = field(default_factory=dict)
    headers: Mapping[str, str] = field(default_factory=dict)
    key_header: KeyHeader = field(default_factory=KeyHeader)


class ReplyFormat(NamedTuple):
    """Asks for JSON with `members`, which go into the body's object named `within`."""

    within: str
    members: dict[str, Template]


@dataclass(frozen=True)
class Provider(Generic[Block]):
    """How requests to one provider's API are built.

    `declare` shows a tool, given its name, description and input schema, to a model.

    `reply_format` gives None for a schema that the provider would refuse. The model is then only
    told the schema, and the engine checks the reply either way.
    """

    block: type[Block]
    endpoint: str
    limit_member: str
    envelope: Callable[[Block], Envelope]
    reply_format: Callable[[str, Any], ReplyFormat | None]
    declare: Callable[[str, str, Any], Any]
