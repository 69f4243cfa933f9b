"""The top level of a snapshot."""

from __future__ import annotations

from typing import Literal, NotRequired, TypedDict

from .code import Language
from .judge import code_of
from .rag import Corpus
from .templates import TextTemplate
from .tools import Tool, tool_traits
from .workflow import Workflow


class VariableContract(TypedDict):
    """What a `${NAME}` must be. With `base_url` it begins a URL, so it is an http(s) address."""

    name: str
    description: str
    secret: bool
    required: bool
    default: str | None
    scope: Literal["process", "caller"]
    base_url: bool


class Package(TypedDict):
    """The names and metadata of the wheel and the tarball."""

    pypi: str
    npm: str
    module: str
    command: str
    license: str | None
    authors: list[str]
    url: str | None
    mcp_name: str | None
    engine: Literal["bundled", "dependency"]


class ServerPackages(TypedDict):
    """What provides the commands of MCP children: `NAME==VERSION` and `NAME@VERSION`."""

    pypi: list[str]
    npm: list[str]


class EngineRange(TypedDict):
    """Every engine from `minimum` on runs the snapshot."""

    minimum: str


class Bounds(TypedDict):
    """The limits on size that no workflow can change."""

    input_bytes: int
    response_bytes: int
    shown_result_characters: int
    shown_error_characters: int
    shown_schema_errors: int
    each_items: int


class FileRule(TypedDict):
    """The files that a run takes. `accept` has media types, in which `*` stands for any half."""

    accept: list[str]
    max: int
    bytes: int
    total_bytes: int


class Spec(Workflow):
    """A whole snapshot: the top workflow, and all that it needs.

    `reads_clock` is true when there is code, or some template mentions `run.now`. `wording` holds
    every sentence that an engine shows to a model or puts in a result. `workflows` holds the
    sub-workflows of every depth, each once. `corpora` comes last in the file, so that an engine can
    start without reading it.

    `revision` says which of the engine's rules for making requests the snapshot was built for, so
    that a run which an earlier engine paused asks for the same effects. Without it, it is 1.
    """

    format: int
    revision: NotRequired[int]
    engine: EngineRange
    version: str
    description: str
    package: Package
    server_packages: ServerPackages
    variables: list[VariableContract]
    reads_clock: bool
    bounds: Bounds
    files: NotRequired[FileRule]
    workflows: dict[str, Workflow]
    wording: dict[str, TextTemplate]
    corpora: dict[str, Corpus]


def languages_of(spec: Spec) -> list[Language]:
    """The languages of all the code in a snapshot, sorted. Each needs its interpreter."""
    languages: set[Language] = set()
    for workflow in (spec, *spec["workflows"].values()):
        for tool in workflow["tools"]:
            if code := tool_traits(tool).code:
                languages.add(code["language"])
        judge = workflow["agent"]["judge"] if workflow["agent"] else None
        for criterion in judge["criteria"] if judge else []:
            if code := code_of(criterion):
                languages.add(code["language"])
    return sorted(languages)


def host_functions(spec: Spec) -> dict[str, Tool]:
    """The functions that an application must lend, each with a tool that calls it, by name."""
    functions = {
        call["function"]: tool
        for workflow in (spec, *spec["workflows"].values())
        for tool in workflow["tools"]
        if (call := tool_traits(tool).host)
    }
    return dict(sorted(functions.items()))
