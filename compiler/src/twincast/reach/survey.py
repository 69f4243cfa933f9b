"""Walks a snapshot with all its sub-workflows, and notes what each part can reach."""

import hashlib
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from twincast_runtime.spec import (
    Agent,
    Code,
    Delivery,
    McpCall,
    Model,
    RequestTemplate,
    Spec,
    Tool,
    Workflow,
    code_of,
    tool_traits,
)

from . import destinations
from .destinations import Disclosure, Request
from .guards import APPROVE, Rule, rules_of

_Fact = TypeVar("_Fact")


class Call(NamedTuple):
    """A tool. `does` says what a call comes to, so it outlasts a change of the tool's name.

    `content` is the rest of its request. `rules` are those of the guards that name it.
    `approved_at` is the sub-workflow's call above it that a person always approves, if any.
    `around` has the general rules of its workflow, and those that hold on every way into that.
    """

    name: str
    does: str
    content: str
    writes: bool
    rules: tuple[Rule, ...]
    approved_at: str | None
    around: tuple[Rule, ...] = ()


class Program(NamedTuple):
    """A code step's source, by its hash."""

    language: str
    lines: int
    sha256: str


@dataclass
class Reach:
    """What a snapshot can reach. Each mapping gives the tools and models that a fact is true of.

    `general_rules` has, for each workflow by the path of its tool, the guards that name no tool.
    """

    requests: dict[Request, list[str]] = field(default_factory=dict)
    disclosures: dict[Disclosure, list[str]] = field(default_factory=dict)
    commands: dict[str, list[str]] = field(default_factory=dict)
    server_packages: list[str] = field(default_factory=list)
    server_tools: dict[str, list[str]] = field(default_factory=dict)
    calls: list[Call] = field(default_factory=list)
    general_rules: dict[str, tuple[Rule, ...]] = field(default_factory=dict)
    code: dict[Program, list[str]] = field(default_factory=dict)
    functions: dict[str, list[str]] = field(default_factory=dict)
    files: dict[str, list[str]] = field(default_factory=dict)


class _Visit(NamedTuple):
    """A workflow, and the way to it. A model node's tools have its graph's `prefix` and guards."""

    workflow: Workflow
    path: str
    prefix: str
    guarded_by: Workflow
    approved_at: str | None


def reach_of(spec: Spec, sources: dict[str, list[str]] | None = None) -> Reach:
    """With `sources`, which are those of each corpus, `spec` need not hold its corpora."""
    corpora = spec["corpora"].items()
    sources = sources or {key: [each[0] for each in corpus["passages"]] for key, corpus in corpora}
    return _Survey(spec, sources).run()


class _Survey:
    """Goes breadth first, so a workflow that is used in several places has its shortest name."""

    def __init__(self, spec: Spec, sources: dict[str, list[str]]) -> None:
        self._spec = spec
        self._sources = sources
        self._variables = {variable["name"]: variable for variable in spec["variables"]}
        self._reach = Reach()
        self._waiting = deque([_Visit(spec, "", "", spec, None)])
        self._seen: set[object] = set()
        self._calls: list[tuple[Call, _Visit]] = []
        self._ways: list[tuple[Workflow, Workflow, tuple[Rule, ...]]] = []

    def run(self) -> Reach:
        packages = self._spec["server_packages"]
        self._reach.server_packages += [f"{pin} from PyPI" for pin in packages["pypi"]]
        self._reach.server_packages += [f"{pin} from npm" for pin in packages["npm"]]
        while self._waiting:
            self._workflow(self._waiting.popleft())
        above = self._rules_above()
        for call, visit in self._calls:
            around = sorted({*_rules(visit.guarded_by, None), *above[id(visit.workflow)]})
            self._reach.calls.append(call._replace(around=tuple(around)))
        self._reach.calls = list(dict.fromkeys(self._reach.calls))
        return self._reach

    def _rules_above(self) -> dict[int, set[Rule]]:
        """For each workflow by its id, the rules that every chain of calls into it must pass."""
        above: dict[int, set[Rule]] = {id(self._spec): set()}
        before = None
        while above != before:
            before = dict(above)
            for caller, callee, rules in self._ways:
                passed = above[id(caller)].union(rules)
                above[id(callee)] = above.get(id(callee), passed) & passed
        return above

    def _workflow(self, visit: _Visit) -> None:
        workflow = visit.workflow
        self._reach.general_rules[visit.path] = _rules(workflow, None)
        if agent := workflow["agent"]:
            for role, model in _models(agent):
                self._request(visit.path + role, model["request"], model["delivery"])
            for criterion in agent["judge"]["criteria"] if agent["judge"] else []:
                if code := code_of(criterion):
                    self._code(f"{visit.path}judge/{criterion['name']}", code)
        for tool in workflow["tools"]:
            self._tool(visit, tool)

    def _tool(self, visit: _Visit, tool: Tool) -> None:
        name, traits = visit.prefix + tool["name"], tool_traits(tool)
        rules = _rules(visit.guarded_by, tool["name"])
        if traits.embed:
            self._request(name, traits.embed["request"], traits.embed["delivery"])
        does: str = tool["call_kind"]
        content = destinations.content_of(traits.request["request"]) if traits.request else ""
        if traits.request:
            does = self._request(name, traits.request["request"], traits.request["delivery"])
        elif traits.mcp:
            does = self._server_tool(name, traits.mcp)
        elif traits.host:
            does = f"the host function {traits.host['function']}"
            _note(self._reach.functions, traits.host["function"], name)
        elif traits.code:
            does = f"code {self._code(name, traits.code).sha256}"
        elif traits.corpus:
            does = f"a search of {traits.corpus}"
            for source in dict.fromkeys(self._sources.get(traits.corpus, [])):
                _note(self._reach.files, source, name)
        elif traits.payload:
            _note(self._reach.files, "(the template of a page)", name)
        elif traits.workflow and (callee := self._spec["workflows"].get(traits.workflow)):
            does = f"the workflow {callee['name']}"
            approved_at = visit.approved_at or (name if APPROVE in rules else None)
            inner = _Visit(callee, f"{name}/", f"{name}/", callee, approved_at)
            if traits.inline:
                inner = inner._replace(prefix=visit.prefix, guarded_by=visit.guarded_by)
            self._ways.append((visit.workflow, callee, rules))
            self._enter(inner)
        # A sub-workflow writes only through its tools, which are listed themselves.
        writes = not tool["read_only"] and not traits.workflow
        self._calls.append((Call(name, does, content, writes, rules, visit.approved_at), visit))

    def _enter(self, visit: _Visit) -> None:
        way = (id(visit.workflow), id(visit.guarded_by), visit.approved_at is None)
        if way not in self._seen:
            self._seen.add(way)
            self._waiting.append(visit)

    def _request(self, name: str, request: RequestTemplate, delivery: Delivery) -> str:
        requests = destinations.requests_of(request, delivery, self._variables)
        for each in requests:
            _note(self._reach.requests, each, name)
        if issuer := destinations.token_request(delivery, self._variables):
            _note(self._reach.requests, issuer, f"{name} (token)")
        for disclosure in destinations.disclosures_of(request, delivery, self._variables):
            _note(self._reach.disclosures, disclosure, name)
        return ", ".join(map(str, requests))

    def _server_tool(self, name: str, call: McpCall) -> str:
        server = call["server"]
        if server["transport"] == "http":
            where = self._request(name, server["request"], call["delivery"]).partition(" ")[2]
            # GET takes up a stream that broke off, and DELETE ends a session.
            for each in destinations.requests_of(
                server["request"], call["delivery"], self._variables
            ):
                for method in ("GET", "DELETE"):
                    _note(self._reach.requests, each._replace(method=method), name)
        else:
            where = destinations.command_of(server, self._variables)
            _note(self._reach.commands, where, name)
            for disclosure in destinations.child_disclosures(server, self._variables):
                _note(self._reach.disclosures, disclosure, name)
        _note(self._reach.server_tools, where, call["tool"])
        return f"{call['tool']} of {where}"

    def _code(self, name: str, code: Code) -> Program:
        source = code["source"]
        digest = hashlib.sha256(source.encode(errors="surrogatepass")).hexdigest()
        program = Program(code["language"], len(source.splitlines()), digest)
        _note(self._reach.code, program, name)
        return program


def _models(agent: Agent) -> Iterator[tuple[str, Model]]:
    """Every model in the snapshot, also those that the compiler copies from the agent's own."""
    summarizer = agent["context"] and agent["context"]["summarizer"]
    for holder in (agent, agent["repair"], summarizer, agent["report"]):
        if holder:
            yield from _with_fallbacks("model", holder["model"])
    if agent["judge"] and (grader := agent["judge"]["grader"]):
        yield from _with_fallbacks("judge", grader["model"])


def _with_fallbacks(role: str, model: Model) -> Iterator[tuple[str, Model]]:
    yield role, model
    for fallback in model.get("fallbacks", []):
        yield from _with_fallbacks(f"{role} (fallback)", fallback["model"])


def _rules(workflow: Workflow, tool: str | None) -> tuple[Rule, ...]:
    guards = (guard for guard in workflow["guards"] if guard["tool"] == tool)
    return tuple(rule for guard in guards for rule in rules_of(guard))


def _note(facts: dict[_Fact, list[str]], fact: _Fact, name: str) -> None:
    names = facts.setdefault(fact, [])
    if name not in names:
        names.append(name)
