"""What a scenario says: an input, the replies to play and what to expect.

A scenario is a plain value. It may come from a file or be made in memory.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, Self, TypeAlias, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    model_validator,
)

from twincast_runtime.host import StopReason, ToolStatus
from twincast_runtime.spec import ModelRole

from ...source.document import KeyPath
from .files import ScenarioFile, marked_places

MODEL_ROLES: tuple[str, ...] = get_args(ModelRole)
"""What a model is called for. Each is a key of a script, and the middle of a step."""

_Entry = TypeVar("_Entry")

DEFAULT_NOW = "2026-01-01T00:00:00Z"
DEFAULT_SEED = "scenario"

# What an earlier turn takes from its scenario, unless it says otherwise.
_INHERITED = ("env", "caller", "now", "seed", "session")


def _shape(value: object) -> str:
    return "<list>" if isinstance(value, list) else "<one>"


def _one_line(text: str) -> str:
    if not text.isprintable():
        raise ValueError("a header may not hold a line break or a control character")
    return text


def _lower_case(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


def _named(value: object) -> object:
    return {"name": value} if isinstance(value, str) else value


def _entries(
    section: str, named: Mapping[str, _Entry | list[_Entry]]
) -> Iterator[tuple[KeyPath, _Entry]]:
    for name, entries in named.items():
        if isinstance(entries, list):
            yield from (((section, name, index), entry) for index, entry in enumerate(entries))
        else:
            yield (section, name), entries


def embedding(value: object) -> object:
    """A bare vector stands for an embedder's whole reply."""
    if not isinstance(value, list):
        return value
    item = {"object": "embedding", "index": 0, "embedding": value}
    return {"json": {"object": "list", "data": [item]}}


_ANY_CASE = BeforeValidator(_lower_case)
_HeaderText: TypeAlias = Annotated[str, AfterValidator(_one_line)]
_Call: TypeAlias = dict[str, Any]
_OneOrMany: TypeAlias = Annotated[
    Annotated[_Entry, Tag("<one>")] | Annotated[list[_Entry], Tag("<list>")], Discriminator(_shape)
]
_Events: TypeAlias = Annotated[
    Annotated[str, Tag("<one>")] | Annotated[list[Any], Tag("<list>")], Discriminator(_shape)
]
Answers: TypeAlias = _OneOrMany[bool]


class _Closed(BaseModel):
    """A part of a scenario. It is immutable, and refuses unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    def has(self, field: str) -> bool:
        """Tells a field that was set to null from one that was left out."""
        return field in self.model_fields_set

    def as_written(self, **options: Any) -> dict[str, Any]:
        """The keys that were set, as a file has them. The options are those of `model_dump`."""
        return self.model_dump(by_alias=True, exclude_unset=True, **options)


class Reply(_Closed):
    """An HTTP response as it is sent. `before` answers the earlier attempts at the same step."""

    status: int = Field(default=200, ge=200, le=599)
    headers: dict[_HeaderText, _HeaderText] = {}
    json_body: Any = Field(default=None, alias="json")
    text: str | None = None
    events: _Events | None = None
    fault: Annotated[Literal["reset", "stall", "truncate", "cancel"], _ANY_CASE] | None = None
    delay: float = Field(default=0, ge=0, le=3600)
    before: list[Self] = []

    def bodies(self) -> list[str]:
        """The keys in use that each decide the whole body."""
        given = {
            "json": self.has("json_body"),
            "text": self.text is not None,
            "events": self.events is not None,
        }
        return [key for key, present in given.items() if present]

    @model_validator(mode="after")
    def _is_one_reply(self) -> Self:
        bodies = self.bodies()
        if len(bodies) > 1:
            raise ValueError(f"a reply has one body, so keep one of {' and '.join(bodies)}")
        if any(earlier.before for earlier in self.before):
            raise ValueError("`before` does not nest, so list the earlier attempts in order")
        return self


class Usage(_Closed):
    """`input_tokens` includes those read from the cache, and those written to it."""

    input_tokens: int = Field(default=10, ge=0)
    output_tokens: int = Field(default=5, ge=0)
    cached: int = Field(default=0, ge=0)
    cache_write: int = Field(default=0, ge=0)
    total: int | None = Field(default=None, ge=0)

    @model_validator(mode="after")
    def _includes_the_cache(self) -> Self:
        least = self.cached + self.cache_write
        if least > self.input_tokens:
            raise ValueError(f"`input_tokens` includes the cached ones, so make it {least} or more")
        return self


class ModelReply(Reply):
    """What a model says, which is sent in its provider's format; or else a raw response.

    `fallback` has the replies of the models that are asked after this one has failed.
    """

    think: str | None = None
    say: str | None = None
    call: _OneOrMany[_Call] | None = None
    finish: str | None = None
    usage: Usage = Usage()
    fallback: list[Self] = []

    def calls(self) -> list[tuple[str, Any]]:
        """Each call's tool and arguments, in order."""
        groups = self.call if isinstance(self.call, list) else [self.call or {}]
        return [call for group in groups for call in group.items()]

    def bodies(self) -> list[str]:
        spoken = [key for key in ("say", "call", "think", "finish", "usage") if self.has(key)]
        return [*super().bodies(), *spoken[:1]]

    @model_validator(mode="after")
    def _has_one_list_of_fallbacks(self) -> Self:
        if any(each.fallback for each in (*self.before, *self.fallback)):
            raise ValueError("`fallback` does not nest, so list the fallbacks' replies in order")
        return self


class JudgeReply(ModelReply):
    """A judge's verdict, in which any unknown key is a rubric's score.

    `scores` is for a rubric that is named like one of the known keys.
    """

    model_config = ConfigDict(extra="allow")

    scores: dict[str, Any] = {}
    feedback: str = ""

    def all_scores(self) -> dict[str, Any]:
        return {**(self.model_extra or {}), **self.scores}

    def is_verdict(self) -> bool:
        return bool(self.model_extra) or self.has("scores") or self.has("feedback")

    def bodies(self) -> list[str]:
        if not self.is_verdict():
            return super().bodies()
        others = [key for key in super().bodies() if key not in ("think", "finish", "usage")]
        return [*others, "the scores"]

    @model_validator(mode="before")
    @classmethod
    def _scores_a_rubric_named_like_a_newer_key(cls, keys: Any) -> Any:
        """Scenarios from before these keys existed may give such a score as a plain key."""
        if not isinstance(keys, dict) or not isinstance(keys.get("scores", {}), dict):
            return keys
        scores = {
            key: keys[key]
            for key in ("fallback", "think")
            if isinstance(keys.get(key), int | float)
        }
        others = {key: value for key, value in keys.items() if key not in scores}
        return {**others, "scores": scores | keys.get("scores", {})} if scores else keys


class Script(_Closed):
    """One workflow's replies. A tool's single reply serves all its calls; a list, one each.

    `nodes` has the replies that are for one node of a graph alone, or for one pass of a block.
    """

    model: list[ModelReply] = []
    judge: list[JudgeReply] = []
    summary: list[ModelReply] = []
    rewrite: list[ModelReply] = []
    title: list[ModelReply] = []
    tools: dict[str, _OneOrMany[ToolReply]] = {}
    nodes: dict[str, _OneOrMany[Script]] = {}

    def said(self, role: str) -> list[ModelReply]:
        replies: list[ModelReply] = getattr(self, role)
        return replies

    def replies(self) -> Iterator[tuple[KeyPath, Reply]]:
        """Every reply to a request, at any depth, with its key path in the scenario."""
        for role in MODEL_ROLES:
            for index, answer in enumerate(self.said(role)):
                yield (role, index), answer
                for place, other in enumerate(answer.fallback):
                    yield (role, index, "fallback", place), other
        for path, entry in self.tool_entries():
            if entry.embed is not None:
                yield (*path, "embed"), entry.embed
            if not entry.is_script() and entry.model_fields_set != {"embed"}:
                yield path, entry
            for inner, reply in entry.replies():
                yield (*path, *inner), reply
        for path, script in self.node_entries():
            for inner, reply in script.replies():
                yield (*path, *inner), reply

    def tool_entries(self) -> Iterator[tuple[KeyPath, ToolReply]]:
        return _entries("tools", self.tools)

    def node_entries(self) -> Iterator[tuple[KeyPath, Script]]:
        return _entries("nodes", self.nodes)

    def with_those_of_nodes(self) -> list[Script]:
        """This script, and all under `nodes` that are for the same workflow."""
        inner = (script.with_those_of_nodes() for _, script in self.node_entries())
        return [self, *(each for scripts in inner for each in scripts)]


class ToolReply(Reply, Script):
    """A service's response, or the script of a tool that is a workflow.

    `error` is the failure of an MCP tool or a host function. `file` is a reply that is not text.
    `content` has the blocks of an MCP result, in which a string is a text block. `embed` answers
    the embedder that a search asks first.
    """

    error: str | None = None
    content: list[str | dict[str, Any]] | None = None
    file: _OneOrMany[ScenarioFile] = []
    embed: Annotated[Reply, BeforeValidator(embedding)] | None = None

    def files(self) -> list[ScenarioFile]:
        return self.file if isinstance(self.file, list) else [self.file]

    def file_places(self) -> dict[KeyPath, int]:
        """The paths in `json` that lead to a `{file: N}`, each with that file's index."""
        return dict(marked_places(self.json_body, len(self.files())))

    def is_script(self) -> bool:
        return bool(self.tools or self.nodes) or any(map(self.said, MODEL_ROLES))

    def bodies(self) -> list[str]:
        return [*super().bodies(), *([] if self.error is None else ["error"])]


class ExpectedTool(_Closed):
    name: str
    status: Annotated[ToolStatus, _ANY_CASE] | None = None


class ExpectedRequest(_Closed):
    """What the request at one step must be like.

    `body` is the exact text, or any other value to compare as JSON, and `file` has the exact bytes.
    A null header is absent.
    """

    method: str | None = None
    target: str | None = None
    headers: dict[str, str | None] = {}
    body: Any = None
    file: ScenarioFile | None = None
    contains: _OneOrMany[str] = []
    lacks: _OneOrMany[str] = []
    attempts: int | None = Field(default=None, ge=0)


class ExpectedArtifact(_Closed):
    """What a report's page or a file must be like. `file` has the exact bytes."""

    title: str | None = None
    media_type: str | None = None
    file: ScenarioFile | None = None
    contains: _OneOrMany[str] = []
    lacks: _OneOrMany[str] = []


class Expectation(_Closed):
    """A scenario's `expect`. Only what it states is checked."""

    stop_reason: Annotated[StopReason, _ANY_CASE] | None = None
    error: str | None = None
    tools_used: list[Annotated[ExpectedTool, BeforeValidator(_named)]] | None = None
    criteria: dict[str, bool] = {}
    final_output: Any = None
    artifacts: list[ExpectedArtifact] | None = None
    state: dict[str, Any] | None = None
    approvals: list[_Call] | None = None
    requests: dict[str, ExpectedRequest] = {}


class HistoryMessage(_Closed):
    role: Literal["user", "assistant"]
    content: str


class Scenario(Script):
    """One run to play: its input and setting, its replies, and what to expect.

    A null in `env` leaves that variable unset. Without `approve`, nobody can be asked. `seed`
    is what the randomness of code starts from.
    """

    twincast: Literal[1] = 1
    input: Any
    files: list[ScenarioFile] = []
    history: list[HistoryMessage] | None = None
    state: dict[str, Any] | None = None
    env: dict[str, str | None] = {}
    caller: str | None = None
    now: str = Field(default=DEFAULT_NOW, pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$")
    seed: str = Field(default=DEFAULT_SEED, pattern=r"^[!-~]{1,200}$", coerce_numbers_to_str=True)
    approve: Answers | None = None
    session: str | None = Field(default=None, min_length=1)
    earlier: list[Scenario] = []
    expect: Expectation = Expectation()

    def turns(self) -> list[Scenario]:
        """The runs to make, in order. The last is the scenario's own."""
        if not self.earlier:
            return [self]
        session = self.session if self.has("session") else "session"
        last = self.model_copy(update={"earlier": [], "session": session})
        turns = []
        for turn in self.earlier:
            inherited = {key: getattr(last, key) for key in _INHERITED if not turn.has(key)}
            turns.append(turn.model_copy(update=inherited))
        return [*turns, last]

    def needs_the_api(self) -> bool:
        """Whether a turn has an option that neither the command nor the MCP tool takes."""
        return any(turn.history is not None or turn.state is not None for turn in self.turns())

    def may_wait(self) -> bool:
        """Whether a reply can keep a healthy run waiting."""
        return any(
            each.delay or each.fault == "stall" or "retry-after" in map(str.lower, each.headers)
            for _, reply in self.replies()
            for each in (*reply.before, reply)
        )

    @model_validator(mode="after")
    def _has_one_past(self) -> Self:
        if any(turn.earlier for turn in self.earlier):
            raise ValueError("`earlier` does not nest, so list the earlier turns in order")
        return self
