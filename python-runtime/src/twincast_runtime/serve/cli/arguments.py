"""The command line as a table, with the parser and the help text that follow from it.

No argument library is used, because no two of them accept and say the same things.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...errors import UsageError
from ...spec import Spec
from ..base.layout import columns


class Option(NamedTuple):
    """A command's option. `value` names its value in the help, and is empty for a switch."""

    name: str
    value: str
    help: str


class Command(NamedTuple):
    """A subcommand. `operand` is in brackets if it may be left out, and empty if there is none."""

    name: str
    operand: str
    help: str
    options: list[Option]


class Invocation(NamedTuple):
    """A parsed command line. A switch that was given is in `options`, with an empty value.

    `files` has the value of each `--file`, the one option that may be repeated.
    """

    command: str
    operand: str | None
    options: dict[str, str]
    files: Sequence[str] = ()


_AS_JSON = Option("--json", "", "Print the whole result as JSON.")
_ARTIFACTS = Option("--artifacts", "DIR", "Save the run's reports and files in DIR.")
_TOOLS = Option("--tools", "MODULE", "Take the workflow's host functions from MODULE.")

COMMANDS = [
    Command(
        "run",
        "[INPUT | -]",
        "Run once, on INPUT or on standard input.",
        [
            _AS_JSON,
            Option("--file", "PATH", "Give the run a file. It may be repeated."),
            Option("--session", "ID", "The conversation that the run belongs to."),
            Option("--caller", "ID", "Who is asking. Default: TWINCAST_CALLER."),
            Option("--journal", "FILE", "Record the run's effects in FILE."),
            _ARTIFACTS,
            _TOOLS,
        ],
    ),
    Command(
        "batch",
        "FILE.jsonl | -",
        'Run each {"input": ...} line, and print a result a line.',
        [Option("--jobs", "N", "How many lines run at once. Default: 1."), _TOOLS],
    ),
    Command(
        "mcp",
        "",
        "Serve the MCP tool run_workflow, by default over stdio.",
        [Option("--http", "HOST:PORT", "Serve Streamable HTTP at /mcp instead."), _TOOLS],
    ),
    Command(
        "inspect",
        "",
        "Show the variables, tools, criteria and digest.",
        [Option("--json", "", "Print them as JSON.")],
    ),
    Command(
        "doctor",
        "",
        "Check the variables, endpoints, MCP servers and interpreters.",
        [
            Option("--json", "", "Print the findings as JSON."),
            Option("--code", "", "Only start the interpreters, which needs no network."),
        ],
    ),
    Command(
        "replay",
        "JOURNAL",
        "Run again from a journal, with no network and no variables.",
        [_AS_JSON, _ARTIFACTS],
    ),
    Command(
        "resume",
        "JOURNAL",
        "Go on with a paused or interrupted run.",
        [
            Option("--approve", "", "Allow the call that the run paused at."),
            Option("--deny", "", "Refuse that call, and let the run go on."),
            _AS_JSON,
            _ARTIFACTS,
            _TOOLS,
        ],
    ),
]

# "-", "-5" and "- a list item" are operands.
_OPTION = re.compile("--?[A-Za-z]")


def parse_arguments(program: str, argv: list[str]) -> Invocation:
    """A request for help is the command `--help`, whose operand is the command asked about."""
    if not argv or argv[0] in ("-h", "--help"):
        return Invocation("--help", None, {})
    if argv[0] == "--version":
        return Invocation("--version", None, {})
    for command in COMMANDS:
        if command.name == argv[0]:
            return _parse_command(program, command, argv[1:])
    names = ", ".join(command.name for command in COMMANDS)
    raise UsageError(f"There is no command '{argv[0]}'. The commands are: {names}.")


def help_text(spec: Spec, topic: str | None) -> str:
    program = spec["package"]["command"]
    for command in COMMANDS:
        if command.name == topic:
            return _command_help(program, command)
    rows = [[f"{command.name} {command.operand}", command.help] for command in COMMANDS]
    paragraphs = [
        f"Usage: {program} COMMAND [OPTIONS]",
        spec["description"],
        "Commands:\n" + columns(rows),
        "Options:\n" + columns([["--help", "Show help."], ["--version", "Show the version."]]),
        "Exit codes: 0 completed, 1 another stop reason, 2 wrong usage, 3 approval required.",
    ]
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph)


def _parse_command(program: str, command: Command, words: list[str]) -> Invocation:
    usage = f"\n{_usage_line(program, command)}"
    operands: list[str] = []
    options: dict[str, str] = {}
    files: list[str] = []
    rest = list(words)
    while rest:
        word = rest.pop(0)
        if word == "--":
            operands.extend(rest)
            break
        if word in ("-h", "--help"):
            return Invocation("--help", command.name, {})
        if not _OPTION.match(word):
            operands.append(word)
            continue
        name, value = _take_option(command, word, rest, usage)
        if name == "--file":
            files.append(value)
        else:
            options[name] = value

    if operands and not command.operand:
        raise UsageError(f"{command.name} takes no argument, but got '{operands[0]}'.{usage}")
    if len(operands) > 1:
        raise UsageError(f"{command.name} takes one argument. Quote text that has spaces.{usage}")
    if not operands and command.operand and not command.operand.startswith("["):
        raise UsageError(f"{command.name} needs {command.operand}.{usage}")
    return Invocation(command.name, operands[0] if operands else None, options, files)


def _take_option(command: Command, word: str, rest: list[str], usage: str) -> tuple[str, str]:
    name, equals, value = word.partition("=")
    option = next((option for option in command.options if option.name == name), None)
    if option is None:
        raise UsageError(f"{command.name} has no option '{name}'.{usage}")
    if not option.value:
        if equals:
            raise UsageError(f"{name} takes no value.{usage}")
        return name, ""
    if not equals and rest and not _OPTION.match(rest[0]):
        value = rest.pop(0)
    if not value:
        raise UsageError(f"{name} needs a value.{usage}")
    return name, value


def _command_help(program: str, command: Command) -> str:
    rows = [[f"{option.name} {option.value}", option.help] for option in command.options]
    rows.append(["--help", "Show help."])
    return f"{_usage_line(program, command)}\n\n{command.help}\n\nOptions:\n{columns(rows)}"


def _usage_line(program: str, command: Command) -> str:
    words = ["Usage:", program, command.name, command.operand]
    for option in command.options:
        words.append(f"[{option.name} {option.value}]" if option.value else f"[{option.name}]")
    return " ".join(word for word in words if word)
