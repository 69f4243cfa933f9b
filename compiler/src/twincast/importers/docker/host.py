"""The toolsets that become host functions, and the tools.py that has those which it can."""

from __future__ import annotations

import builtins
import keyword
import sys
from importlib import resources

from ...freeze.tools.names import MODEL_NAMES, distinct_name, portable_name
from ...phrases import named
from ..base.conversion import JsonObject, without_empty
from ..base.fields import Fields
from .arguments import convert_arguments
from .builtin_tools import LONG_TIMEOUT, TOOLSETS
from .secrets import script_without_keys
from .settings import Settings
from .team import NOT_OFFERED, Team, Tools
from .texts import frozen_text

MODULE = "tools.py"

# How the functions in tools.py differ from docker-agent's.
_WRITTEN = {
    "filesystem": (
        "The file functions stay inside the working directory. Searches and trees pass over "
        "hidden files, and do not read .gitignore."
    ),
    "shell": (
        "`shell` runs on the machine of the run, with all of its variables. It has no background "
        "jobs, and a command has ten minutes at most."
    ),
    "todo": "All agents and runs of one process share one to-do list.",
    "memory": (
        "All agents and callers share the memories in agent-memories.json. No earlier database "
        "is carried over."
    ),
    "user_prompt": "`user_prompt` asks for plain text, and only at a terminal.",
}
_HEADING = '''"""The host functions of the workflow. Pass this file as `--tools tools.py`."""\n'''


def add_builtin(team: Team, tools: Tools, toolset: Settings, read_only: bool) -> None:
    kind, listed = toolset.text("type"), toolset.texts("tools")
    offered = TOOLSETS[kind]
    if kind == "shell" and listed:
        offered = offered | TOOLSETS["background_jobs"]
    if unknown := [name for name in listed if name not in offered]:
        team.conversion.note(
            "dropped", toolset.at("tools"), f"`{kind}` has no {', '.join(unknown)}."
        )
    # The notes in _WRITTEN cover these.
    toolset.skip("path", "shared", "ignore_vcs")
    if toolset.raw("post_edit"):
        advice = (
            "No command follows an edit any more. Add it to `write_file` and `edit_file` in "
            f"{MODULE}."
        )
        team.conversion.note("todo", toolset.at("post_edit"), advice)
    _note_variables(team, toolset.child("env"))
    is_confined = _is_confined(team, toolset)
    unwritten = []
    for name, tool in offered.items():
        is_wanted = toolset.offers(name) and not (read_only and tool.effect == "writes")
        if not is_wanted or any(known.original == name for known in tools.known):
            continue
        entry = {
            "description": tool.description,
            "args": tool.arguments,
            "host": True,
            "read_only": tool.effect == "reads" or None,
            "timeout": tool.timeout,
        }
        # A confined tool gets a name of its own, lest the free one in tools.py stand in for it.
        function = f"confined_{name}" if is_confined else name
        tools.add(name, without_empty(entry), asked=tool.effect == "writes", name=function)
        if is_confined or kind not in _WRITTEN or name not in TOOLSETS[kind]:
            unwritten.append(function)
        else:
            _use_module(team, kind, toolset.path)
            team.conversion.note("changed", toolset.path, _WRITTEN[kind])
    if kind == "lsp":
        # The user's functions start the language server.
        toolset.skip("command", "args", "version", "file_types")
    if unwritten:
        advice = f"Write these host functions for the `{kind}` toolset: {', '.join(unwritten)}."
        team.conversion.note("todo", toolset.path, advice)


def add_scripts(team: Team, tools: Tools, toolset: Settings, read_only: bool) -> None:
    scripts = toolset.child("shell")
    _note_variables(team, toolset.child("env"))
    is_confined = _is_confined(team, toolset)
    for original in scripts.members:
        if read_only or not toolset.offers(original):
            team.conversion.note("dropped", scripts.at(original), NOT_OFFERED)
            scripts.skip(original)
            continue
        script = scripts.child(original)
        _note_variables(team, script.child("env"))
        command = script_without_keys(
            team.conversion, script.text("cmd"), portable_name(original), script.at("cmd")
        )
        description = script.text("description").strip() or f"Run the script {original}."
        arguments = convert_arguments(team.conversion, script)
        entry = {
            "description": frozen_text(team.conversion, description, script.at("description")),
            "args": arguments,
            "host": True,
            "timeout": LONG_TIMEOUT,
        }
        if is_confined:
            task = f"runs {script.at('cmd')} in a sandbox"
            add_function(team, tools, original, without_empty(entry), script.path, task, asked=True)
            continue
        folder = script.text("working_dir") or "."
        name = _function_name(team, tools, original, (command, folder, arguments))
        tools.add(original, without_empty(entry), asked=True, name=name)
        team.scripts[name] = (
            f"def {name.replace('-', '_')}(**arguments):\n"
            f"    command = {_python_text(command)}\n"
            f"    return _run_script(command, {folder!r}, {[*arguments]!r}, arguments)\n"
        )
        _use_module(team, "script", toolset.path)
        change = "A script runs with all variables of the run, for ten minutes at most."
        team.conversion.note("changed", toolset.path, change)


def add_function(
    team: Team, tools: Tools, original: str, entry: JsonObject, at: str, task: str, *, asked: bool
) -> None:
    """Adds a host function that the user must write. `task` says what it does."""
    name = _function_name(team, tools, original, (task, entry.get("args")))
    tools.add(original, entry | {"host": True, "timeout": LONG_TIMEOUT}, asked=asked, name=name)
    team.conversion.note("todo", at, f"Write the host function `{name}`, which {task}.")


def module_text(team: Team) -> str:
    """tools.py: the modules of `functions` that the agents use, as one, and then the scripts."""
    imports: set[str] = set()
    bodies = []
    runs_commands = {"shell", "script"} & set(team.modules)
    for name in [*team.modules, *(["commands"] if runs_commands else [])]:
        source = (resources.files(__package__) / "functions" / f"{name}.py").read_text("utf-8")
        _, *lines = (line for line in source.splitlines() if not line.startswith("from ."))
        imports |= {line for line in lines if line.startswith(("import ", "from "))}
        bodies.append("\n".join(line for line in lines if line not in imports).strip() + "\n")
    ordered = sorted(imports, key=lambda line: (line.startswith("from"), line))
    heading = "\n".join([_HEADING, *ordered, ""])
    return "\n\n".join([heading, *bodies, *team.scripts.values()])


def _use_module(team: Team, name: str, at: str) -> None:
    if name not in team.modules:
        team.modules.append(name)
    advice = (
        f"Read {MODULE}, and run with `--tools {MODULE}`. The npm package needs the same "
        "functions in JavaScript."
    )
    team.conversion.note("todo", at, advice)


def _is_confined(team: Team, toolset: Settings) -> bool:
    """Whether the toolset had a sandbox or a list of folders, which tools.py would not keep to."""
    keys = [key for key in ("sandbox", "allow_list", "deny_list") if toolset.raw(key)]
    is_sandboxed = team.config.child("runtime").members.get("sandbox")
    if is_sandboxed and toolset.text("type") in ("shell", "filesystem", "script"):
        keys.append("runtime.sandbox")
    if toolset.text("type") == "filesystem" and (team.file.parent / ".agentsignore").exists():
        keys.append(".agentsignore")
    if keys:
        advice = (
            f"`{toolset.text('type')}` was confined by {named(keys, ' and ')}. Nothing here "
            "does that, so its functions are left to you."
        )
        team.conversion.note("todo", toolset.path, advice)
    return bool(keys)


def _function_name(team: Team, tools: Tools, original: str, meaning: object) -> str:
    """A name that stands for one function in all agents, and hides nothing in tools.py."""
    name = portable_name(original)
    plain = name.replace("-", "_")
    is_taken = (
        keyword.iskeyword(plain)
        or hasattr(builtins, plain)
        or plain in sys.stdlib_module_names
        or plain.startswith(("_", "confined_"))
        or plain == "Path"
        or any(plain in toolset for toolset in TOOLSETS.values())
    )
    stem = name = f"run_{name}" if is_taken else name
    taken = [*tools.entries, *MODEL_NAMES]
    # Python has one name for `a-b` and `a_b`.
    while name in taken or team.functions.setdefault(name.replace("-", "_"), meaning) != meaning:
        taken.append(name)
        name = distinct_name(stem, taken)
    return name


def _note_variables(team: Team, env: Fields) -> None:
    if names := ", ".join(env.members):
        advice = (
            f"Set {names} where the workflow runs. Commands inherit them, and their values were "
            "not copied."
        )
        team.conversion.note("todo", env.path, advice)
        env.skip()


def _python_text(text: str) -> str:
    first, *others = text.splitlines(keepends=True) or [""]
    if not others:
        return repr(first)
    return "(\n" + "".join(f"        {line!r}\n" for line in (first, *others)) + "    )"
