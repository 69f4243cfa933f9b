"""The shape of a snapshot (`spec.json`): all that the compiler tells an engine.

Only types belong here. Every key is always present, so an engine never supplies a default.
Wherever order matters it is held by a list, because JavaScript reorders an object's keys.
"""

from __future__ import annotations

from typing import Literal, TypeAlias, TypedDict

from .values.json import Json

# Templates. A template is evaluated against a scope, and may turn out absent.


class ValueTemplate(TypedDict):
    kind: Literal["value"]
    value: Json


class PathTemplate(TypedDict):
    """The first step names a member of the scope. A `None` step is `[*]`."""

    kind: Literal["path"]
    steps: list[str | int | None]
    filters: list[Literal["json", "parse"]]


class Variable(TypedDict):
    """A `${NAME}`, which only the live World fills in. It appears in requests alone.

    `base` is an http(s) address that loses its trailing slashes; `json` escapes for the inside of
    a JSON string.
    """

    kind: Literal["variable"]
    name: str
    encoding: Literal["none", "base", "percent", "json"]


class TextTemplate(TypedDict):
    """Always a string. An absent path adds nothing."""

    kind: Literal["text"]
    parts: list[str | PathTemplate | Variable]


class ObjectTemplate(TypedDict):
    """Members are in canonical key order. An absent one is left out."""

    kind: Literal["object"]
    members: list[tuple[str, Template]]


class ArrayTemplate(TypedDict):
    kind: Literal["array"]
    items: list[Template]


class EachTemplate(TypedDict):
    """Evaluates `value` for each element of a list, with `item` and `index` added to the scope."""

    kind: Literal["each"]
    over: PathTemplate
    value: Template


class VerbatimTemplate(TypedDict):
    """JSON text that goes into a body as it is, so that a schema keeps its author's order."""

    kind: Literal["verbatim"]
    json: ValueTemplate | PathTemplate


Template: TypeAlias = (
    ValueTemplate
    | PathTemplate
    | TextTemplate
    | ObjectTemplate
    | ArrayTemplate
    | EachTemplate
    | VerbatimTemplate
)

# Requests


class RequestTemplate(TypedDict):
    """`url` has no query, and its literal parts are already percent-encoded.

    Header names are in lower case, and `content-type` is among them when there is a body.
    """

    method: str
    url: TextTemplate
    query: list[tuple[str, Template]]
    headers: list[tuple[str, Template]]
    body: Template | None


class Delivery(TypedDict):
    """How the World sends a request.

    `source` is the name that `TWINCAST_REROUTE` knows it by. `timeout` is the seconds allowed for
    one attempt, and `retry_waits` holds the seconds before each further attempt. `reach` is
    `operator` (anywhere) or `guarded` (the address rule applies).
    """

    source: str
    timeout: float
    retry_waits: list[float]
    reach: Literal["operator", "guarded"]


class Model(TypedDict):
    """One kind of model call. The provider builds the scope of `request`.

    That scope has `messages`; `tools`, the JSON text of the offered declarations, absent when
    there are none; and `system`, for providers that keep it apart from the messages.
    """

    provider: Literal["openai-compatible"]
    name: str
    request: RequestTemplate
    delivery: Delivery


# Tools


class HttpCall(TypedDict):
    """The scope of `request` has `$` (the arguments) and `run`; that of `select` has `$`."""

    request: RequestTemplate
    delivery: Delivery
    select: Template | None


class ToolContract(TypedDict):
    """`declaration` is the tool as the workflow's provider shows it to a model, as JSON text."""

    name: str
    description: str
    input_schema: Json
    declaration: str
    read_only: bool
    ends_run: bool


class HttpTool(ToolContract):
    call_kind: Literal["http"]
    call_spec: HttpCall


Tool: TypeAlias = HttpTool

# The judge


class CriterionContract(TypedDict):
    """`reason` tells the model what a failing answer lacks."""

    name: str
    weight: float
    required: bool
    reason: str


class PatternCriterion(CriterionContract):
    kind: Literal["matches", "not_matches"]
    pattern: str
    flags: str


class SchemaCriterion(CriterionContract):
    """A text answer is parsed as JSON first, unless `parse` is false."""

    kind: Literal["schema"]
    schema: Json
    parse: bool


class UsedToolCriterion(CriterionContract):
    kind: Literal["used_tool"]
    tool: str


class RubricCriterion(CriterionContract):
    kind: Literal["rubric"]
    rubric: str


Check: TypeAlias = PatternCriterion | SchemaCriterion | UsedToolCriterion
Criterion: TypeAlias = Check | RubricCriterion


class Grader(TypedDict):
    """The one call that scores all rubrics. A reply that misses `reply_schema` passes nothing.

    The scope of `question` has `input` and `answer` as text, and `evidence`: the run's tool
    results as a list of `{tool, result}`.
    """

    model: Model
    system: str
    question: TextTemplate
    reply_schema: Json


class Judge(TypedDict):
    threshold: float
    retries: int
    criteria: list[Criterion]
    grader: Grader | None


# Workflows


class Repair(TypedDict):
    """How an answer that misses the output schema is asked for again.

    The request of `model` carries the schema and no tools. The scope of `question` has `errors`.
    """

    model: Model
    question: TextTemplate
    attempts: int


class Agent(TypedDict):
    """The scope of `prompt` has `input` and `run`."""

    model: Model
    prompt: TextTemplate
    repair: Repair
    judge: Judge | None


class Limits(TypedDict):
    iterations: int | None
    tool_calls: int | None
    seconds: float | None


class Workflow(TypedDict):
    """`input_kind` and `output_kind` are `text` where the schema's type is `string`."""

    name: str
    input_schema: Json
    input_kind: Literal["text", "json"]
    output_schema: Json
    output_kind: Literal["text", "json"]
    tools: list[Tool]
    limits: Limits
    agent: Agent


class VariableContract(TypedDict):
    """`base_url` marks a variable that begins a URL, and so must be an http(s) address."""

    name: str
    description: str
    secret: bool
    required: bool
    default: str | None
    scope: Literal["process", "caller"]
    base_url: bool


class Package(TypedDict):
    pypi: str
    npm: str
    module: str
    command: str
    license: str | None
    authors: list[str]
    url: str | None
    engine: Literal["bundled", "dependency"]


class EngineRange(TypedDict):
    """Every engine from `minimum` on runs the snapshot."""

    minimum: str


class Bounds(TypedDict):
    input_bytes: int
    response_bytes: int
    shown_result_characters: int
    shown_error_characters: int
    shown_schema_errors: int


class Spec(Workflow):
    """`reads_clock` is true when some template mentions `run.now`.

    `wording` holds every sentence that an engine shows to a model or puts in a result.
    """

    format: int
    engine: EngineRange
    version: str
    description: str
    package: Package
    variables: list[VariableContract]
    reads_clock: bool
    bounds: Bounds
    wording: dict[str, TextTemplate]
