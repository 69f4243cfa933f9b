"""The `inspect` subcommand: what is frozen in a package, and what it needs to be given.

It reads no variable, so its output is the same on every machine.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...pipeline import Pipeline
from ...spec import (
    Criterion,
    Language,
    Model,
    Spec,
    Tool,
    VariableContract,
    Workflow,
    languages_of,
    models_of,
    tool_traits,
)
from ...values.json import canonical
from ...version import VERSION
from ...world.code.files import read_digest
from ..base.layout import columns


def inspect(pipeline: Pipeline[Any, Any], as_json: bool) -> str:
    contract = _contract_of(pipeline)
    return canonical(contract) if as_json else _describe(contract)


def _contract_of(pipeline: Pipeline[Any, Any]) -> dict[str, Any]:
    spec = pipeline.spec
    workflows = list(_workflows_in(spec, spec, ""))
    interpreters = [_interpreter_of(pipeline, language) for language in languages_of(spec)]
    return {
        "name": spec["name"],
        "version": spec["version"],
        "description": spec["description"],
        "spec_digest": pipeline.digest,
        "engine": VERSION,
        "input_schema": spec["input_schema"],
        "output_schema": spec["output_schema"],
        "limits": spec["limits"],
        "models": [model for pair in workflows for model in _listed_models(spec, *pair)],
        "variables": spec["variables"],
        "tools": [
            _listed_tool(prefix, tool)
            for prefix, workflow in workflows
            for tool in workflow["tools"]
        ],
        "criteria": [
            {
                "name": prefix + criterion["name"],
                "kind": criterion["kind"],
                "required": criterion["required"],
                "weight": criterion["weight"],
            }
            for prefix, workflow in workflows
            for criterion in _criteria_of(workflow)
        ],
        "renderers": [renderer for pair in workflows for renderer in _renderers_of(*pair)],
        **({"files": spec["files"]} if "files" in spec else {}),
        **({"interpreters": interpreters} if interpreters else {}),
    }


def _listed_tool(prefix: str, tool: Tool) -> dict[str, Any]:
    """`detail` is there only where the kind does not say enough."""
    traits = tool_traits(tool)
    detail = "handoff" if traits.handoff else "model node" if traits.inline else None
    if traits.code:
        detail = traits.code["language"]
    return {
        "name": prefix + tool["name"],
        "description": tool["description"],
        "input_schema": tool["input_schema"],
        "call_kind": tool["call_kind"],
        "read_only": tool["read_only"],
        **({"detail": detail} if detail else {}),
    }


def _interpreter_of(pipeline: Pipeline[Any, Any], language: Language) -> dict[str, Any]:
    """The digest is None if the package has lost the interpreter."""
    root = pipeline.interpreters or ""
    try:
        digest = read_digest((Path(root) if isinstance(root, str) else root) / language)
    except (LookupError, OSError, TypeError, ValueError):
        digest = None
    return {"language": language, "digest": digest}


def _workflows_in(spec: Spec, workflow: Workflow, prefix: str) -> Iterator[tuple[str, Workflow]]:
    """A workflow and those below it, each with what a result puts before its names."""
    yield prefix, workflow
    for tool in workflow["tools"]:
        if key := tool_traits(tool).workflow:
            callee = spec["workflows"][key]
            yield from _workflows_in(spec, callee, f"{prefix}{tool['name']}/")


def _criteria_of(workflow: Workflow) -> list[Criterion]:
    judge = workflow["agent"]["judge"] if workflow["agent"] else None
    return judge["criteria"] if judge else []


def _renderers_of(prefix: str, workflow: Workflow) -> list[dict[str, Any]]:
    flow = workflow["agent"]["report"] if workflow["agent"] else None
    if flow is None:
        return []
    chosen = flow["renderer"]
    tool = prefix + chosen["tool"]
    return [{"tool": tool, "argument": chosen["argument"], "named": chosen["named"]}]


def _listed_models(spec: Spec, prefix: str, workflow: Workflow) -> list[dict[str, Any]]:
    return [
        _listed_model(spec, prefix + ("main" if role == "model" else role), model)
        for role, model, _ in models_of(workflow)
    ]


def _listed_model(spec: Spec, role: str, model: Model) -> dict[str, Any]:
    number = model.get("fallback_number")
    injected = any(f"${{{variable['name']}}}" in model["name"] for variable in spec["variables"])
    return {
        "role": f"{role} fallback {number}" if number else role,
        "provider": model["provider"],
        "name": model["name"],
        "frozen": not injected,
    }


def _describe(contract: dict[str, Any]) -> str:
    facts = [
        ["digest", contract["spec_digest"]],
        ["engine", contract["engine"]],
        ["input", canonical(contract["input_schema"])],
        ["output", canonical(contract["output_schema"])],
        ["limits", canonical(contract["limits"])],
    ]
    if "files" in contract:
        facts.append(["files", canonical(contract["files"])])
    models = [
        [model["role"], model["provider"], model["name"], "" if model["frozen"] else "not frozen"]
        for model in contract["models"]
    ]
    variables = [
        [variable["name"], _traits_of(variable), variable["description"]]
        for variable in contract["variables"]
    ]
    tools = [
        [
            tool["name"],
            tool.get("detail") or tool["call_kind"],
            "reads" if tool["read_only"] else "writes",
            tool["description"],
        ]
        for tool in contract["tools"]
    ]
    criteria = [
        [
            criterion["name"],
            criterion["kind"],
            f"weight {canonical(criterion['weight'])}",
            "required" if criterion["required"] else "",
        ]
        for criterion in contract["criteria"]
    ]
    renderers = [
        [
            renderer["tool"],
            f"takes {renderer['argument']}",
            "named by report.renderer" if renderer["named"] else "recognised by its contract",
        ]
        for renderer in contract["renderers"]
    ]
    interpreters = [
        [interpreter["language"], interpreter["digest"] or "missing"]
        for interpreter in contract.get("interpreters", [])
    ]
    paragraphs = [
        _section(f"{contract['name']} {contract['version']}", facts),
        contract["description"],
        _section("Models", models),
        _section("Variables", variables),
        _section("Tools", tools),
        _section("Criteria", criteria),
        _section("Renderers", renderers) if renderers else "",
        _section("Interpreters", interpreters) if interpreters else "",
    ]
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph)


def _traits_of(variable: VariableContract) -> str:
    traits = ["required" if variable["required"] else "optional"]
    if variable["default"] is not None:
        traits = [f"default {canonical(variable['default'])}"]
    if variable["secret"]:
        traits.append("secret")
    if variable["scope"] == "caller":
        traits.append("per caller")
    return ", ".join(traits)


def _section(title: str, rows: list[list[str]]) -> str:
    return f"{title}\n{columns(rows or [['none']])}"
