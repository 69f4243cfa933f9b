"""Reads scenario files, and checks the names in them against the snapshot."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from twincast_runtime.host import UsageError
from twincast_runtime.spec import (
    Spec,
    Tool,
    Workflow,
    models_of,
    node_traits,
    tool_traits,
)

from ...diagnostics import Diagnostic, Warn, WorkflowError, suggest
from ...freeze.graph.references import graphs_in, named_nodes, with_inner_nodes
from ...source.document import Document, KeyPath, read_document
from ...source.mistakes import Mistake
from . import MODEL_ROLES, JudgeReply, ModelReply, Scenario, Script, ToolReply
from .endpoints import endpoint_at, tool_endpoint
from .files import reading_from
from .steps import criteria_of, parse_step, tool_named, workflow_at

_SUFFIXES = (".yaml", ".yml", ".json")


def load_scenarios(spec: Spec, location: Path, warn: Warn | None = None) -> dict[str, Scenario]:
    """The scenarios in a folder or a file, by name. The mistakes of all are raised together."""
    if scenarios := find_scenarios(spec, location, warn):
        return scenarios
    raise UsageError(
        f"There are no scenarios in {location}, so nothing can be compared. Add a .yaml file "
        "there with `input` and the `model`'s replies, or name a folder with --scenarios."
    )


def find_scenarios(spec: Spec, location: Path, warn: Warn | None = None) -> dict[str, Scenario]:
    """Like `load_scenarios`, for a location that may be empty or missing."""
    scenarios = {}
    found: dict[Path, Sequence[Diagnostic]] = {}
    attached: set[Path] = set()
    doubts: list[Diagnostic] = []
    for name, path in _files(location).items():
        try:
            document = read_document(path)
            document.refuse_newer_format()
            with reading_from(path.parent, attached):
                scenarios[name] = _as_typed(spec, document, document.validate(Scenario))
        except WorkflowError as error:
            found[path] = error.diagnostics
            continue
        found[path] = [document.diagnostic(*each) for each in _mistakes(spec, scenarios[name])]
        doubts += document.warnings()
    # A JSON or YAML file that a scenario attaches need not be a scenario itself.
    diagnostics = [each for path in found if path.resolve() not in attached for each in found[path]]
    if diagnostics:
        raise WorkflowError(diagnostics)
    if warn:
        warn(doubts)
    return scenarios


def _files(location: Path) -> dict[str, Path]:
    if location.is_file():
        return {location.stem: location}
    files: dict[str, Path] = {}
    for path in sorted(location.rglob("*"), key=Path.as_posix):
        relative = path.relative_to(location)
        hidden = any(part.startswith(".") for part in relative.parts)
        if hidden or path.suffix.lower() not in _SUFFIXES or path.is_dir():
            continue
        name = relative.with_suffix("").as_posix()
        if name in files:
            raise UsageError(f"{files[name]} and {path} are both the scenario {name}. Rename one.")
        files[name] = path
    return files


def _as_typed(spec: Spec, document: Document, scenario: Scenario, at: KeyPath = ()) -> Scenario:
    """Restores the typed text of an input or output that YAML read as a number.

    Only the snapshot knows that it is text, and so that `1.10` is not 1.1.
    """
    expect = scenario.expect
    if spec["output_kind"] == "text" and (
        text := document.number_as_typed((*at, "expect", "final_output"))
    ):
        expect = expect.model_copy(update={"final_output": text})
    takes_text = spec["input_kind"] == "text" and expect.stop_reason != "invalid_input"
    if takes_text and (text := document.number_as_typed((*at, "input"))):
        scenario = scenario.model_copy(update={"input": text})
    earlier = [
        _as_typed(spec, document, turn, ("earlier", index))
        for index, turn in enumerate(scenario.earlier)
    ]
    return scenario.model_copy(update={"expect": expect, "earlier": earlier})


def _mistakes(spec: Spec, scenario: Scenario) -> Iterator[Mistake]:
    yield from _variable_mistakes(spec, scenario)
    yield from option_mistakes(spec, scenario)
    yield from _script_mistakes(spec, spec, scenario, ())
    yield from expectation_mistakes(spec, scenario)
    for index, turn in enumerate(scenario.earlier):
        for mistake in _mistakes(spec, turn):
            yield mistake._replace(at=("earlier", index, *mistake.at))


def _variable_mistakes(spec: Spec, scenario: Scenario) -> Iterator[Mistake]:
    variables = {variable["name"]: variable for variable in spec["variables"]}
    for name, value in scenario.env.items():
        if name not in variables:
            yield _unknown(("env", name), "variable", name, variables)
        elif value is None and variables[name]["required"]:
            cause = f"No run can start without {name}."
            yield Mistake(("env", name), "unset-variable", cause, "Give it a value.")


def option_mistakes(spec: Spec, scenario: Scenario) -> Iterator[Mistake]:
    if scenario.files and "files" not in spec:
        fix = "Give the workflow a `files` section, or remove these."
        yield Mistake(("files",), "invalid-value", "The workflow takes no files.", fix)
    if scenario.state and "state" not in (spec["graph"] or {}):
        yield Mistake(
            ("state",), "invalid-value", "The workflow keeps no state.", "Remove `state`."
        )
    is_kept_by_host = scenario.history is not None or scenario.state is not None
    if is_kept_by_host and spec.get("revision", 1) < 2:
        cause = "The packages of twincast 0.1.0 take neither `history` nor `state`."
        key = "state" if scenario.history is None else "history"
        yield Mistake((key,), "invalid-value", cause, "Build the workflow again.")
    if scenario.expect.state is not None and not is_kept_by_host:
        cause = "A result has `state` only if the run was given `history` or `state`."
        yield Mistake(
            ("expect", "state"), "invalid-value", cause, "Add `state: {}` beside `input`."
        )


def _script_mistakes(
    spec: Spec, workflow: Workflow, script: Script, at: KeyPath
) -> Iterator[Mistake]:
    if not models_of(workflow) and (key := next(filter(script.said, MODEL_ROLES), None)):
        cause = f"{workflow['name']} is a graph, so it has no {key}."
        fix = "Put the replies under `tools`, by the name of the model node or the sub-workflow."
        yield Mistake((*at, key), "not-an-agent", cause, fix)
        return

    rubrics = [each["name"] for each in criteria_of(workflow) if each["kind"] == "rubric"]
    for index, reply in enumerate(script.judge):
        yield from _score_mistakes(rubrics, reply, (*at, "judge", index))

    names = [tool["name"] for tool in workflow["tools"]]
    for name in script.tools:
        if name not in names:
            yield _unknown((*at, "tools", name), "tool", name, names)
    for path, entry in script.tool_entries():
        if tool := tool_named(workflow, str(path[1])):
            yield from entry_mistakes(spec, tool, entry, (*at, *path))
    for name in script.nodes:
        yield from _node_mistakes(workflow, name, (*at, "nodes", name))
    for path, inner in script.node_entries():
        yield from _stray_tools(workflow, str(path[1]), inner, (*at, *path))
        yield from _script_mistakes(spec, workflow, inner, (*at, *path))


def _node_mistakes(workflow: Workflow, name: str, at: KeyPath) -> Iterator[Mistake]:
    graphs = graphs_in(workflow["graph"])
    nodes = [(graph, node) for graph in graphs for node in graph["nodes"]]
    named = [(graph, node_traits(node)) for graph, node in nodes if node["name"] == name]
    if not named:
        yield _unknown(at, "node", name, dict.fromkeys(node["name"] for _, node in nodes))
    elif not any(traits.block or (traits.call and "schedule" in graph) for graph, traits in named):
        cause = f"`{name}` is neither a block nor a node that calls beside others."
        yield Mistake(at, "unknown-node", cause, "Put its replies under `tools`.")


def _stray_tools(workflow: Workflow, name: str, script: Script, at: KeyPath) -> Iterator[Mistake]:
    """The tools in a node's entry that the workflow has, but that this node never calls."""
    named = [node for _, node in named_nodes(workflow["graph"]) if node["name"] == name]
    calls = [node_traits(each).call for node in named for each in with_inner_nodes(node)]
    called = dict.fromkeys(call["tool"] for call in calls if call)
    for tool in script.tools if called else []:
        if tool not in called and tool_named(workflow, tool):
            cause = f"The node `{name}` does not call {tool}."
            fix = f"It calls {', '.join(called)}."
            yield Mistake((*at, "tools", tool), "unknown-tool", cause, fix)


def entry_mistakes(spec: Spec, tool: Tool, entry: ToolReply, at: KeyPath) -> Iterator[Mistake]:
    name, traits = tool["name"], tool_traits(tool)
    if traits.workflow:
        if entry.model_fields_set - Script.model_fields.keys():
            cause = f"{name} is a workflow, which runs for real and has no response of its own."
            fix = "Give its replies with `model`, `judge` and `tools`."
            yield Mistake(at, "not-a-service", cause, fix)
        callee = spec["workflows"][traits.workflow]
        yield from _script_mistakes(spec, callee, entry, at)
    elif entry.is_script():
        cause = f"{name} is not a workflow, so it has no model, judge or tools."
        fix = "Give its response with `json`, `text`, `status` or `fault`."
        yield Mistake(at, "not-a-workflow", cause, fix)
    elif tool_endpoint(tool) is None:
        work = "searches the package's own index" if traits.corpus else "runs inside the package"
        cause = f"{name} {work}, so it sends no request."
        yield Mistake(at, "not-a-service", cause, "Remove its reply.")
    elif not traits.mcp and any(each.content is not None for each in (entry, *entry.before)):
        cause = f"{name} is not an MCP tool, so it has no `content`."
        yield Mistake(at, "not-an-mcp-tool", cause, "Give its reply with `text` or `json`.")
    elif traits.host:
        yield from _function_mistakes(name, entry, at)
    elif not traits.mcp and any(map(_has_two_bodies, (entry, *entry.before))):
        cause = f"{name} is an HTTP tool, whose reply has one body."
        yield Mistake(at, "conflicting-keys", cause, "Give it one `file`, and no other body.")
    elif not traits.mcp and any(each.error is not None for each in (entry, *entry.before)):
        cause = f"{name} is neither an MCP tool nor a host function, so it has no `error`."
        yield Mistake(at, "not-an-mcp-tool", cause, "Give it a `status` of 400 or more.")
    elif entry.embed is not None and tool_endpoint(tool, "embed") is None:
        yield Mistake((*at, "embed"), "no-embedder", f"{name} has no embedder.", "Remove `embed`.")


def _has_two_bodies(reply: ToolReply) -> bool:
    return bool(reply.files()) and len(reply.files()) + len(reply.bodies()) > 1


def _function_mistakes(name: str, entry: ToolReply, at: KeyPath) -> Iterator[Mistake]:
    unfit = [key for key in ("status", "headers", "events", "before", "embed") if entry.has(key)]
    unfit += ["fault"] if entry.fault in ("reset", "truncate") else []
    for key in unfit:
        cause = f"{name} is a host function, which returns or raises and has no connection."
        fix = "Use `json`, `text`, `file`, `error`, `delay`, or the `fault` `stall` or `cancel`."
        yield Mistake((*at, key), "not-a-service", cause, fix)
    is_placed = set(entry.file_places().values()) == set(range(len(entry.files())))
    if entry.files() and entry.bodies() and not is_placed:
        cause = f"{name} returns one value, and this does not say where in it each file is."
        fix = "In `json`, write `{file: 1}` as an item or a member for the first file, and so on."
        yield Mistake((*at, "file"), "conflicting-keys", cause, fix)


def _score_mistakes(rubrics: list[str], reply: JudgeReply, at: KeyPath) -> Iterator[Mistake]:
    # What is under `scores` is sent unchecked, so that a scenario can play a confused judge.
    for name in reply.model_extra or {}:
        if name not in rubrics:
            yield _unknown((*at, name), "rubric", name, rubrics)
    for key, others in (("before", reply.before), ("fallback", reply.fallback)):
        for index, other in enumerate(others):
            yield from _score_mistakes(rubrics, other, (*at, key, index))


def expectation_mistakes(spec: Spec, scenario: Scenario) -> Iterator[Mistake]:
    expect = scenario.expect
    for name in expect.criteria:
        prefix, workflow = _owner(spec, name)
        criteria = [prefix + each["name"] for each in criteria_of(workflow)]
        if name not in criteria:
            yield _unknown(("expect", "criteria", name), "criterion", name, criteria)

    for index, tool in enumerate(expect.tools_used or []):
        prefix, workflow = _owner(spec, tool.name)
        tools = [prefix + each["name"] for each in workflow["tools"]]
        if tool.name not in tools and tool.status != "invalid" and not _calls(scenario, tool.name):
            yield _unknown(("expect", "tools_used", index), "tool", tool.name, tools)

    for step in expect.requests:
        if endpoint_at(spec, parse_step(step)) is None:
            cause = f"This workflow cannot have the step {step}."
            fix = "Write it like 1.model.1, 2.tool.NAME.1 or 4.judge.1."
            yield Mistake(("expect", "requests", step), "unknown-step", cause, fix)


def _calls(scenario: Scenario, name: str) -> bool:
    """Whether a model calls `name`, which it may do though there is no such tool."""
    replies = [reply for _, reply in scenario.replies() if isinstance(reply, ModelReply)]
    called = {tool for reply in replies for tool, _ in reply.calls()}
    return name in called or name.rpartition("/")[2] in called


def _owner(spec: Spec, name: str) -> tuple[str, Workflow]:
    """The deepest workflow that a name such as `check/get_order` leads to, and its prefix."""
    tools = name.split("/")[:-1]
    while (workflow := workflow_at(spec, tools)) is None:
        tools.pop()
    return "".join(f"{tool}/" for tool in tools), workflow


def _unknown(path: KeyPath, noun: str, name: str, known: Iterable[str]) -> Mistake:
    cause = f"The workflow has no {noun} named `{name}`."
    return Mistake(path, f"unknown-{noun}", cause, suggest(name, known))
