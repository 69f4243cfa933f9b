"""Converts a whole docker-agent file, with a note for all that is dropped or changed."""

from __future__ import annotations

import json
import re
from pathlib import Path

from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

from ...freeze.tools.names import distinct_name
from ...source.templates import VARIABLE_USE
from ..base.conversion import MAIN, Conversion, JsonObject, without_empty
from ..base.fields import Fields
from ..base.names import workflow_name
from .agent import Member, convert_agent, history_of
from .host import MODULE, module_text
from .links import distances, plan_links
from .settings import mistake
from .team import Team
from .texts import frozen_text, without_keys

_UNUSED = re.compile(r"(models|providers|mcps|rag|toolsets)\.(.*)", re.DOTALL)
_REASONS = {
    "commands": "There are no slash commands. Send a command's text as the input.",
    "welcome_message": "A package greets nobody.",
    "code_mode_tools": "The model calls each tool itself, and writes no script that does.",
    "toon": "Results reach the model as they are, and not as TOON.",
    "sandbox": "Nothing runs in a sandbox, and MCP servers start on the machine of the run.",
    "cooldown": "Each call starts with the first model again.",
}


def convert(config: Fields, file: Path) -> Conversion:
    conversion = Conversion("docker-agent")
    team = Team(conversion, config, file)
    written = config.child("agents")
    agents = {name: written.child(name) for name in written.members}
    if not agents:
        raise mistake("agents", "is empty")
    top = "root" if "root" in agents else next(iter(agents))
    metadata = config.child("metadata")
    conversion.version = _version(conversion, metadata)
    members = _members(agents, top, file)
    links = plan_links(conversion, agents, top)
    reached = distances(links, top)
    for name in sorted(agents, key=lambda name: name != top):
        body = convert_agent(team, members, name, [link for link in links if link.source == name])
        if name == top:
            body = _with_metadata(conversion, metadata, body)
        if name == top or name not in reached:
            body["history"] = history_of(team, agents[name])
        if name not in reached:
            change = (
                f"No agent leads from `{top}` to `{name}`. Name {members[name].file} to lock, "
                "build or run it."
            )
            conversion.note("changed", agents[name].path, change)
        conversion.files[members[name].file] = conversion.heading(members[name].stem) | body
    for name, document in conversion.files.items():
        conversion.files[name] = _with_variables(conversion, document)
    if team.modules:
        conversion.texts[MODULE] = module_text(team)
    config.skip("version")
    _note_the_rest(team)
    return conversion


def _members(agents: dict[str, Fields], top: str, file: Path) -> dict[str, Member]:
    is_generic = file.stem.lower() in ("agent", "agents", "cagent", "docker-agent", "config")
    title = file.resolve().parent.name if is_generic else file.stem
    members = {top: Member(agents[top], workflow_name(title, "imported-agent"), MAIN)}
    for name, agent in agents.items():
        if name != top:
            taken = ["workflow", "think-step", *(member.stem for member in members.values())]
            stem = distinct_name(workflow_name(name, f"agent-{name}"), taken)
            members[name] = Member(agent, stem, f"{stem}.yaml")
    return members


def _version(conversion: Conversion, metadata: Fields) -> str:
    written = metadata.text("version")
    match = re.fullmatch(r"v?(\d{1,9})(?:\.(\d{1,9}))?(?:\.(\d{1,9}))?", written)
    if match is None:
        if written:
            reason = f"It is not of the form 1.2.3, so the version is {conversion.version}."
            conversion.note("dropped", metadata.at("version"), reason)
        return conversion.version
    return ".".join(str(int(number or 0)) for number in match.groups())


def _with_metadata(conversion: Conversion, metadata: Fields, body: JsonObject) -> JsonObject:
    try:
        license_ = canonicalize_license_expression(str(metadata.members.get("license")))
        metadata.skip("license")
    except InvalidLicenseExpression:
        license_ = None
    author = frozen_text(conversion, " ".join(metadata.text("author").split()), metadata.path)
    if "description" not in body:
        text = frozen_text(conversion, metadata.text("description").strip(), metadata.path)
        body = without_empty({"description": text}) | body
    if readme := metadata.text("readme"):
        conversion.texts["README.md"] = without_keys(conversion, readme, metadata.at("readme"))
    package = without_empty({"authors": author and [author], "license": license_})
    return body | without_empty({"package": package})


def _with_variables(conversion: Conversion, document: JsonObject) -> JsonObject:
    """Adds `env` before the model, for the variables that this file uses."""
    used = VARIABLE_USE.findall(json.dumps(document))
    env = without_empty({name: conversion.variables.get(name) for name in used})
    first = {
        key: document.get(key) for key in ("twincast", "name", "version", "description", "package")
    }
    return without_empty(first | {"env": env}) | document


def _note_the_rest(team: Team) -> None:
    """Lists the settings that nobody has read, together where the reason is the same."""
    paths_by_reason: dict[str, list[str]] = {}
    for section in ("models", "providers", "mcps", "rag", "toolsets"):
        team.config.child(section)
    for path in team.config.unread():
        unused = _UNUSED.fullmatch(path)
        if unused and unused[2] in team.config.child(unused[1]).members:
            reason = "No agent uses this now."
        else:
            other = "There is no counterpart, so whatever this set or forbade no longer holds."
            reason = _REASONS.get(path.rpartition(".")[2], other)
        paths_by_reason.setdefault(reason, []).append(path)
    for reason, paths in paths_by_reason.items():
        team.conversion.note("dropped", ", ".join(paths), reason)
