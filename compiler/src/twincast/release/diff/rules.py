"""What each part of a snapshot is called, and how serious a change to it is.

Major breaks a caller or an operator. Patch cannot change a decision. All else is minor.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from twincast_runtime.values.json import equal

from ..versions import Bump
from .inclusion import assertions, gaps
from .walk import Change, Comparison, Rule, by_name, listed, members, whole

_MOST_NAMED = 5
_DEEPEST_PATH = 64


def _input_schema(comparison: Comparison, old: Any, new: Any) -> Iterator[Change]:
    narrowed = [f"{gap.at} must now {gap.demand}" for gap in gaps(old, new, "input")]
    for text in narrowed:
        yield comparison.change("major", f"the input is narrower: {text}")
    if not narrowed:
        yield _harmless(comparison, old, new, "input", "and still accepts all that it did")


def _output_schema(comparison: Comparison, old: Any, new: Any) -> Iterator[Change]:
    widened = [f"{gap.at} need no longer {gap.demand}" for gap in gaps(new, old, "output")]
    for text in widened:
        yield comparison.change("major", f"the output is wider: {text}")
    if not widened:
        yield _harmless(comparison, old, new, "output", "and still promises all that it did")


def _harmless(comparison: Comparison, old: Any, new: Any, noun: str, reason: str) -> Change:
    if equal(assertions(old), assertions(new)):
        return comparison.change("patch", f"the annotations of the {noun} schema changed")
    return comparison.change("minor", f"the {noun} schema changed, {reason}")


def _input_kind(comparison: Comparison, old: Any, new: Any) -> Iterator[Change]:
    form = "plain text" if new == "text" else "JSON"
    yield comparison.change("major", f"the command now reads its input as {form}")


def _variables(comparison: Comparison, old: Any, new: Any) -> Iterator[Change]:
    before, after = by_name(old), by_name(new)
    for name in before | after:
        here, was, now = comparison.at(name), before.get(name), after.get(name)
        if now is None:
            yield here.change("minor", f"the variable `{name}` is no longer used")
        elif now["required"] and not (was and was["required"]):
            yield here.change("major", f"the variable `{name}` is now required")
        elif was is None:
            yield here.change("minor", f"the optional variable `{name}` was added")
        else:
            # In another scope, a required value has to come from somewhere new.
            scope: Bump = "major" if now["required"] else "minor"
            rules = {
                "description": whole("the description", "patch"),
                "scope": whole("`scope`", scope),
            }
            yield from members(f"variable `{name}`", rules, owns=True)(here, was, now)


def _model_settings(comparison: Comparison, old: Any, new: Any) -> Iterable[Change]:
    match old, new:
        case {"members": before}, {"members": after}:
            rule = members("the settings", {"model": whole("the name")})
            return rule(comparison, dict(before), dict(after))
    return whole("the body")(comparison, old, new)


def _sub_workflow(comparison: Comparison, old: Any, new: Any) -> Iterable[Change]:
    before, after = comparison.old["workflows"].get(old), comparison.new["workflows"].get(new)
    if (old, new) in comparison.compared_workflows or len(comparison.path) > _DEEPEST_PATH:
        return [comparison.change("minor", "the sub-workflow changed")]
    comparison.compared_workflows.add((old, new))
    return members("the sub-workflow", _WORKFLOW, derived=_KINDS)(comparison, before, after)


def _corpus(comparison: Comparison, old: Any, new: Any) -> Iterator[Change]:
    before, after = (
        _sources(comparison.old["corpora"].get(old)),
        _sources(comparison.new["corpora"].get(new)),
    )
    kept = [name for name in after if name in before]
    sources = {
        "gained": [name for name in after if name not in before],
        "lost": [name for name in before if name not in after],
        "has other text in": [name for name in kept if before[name] != after[name]],
    }
    phrases = [f"{verb} {_some(names)}" for verb, names in sources.items() if names]
    yield comparison.change("minor", f"the corpus {'; '.join(phrases) or 'is indexed differently'}")


def _sources(corpus: Any) -> dict[str, list[str]]:
    texts: dict[str, list[str]] = {}
    for source, text in corpus["passages"] if corpus else ():
        texts.setdefault(source, []).append(text)
    return texts


def _wording(comparison: Comparison, old: Any, new: Any) -> Iterator[Change]:
    keys = [key for key in old | new if not equal(old.get(key), new.get(key))]
    yield comparison.change("minor", f"twincast's own wording changed in {_some(keys)}")


def _some(names: list[str]) -> str:
    shown = ", ".join(f"`{name}`" for name in names[:_MOST_NAMED])
    return shown if len(names) <= _MOST_NAMED else f"{shown} and {len(names) - _MOST_NAMED} more"


def _guards(comparison: Comparison, old: Any, new: Any) -> Iterable[Change]:
    """Compares guards by kind and tool. Their own names are positions, which insertions shift."""

    def renamed(guard: Any) -> Any:
        tool = "" if guard["tool"] is None else f" on {guard['tool']}"
        return guard | {"name": f"{guard['kind']}{tool}"}

    return listed("guard", members("the guard", {}))(
        comparison, map(renamed, old), map(renamed, new)
    )


def _fallbacks(comparison: Comparison, old: Any, new: Any) -> Iterable[Change]:
    def flattened(fallback: Any) -> Any:
        return fallback["model"] | {key: fallback[key] for key in ("price", "declarations")}

    before, after = map(flattened, old or []), map(flattened, new or [])
    return listed("fallback", _FALLBACK)(comparison, before, after)


_REQUEST: dict[str, Rule] = {
    "method": whole("the method"),
    "url": whole("the URL"),
    "query": whole("the query"),
    "headers": whole("a header"),
    "body": whole("the body"),
}
_DELIVERY = members("the delivery", {})
_MODEL_PARTS: dict[str, Rule] = {
    "provider": whole("the provider"),
    "request": members("the request", _REQUEST | {"body": _model_settings}),
    "delivery": _DELIVERY,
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
_TOOL = members(
    "the tool",
    {
        "description": whole("the description"),
        "input_schema": whole("the schema of the arguments"),
        "declaration": whole("what the model is shown of it"),
        "call_kind": whole("the kind"),
        "call_spec": members(
            "the call",
            {
                "request": members("the request", _REQUEST),
                "delivery": _DELIVERY,
                "server": whole("the MCP server"),
                "corpus": _corpus,
                "workflow": _sub_workflow,
            },
            derived=["listed_schema"],
        ),
    },
    derived=["declaration"],
)
_JUDGE = members(
    "judge",
    {
        "criteria": listed("criterion", members("the criterion", {}, derived=["reason"])),
        "grader": members("the grading", {"model": _MODEL}, derived=["question", "reply_schema"]),
    },
    owns=True,
)
_AGENT = members(
    "the agent",
    {
        "model": _MODEL,
        "prompt": whole("the prompt"),
        "judge": _JUDGE,
        "history_turns": whole("the length of the history"),
        "finder": whole("the tool that finds tools"),
        "context": members("context window", {}, owns=True),
        "prices": whole("a price"),
        "repair": whole("the request to repair an answer"),
    },
    derived=["repair"],
)
_GRAPH = members(
    "the graph",
    {
        "nodes": listed("node", members("the node", {}, derived=["edges"])),
        "output": whole("the graph's output"),
    },
)
_KINDS = ["input_kind", "output_kind"]
# The schemas of a sub-workflow are no promise to anyone outside the snapshot.
_WORKFLOW: dict[str, Rule] = {
    "input_schema": whole("the input schema"),
    "output_schema": whole("the output schema"),
    "tools": listed("tool", _TOOL),
    "guards": _guards,
    "limits": members("limits", {}, owns=True),
    "agent": _AGENT,
    "graph": _GRAPH,
}
_PACKAGE: dict[str, Rule] = {
    "module": whole("the module to import", "major"),
    "command": whole("the command", "major"),
    **{
        key: whole(f"`package.{key}`", "patch")
        for key in ("pypi", "npm", "license", "authors", "url", "engine")
    },
}
SNAPSHOT = members(
    "the snapshot",
    {
        **_WORKFLOW,
        "description": whole("the description", "patch"),
        "revision": whole("the revision of the engine's rules"),
        "engine": members("the engine", {"minimum": whole("the engine", "patch")}),
        "package": members("the package", _PACKAGE),
        "variables": _variables,
        "input_schema": _input_schema,
        "input_kind": _input_kind,
        "output_schema": _output_schema,
        "server_packages": members(
            "the MCP servers",
            {key: whole(f"the list of MCP servers from {key}") for key in ("pypi", "npm")},
        ),
        "bounds": members("bounds", {}, owns=True),
        "wording": _wording,
    },
    derived=["name", "output_kind", "reads_clock", "workflows", "corpora"],
)
