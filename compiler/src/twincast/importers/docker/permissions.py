"""The guards that keep docker-agent's permissions, and its habit of asking before a write.

There a `deny` rule wins over an `allow` rule, which wins over an `ask` rule. With no rule, a person
confirms each call of a tool that is not read-only.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ...freeze.regex.escaping import as_pattern
from ...source.templates import VARIABLE_NAME
from ..base.conversion import JsonObject, without_empty
from ..base.fields import Fields
from .settings import mistake, texts_of
from .team import KnownTool, Team, Tools

_GLOB_PART = re.compile(
    r"\\(?P<escaped>.)|\[(?P<set>[^\]]+)\]|(?P<stars>\*+)|(?P<one>\?)|.", re.DOTALL
)
_GATES = ("pre_tool_use", "permission_request", "tool_guard")
_NOT_TEXT = ["array", "object", "number", "boolean"]
_LONGEST_PATTERN = 64


class Rule(NamedTuple):
    """A pattern such as `shell:cmd=git *`: globs for a tool's name and for its arguments."""

    text: str
    tool: str
    arguments: dict[str, str]
    at: str

    def names(self, tool: KnownTool) -> bool:
        return bool(re.match(_pattern(self.tool, True), tool.original))


class Permissions(NamedTuple):
    """An agent's rules. `hooked` has the tools whose calls a hook could refuse."""

    deny: list[Rule]
    allow: list[Rule]
    ask: list[Rule]
    hooked: list[Rule]


def convert_guards(team: Team, agent: Fields, tools: Tools) -> list[JsonObject]:
    written = team.config.child("permissions")
    deny, allow, ask = (_rules(written, key) for key in ("deny", "allow", "ask"))
    rules = Permissions(deny, allow, ask, _hooked(team, agent))
    guards = [guard for tool in tools.known for guard in _tool_guards(team, rules, tool)]
    # A rule that names one of the agent's own tools in full is not meant for a server.
    own = {"transfer_task", "handoff", *(tool.original.lower() for tool in tools.known)}
    others = Permissions(
        *([rule for rule in each if rule.tool.lower() not in own] for each in rules)
    )
    if tools.servers and any(rule.arguments for rule in (*others.allow, *others.ask)):
        change = (
            "For a server's tools, the arguments in `allow` and `ask` rules are not looked at, so "
            "a person may be asked more often."
        )
        team.conversion.note("changed", written.path, change)
    for name, read_only in tools.servers.items():
        guards += [{"tool": name, **guard} for guard in _server_guards(others, read_only)]
    if any("approve" in guard for guard in guards):
        change = (
            "Calls that docker-agent had a person confirm have `approve` guards. With nobody to "
            "ask, the run pauses. Remove them for the effect of --yolo."
        )
        team.conversion.note("changed", "permissions", change)
    return guards


def _tool_guards(team: Team, rules: Permissions, tool: KnownTool) -> Iterator[JsonObject]:
    denied, is_unsure = _condition(team, rules.deny, tool, any_case=True)
    if denied is not None:
        yield without_empty({"tool": tool.name, "max_calls": 0, "when": denied})
    asked, may_be_asked = _condition(team, rules.ask, tool, any_case=True)
    if tool.asked or may_be_asked:
        asked = {}
    # An allowed call must match in its letter case too, which can only mean more questions.
    allowed, _ = _condition(team, rules.allow, tool, any_case=False)
    if is_unsure or any(rule.names(tool) for rule in rules.hooked):
        asked, allowed = {}, None
    if asked is not None and allowed != {} and denied != {}:
        when = _joined("all", [each for each in (asked, allowed and {"not": allowed}) if each])
        yield without_empty({"tool": tool.name, "approve": True, "when": when})


def _server_guards(rules: Permissions, read_only: bool) -> Iterator[JsonObject]:
    """Guards that choose among a server's tools by name, once `lock` or `check` knows those."""
    if read_only:
        yield {"read_only": False, "max_calls": 0}
    if denied := _globs(rule for rule in rules.deny if not rule.arguments):
        yield {"only": denied, "max_calls": 0}
    tests: dict[str, list[list[JsonObject]]] = {}
    for rule in (rule for rule in rules.deny if rule.arguments):
        each = [_test(name, glob, "string", True) for name, glob in rule.arguments.items()]
        tests.setdefault(_globs([rule])[0], []).append(each)
    for glob, alternatives in tests.items():
        yield {"only": [glob], "max_calls": 0, "when": _any_of(alternatives)}
        # A pattern holds only for text, so a person decides about a value of another type.
        paths = {test["at"] for each in alternatives for test in each if "pattern" in test}
        if doubts := [{"at": path, "type": _NOT_TEXT} for path in sorted(paths)]:
            yield {"only": [glob], "approve": True, "when": _joined("any", doubts)}
    if rules.hooked:
        yield {"only": _globs(rules.hooked), "approve": True}
    allowed = _globs(rule for rule in rules.allow if not rule.arguments)
    if "*" in allowed:
        return
    asking = without_empty({"except": allowed, "approve": True})
    if rules.ask:
        yield {"only": _globs(rules.ask), **asking}
    if not read_only:
        yield {"read_only": False, **asking}


def _globs(rules: Iterable[Rule]) -> list[str]:
    """The rules' tools as a guard writes them, with `_` for what a tool's name cannot have."""
    globs = (rule.tool.replace("[^", "[!") for rule in rules)
    return list(dict.fromkeys(re.sub(r"[^\w*?[\]!-]+", "_", glob) for glob in globs))


def _rules(permissions: Fields, key: str) -> list[Rule]:
    rules = []
    for text in texts_of(permissions, key):
        # A colon inside a value, as in a URL, stays part of that value.
        tool, *pairs = re.split(r":(?=[^:=]+=)", text)
        arguments = dict(pair.split("=", 1) for pair in pairs)
        try:
            for glob in (tool, *arguments.values()):
                re.compile(_pattern(glob, True))
        except re.error:
            raise mistake(permissions.at(key), f"has `{text}`, whose `[…]` is not valid") from None
        rules.append(Rule(text, tool, arguments, permissions.at(key)))
    return rules


def _condition(
    team: Team, rules: list[Rule], tool: KnownTool, any_case: bool
) -> tuple[JsonObject | None, bool]:
    """The calls that the rules cover, and whether a rule could not be expressed.

    The condition is None for no call, and empty for all.
    """
    alternatives, is_unsure = [], False
    for rule in (rule for rule in rules if rule.names(tool)):
        if tool.agent and rule.arguments.keys() == {"agent"}:
            if re.match(_pattern(rule.arguments["agent"], True), tool.agent):
                return {}, False
        elif tool.agent and rule.arguments:
            is_unsure = True
        if not rule.arguments:
            return {}, False
        if not rule.arguments.keys() <= tool.arguments.keys():
            continue
        tests = [
            _test(name, glob, tool.arguments[name], any_case)
            for name, glob in rule.arguments.items()
        ]
        # `fetch` had a list of `urls`, and now has one `url`.
        if not all(tests) or (tool.original == "fetch" and "urls" in rule.arguments):
            is_unsure = True
            change = (
                f"`{rule.text}` tests an argument that is not text, so a person is asked in its "
                "place."
            )
            team.conversion.note("changed", rule.at, change)
        else:
            alternatives.append(tests)
    return _any_of(alternatives) or None, is_unsure


def _any_of(alternatives: list[list[JsonObject]]) -> JsonObject:
    """The condition that all tests of some alternative hold."""
    patterns: dict[str, list[str]] = {}
    conditions = []
    for tests in alternatives:
        if len(tests) == 1 and "pattern" in tests[0]:
            patterns.setdefault(tests[0]["at"], []).append(tests[0]["pattern"])
        else:
            conditions.append(_joined("all", tests))
    for path, each in patterns.items():
        conditions += [{"at": path, "pattern": pattern} for pattern in _merged(each)]
    return _joined("any", conditions)


def _test(name: str, glob: str, declared: Any, any_case: bool) -> JsonObject:
    """The condition for one argument, which is empty if there is none."""
    is_plain = re.fullmatch(VARIABLE_NAME, name) and name != "run"
    path = name if is_plain else f"$[{json.dumps(name, ensure_ascii=False)}]"
    if re.fullmatch(r"true|false|0|-?[1-9]\d*", glob):
        return {"at": path, "enum": [glob, json.loads(glob)]}
    if glob == "*":
        return {"at": path}
    is_text = (declared if isinstance(declared, str) else declared.get("type")) == "string"
    return {"at": path, "pattern": _pattern(glob, any_case)} if is_text else {}


def _pattern(glob: str, any_case: bool) -> str:
    """A glob as a regular expression. Only a lone `*` at its end also matches a slash."""
    is_prefix = glob.endswith("*") and not re.search(r"[*?[\\]", glob[:-1])
    pattern = "^"
    for part in _GLOB_PART.finditer(glob[:-1] if is_prefix else glob):
        character = part["escaped"] or part[0]
        if part["stars"] or part["one"]:
            pattern += "[^/]*" if part["stars"] else "[^/]"
        elif members := part["set"]:
            cases = members.lower() + members.upper().lstrip("^") if any_case else members
            pattern += "[" + re.sub(r"[\\[]", r"\\\g<0>", cases) + "]"
        elif any_case and character.lower() != character.upper() and len(character.upper()) == 1:
            pattern += f"[{character.upper()}{character.lower()}]"
        else:
            pattern += as_pattern(character)
    return pattern if is_prefix else f"{pattern}$"


def _merged(patterns: list[str]) -> list[str]:
    """The patterns as alternatives, as many to a line as stay readable."""
    lines = patterns[:1]
    for pattern in patterns[1:]:
        if len(lines[-1] + pattern) < _LONGEST_PATTERN:
            lines[-1] += f"|{pattern}"
        else:
            lines.append(pattern)
    return lines


def _joined(word: str, conditions: list[JsonObject]) -> JsonObject:
    return {word: conditions} if len(conditions) > 1 else conditions[0] if conditions else {}


def _hooked(team: Team, agent: Fields) -> list[Rule]:
    """The tools whose calls a hook could refuse. No hook runs here, so a person decides instead."""
    hooks, rules = agent.child("hooks"), []
    for gate in (each for key in _GATES for each in hooks.children(key)):
        matcher = gate.text("matcher")
        words = matcher.replace(".*", "*").strip("^$()").split("|")
        # A matcher that is more than a list of names is taken to cover every tool.
        is_simple = matcher and all(re.fullmatch(r"[\w*-]+", word) for word in words)
        rules += [Rule(matcher, word, {}, gate.path) for word in (words if is_simple else ["*"])]
    if events := [key for key, value in hooks.members.items() if value]:
        advice = (
            f"No hook runs here, so what those for {', '.join(events)} checked or changed now "
            "passes as it is. Put that in guards or host functions."
        )
        if rules:
            advice += f" Until then a person confirms each call of {', '.join(_globs(rules))}."
        team.conversion.note("todo", hooks.path, advice)
    hooks.skip()
    return rules
