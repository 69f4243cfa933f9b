"""What a snapshot can send requests to: which of them a step reaches, and the names of all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from twincast_runtime.spec import (
    Model,
    RequestTemplate,
    Spec,
    Tool,
    Workflow,
    models_of,
    tool_traits,
)

from . import MODEL_ROLES
from .steps import Position, called_tools, tool_at, without_fallback, without_nodes, workflow_at

# These hold the author's data, whose keys may look like the snapshot's own.
_DATA = ("corpora", "input_schema", "listed_schema", "output_schema", "schema", "wording")


class Endpoint(NamedTuple):
    """Where a step's request goes.

    `headers` names the headers that the snapshot declares. A model has `provider` and `model`.
    """

    kind: Literal["model", "service", "embed", "mcp", "host"]
    headers: frozenset[str]
    provider: str | None = None
    tool: Tool | None = None
    model: Model | None = None


def endpoint_at(spec: Spec, positions: Sequence[Position]) -> Endpoint | None:
    """The endpoint of a step, or None if this workflow sends nothing there."""
    whole, positions = positions, without_nodes(positions)
    call = without_fallback(positions)
    if not call or positions[-1] != whole[-1]:
        return None
    *outer, last = call
    if any(position.section != "tools" for position in outer):
        return None
    number = positions[-1].ordinal if len(call) < len(positions) else 0
    if last.section in MODEL_ROLES:
        workflow = workflow_at(spec, called_tools(outer))
        return None if workflow is None else _model_endpoint(workflow, last.section, number)
    if number or last.section == "fallback":
        return None
    tool = tool_at(spec, outer if last.section == "embed" else positions)
    return None if tool is None else tool_endpoint(tool, last.section)


def tool_endpoint(tool: Tool, section: str = "tools") -> Endpoint | None:
    """Where a tool's call goes or, with the section `embed`, the request that comes before it."""
    traits = tool_traits(tool)
    if section == "embed":
        embed = traits.embed
        return None if embed is None else Endpoint("embed", _declared(embed["request"]), tool=tool)
    if traits.request:
        return Endpoint("service", _declared(traits.request["request"]), tool=tool)
    if traits.host:
        return Endpoint("host", frozenset(), tool=tool)
    return Endpoint("mcp", frozenset(), tool=tool) if traits.mcp else None


def all_sources(part: object) -> set[str]:
    """The names that `TWINCAST_REROUTE` knows in a part of a snapshot.

    They are found by shape, so that a new kind of request cannot be forgotten and reach its host.
    """
    senders = [each for each in objects_in(part) if isinstance(each.get("delivery"), dict)]
    named = (each for sender in senders for each in (sender, sender["delivery"]))
    return {each["source"] for each in named if isinstance(each.get("source"), str)}


def all_variables(part: object) -> set[str]:
    """The names of the variables that a part of a snapshot uses."""
    return {each["name"] for each in objects_in(part) if each.get("kind") == "variable"}


def objects_in(part: object) -> Iterator[dict[str, Any]]:
    """Every object in a part of a snapshot, but for those in the author's own data."""
    if isinstance(part, list | tuple):
        for item in part:
            yield from objects_in(item)
    elif isinstance(part, dict):
        yield part
        for key, member in part.items():
            # The keys of `workflows` are names, and may be any of those words.
            if key == "workflows" and isinstance(member, dict):
                yield from objects_in(list(member.values()))
            elif key not in _DATA:
                yield from objects_in(member)


def _model_endpoint(workflow: Workflow, role: str, fallback_number: int) -> Endpoint | None:
    models = {
        (use.role, use.model.get("fallback_number", 0)): use.model for use in models_of(workflow)
    }
    model = models.get(("judge" if role == "judge" else "model", fallback_number))
    if model is None:
        return None
    return Endpoint("model", _declared(model["request"]), provider=model["provider"], model=model)


def _declared(request: RequestTemplate) -> frozenset[str]:
    # No template holds the header of `auth`, nor the content type of a body with files.
    has_files = request["body"] is not None and request["body"]["kind"] in ("multipart", "raw")
    implied = ("authorization", "content-type") if has_files else ("authorization",)
    return frozenset((*implied, *(name for name, _ in request["headers"])))
