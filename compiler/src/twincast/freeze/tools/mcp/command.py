"""The command and environment of an MCP child, with nothing of the author's machine in them."""

from __future__ import annotations

import json
import re
import shlex
from dataclasses import replace

from twincast_runtime.spec import TextTemplate
from twincast_runtime.spec.mcp import ChildServer

from ....source.document import KeyPath
from ....source.mistakes import spell
from ....source.templates import VARIABLE_NAME
from ...base.context import Context
from ...base.credentials import names_credential, report_credential
from ...base.templates import TemplateSite, freeze_parts, parse, text

_VARIABLE_NAME = re.compile(VARIABLE_NAME)
_OPTION = re.compile(r"--?(?!no-)(?P<name>\w[\w.-]*)")
# As in `--token=…`, `-e TOKEN=…` and `--header "Authorization: …"`.
_NAME_OF_VALUE = re.compile(r"(?:^-{0,2}|(?<==))(\w[\w.-]*)(?:=|: ?(?!//))(?=\S)")
# One segment alone is not taken for a path, as it may be an option: `cmd /c`, `--path /mcp`.
ABSOLUTE_PATH = re.compile(r"([\w.-]+=)?(file://)?(/[^/\s]+/|~([/\\]|$)|/?[A-Za-z]:[/\\]|\\\\)")


def freeze_child(
    context: Context, command: list[str] | str, env: dict[str, str], at: KeyPath
) -> ChildServer:
    site = TemplateSite((*at, "command"), encoding="none", process_only="a command")
    env_site = TemplateSite((*at, "env"), encoding="none", process_only="a child's environment")
    return {
        "transport": "stdio",
        "command": _freeze_command(context, command, site),
        "env": [
            (name, _freeze_env_value(context, name, value, env_site.member(name)))
            for name, value in env.items()
        ],
    }


def _freeze_command(
    context: Context, command: list[str] | str, site: TemplateSite
) -> list[TextTemplate]:
    if isinstance(command, str):
        _refuse_one_string(context, command, site.at)
        return []
    if not command or not command[0].strip():
        cause = f"{spell(site.at)} names no program."
        context.report(site.at, "invalid-command", cause, "Write [program, argument, …].")
        return []
    if len(command) == 1 and " " in command[0] and not ABSOLUTE_PATH.match(command[0]):
        _refuse_one_string(context, command[0], site.at)
        return []
    return [
        _freeze_value(context, word, replace(site.item(index), credential=is_credential))
        for index, (word, is_credential) in enumerate(_with_credential_marks(command))
    ]


def _with_credential_marks(command: list[str]) -> list[tuple[str, bool]]:
    """Each word, and whether it or the option before it says that it holds a credential."""
    marked = []
    for before, word in zip(["", *command], command, strict=False):
        option = None if word.startswith("-") else _OPTION.fullmatch(before)
        names = [*_NAME_OF_VALUE.findall(word), option["name"] if option else ""]
        marked.append((word, any(map(names_credential, names))))
    return marked


def _refuse_one_string(context: Context, command: str, at: KeyPath) -> None:
    try:
        words = shlex.split(command.replace("\\", "\\\\"))
    except ValueError:
        words = command.split()
    shown = [
        "${SECRET}" if is_credential and "${" not in word else word
        for word, is_credential in _with_credential_marks(words or ["program", "argument"])
    ]
    cause = f"{spell(at)} is one string, and no shell is there to split it."
    fix = f"Write `command: {json.dumps(shown, ensure_ascii=False)}`."
    context.report(at, "command-not-a-list", cause, fix)


def _freeze_env_value(context: Context, name: str, value: str, site: TemplateSite) -> TextTemplate:
    if not _VARIABLE_NAME.fullmatch(name):
        cause = f"{spell(site.at)} is not a variable's name."
        context.report(site.at, "invalid-name", cause, "Use ASCII letters, digits and `_`.")
    return _freeze_value(context, value, site)


def _freeze_value(context: Context, value: str, site: TemplateSite) -> TextTemplate:
    parts = parse(context, value, site) or []
    if site.credential and parts and all(isinstance(part, str) for part in parts):
        report_credential(context, site.at)
    elif ABSOLUTE_PATH.match(value):
        cause = f"{spell(site.at)} is an absolute path, which another machine may not have."
        fix = "Name a program that is on PATH, or write a variable such as ${SERVER_PATH}."
        context.report(site.at, "local-path", cause, fix)
    elif "\0" in value:
        cause = f"{spell(site.at)} holds a NUL character, which no process can be given."
        context.report(site.at, "invalid-command", cause, "Remove it.")
    return text(freeze_parts(context, parts, site))
