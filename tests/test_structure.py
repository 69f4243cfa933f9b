"""The shape of the source: mirrored engines, a pure core, one table of kinds, few public names."""

import ast
import re
from typing import get_args

import pytest
from support import unmirrored
from support.engine_source import NODE, PYTHON, ROOT, modules, node_names, python_names
from support.golden import shared_workflows

import twincast_runtime
from twincast.snapshot import load_snapshot
from twincast.verify.scenario.endpoints import all_sources
from twincast_runtime.spec import Tool, tool_traits

IN_PYTHON, IN_NODE = modules(PYTHON, ".py"), modules(NODE, ".ts")
SOURCES = [ROOT / "compiler" / "src", ROOT / "gateway" / "src", PYTHON, NODE]

PURE_FOLDERS = ["spec", "values", "protocol", "core", "flows"]
# Whatever is not listed might read a file, a socket, a clock or a random number.
PURE_IN_PYTHON = re.compile(
    r"(__future__|binascii|collections\.abc|copy|enum|functools|hashlib|ipaddress|itertools|json"
    r"|math|re|regress|typing|unicodedata|urllib\.parse)(\..*)?|asyncio(\.gather|\.Event)?"
)
IMPURE_BUILTINS = {"open", "print", "input", "eval", "exec", "__import__", "hash"}
PURE_IN_NODE = (
    'const { createHash } = process.getBuiltinModule("node:crypto");',
    'import { isIPv6 } from "node:net";',
)
IMPURE_IN_NODE = re.compile(
    r"""(?:from|import) "[^.].*"|import\s*[(.]|Math\.random|(?<![\w".#])(?:process|global"""
    r"|globalThis|require|eval|Function|fetch|WebSocket|crypto|console|navigator|Date|Intl"
    r"|performance|setTimeout|setInterval|setImmediate)\b"
)
# The engine's own modules that do input and output, which the layers alone would allow.
IMPURE_MODULE = re.compile(r"\.[./ ]*(?:world|json[-_]lines|journal[./](?:file|lock))\b")
NODE_COMMENT = re.compile(r"^ *(?://.*|/\*(?s:.*?)\*/)", re.MULTILINE)


def source_files(*folders):
    return [path for folder in folders for end in ("py", "ts") for path in folder.rglob(f"*.{end}")]


def impure_in_python(source):
    used = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            used += [alias.name + (" renamed" if alias.asname else "") for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and not node.level:
            used += [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            paths = (f".{node.module or ''}.{alias.name}" for alias in node.names)
            used += filter(IMPURE_MODULE.match, paths)
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) == "asyncio":
            used.append(ast.unparse(node))
        elif isinstance(node, ast.Call) and ast.unparse(node.func) in IMPURE_BUILTINS:
            used.append(ast.unparse(node.func))
    return [name for name in used if not PURE_IN_PYTHON.fullmatch(name)]


def impure_in_node(source):
    lines = NODE_COMMENT.sub("", source).splitlines()
    code = "\n".join(line for line in lines if line.strip() not in PURE_IN_NODE)
    imported = re.findall(r'(?:from|import) "(\..*)"', code)
    return [*IMPURE_IN_NODE.findall(code), *filter(IMPURE_MODULE.match, imported)]


def test_the_engines_have_the_same_files():
    python, node = (
        {name for name in found if not name.startswith(unmirrored.MODULES[engine])}
        for engine, found in (("python", IN_PYTHON), ("node", IN_NODE))
    )
    assert python == node >= unmirrored.NAMES.keys()


@pytest.mark.parametrize("module", sorted(IN_PYTHON.keys() & IN_NODE.keys()))
def test_each_function_has_a_twin_in_the_same_order(module):
    python = python_names(IN_PYTHON[module].read_text("utf-8"))
    node = node_names(IN_NODE[module].read_text("utf-8"))
    only_python, only_node = (names.split() for names in unmirrored.NAMES.get(module, ("", "")))
    assert [name for name in python if name not in node] == only_python
    assert [name for name in node if name not in python] == only_node
    assert [name for name in python if name in node] == [name for name in node if name in python]


def test_the_python_engine_never_imports_itself_by_name():
    """A wheel carries it under another name."""
    by_name = re.compile(r"^\s*(?:from|import) twincast_runtime\b", re.MULTILINE)
    assert [path for path in source_files(PYTHON) if by_name.search(path.read_text("utf-8"))] == []


@pytest.mark.parametrize("folder", PURE_FOLDERS)
@pytest.mark.parametrize(
    ("root", "impure"), [(PYTHON, impure_in_python), (NODE, impure_in_node)], ids=["python", "node"]
)
def test_the_core_has_no_input_or_output_of_its_own(root, impure, folder):
    found = {path.name: impure(path.read_text("utf-8")) for path in source_files(root / folder)}
    assert found
    assert {name: uses for name, uses in found.items() if uses} == {}


@pytest.mark.parametrize(
    ("impure", "source"),
    [
        (impure_in_python, "def late():\n    from datetime import datetime"),
        (impure_in_python, "import asyncio\nasyncio.open_connection"),
        (impure_in_python, "import asyncio as loops"),
        (impure_in_python, "text = open('file').read()"),
        (impure_in_python, "from ..world.live import LiveWorld"),
        (impure_in_python, "from .. import json_lines"),
        (impure_in_node, 'import { JournalFile } from "../journal/file.ts";'),
        (impure_in_node, 'const fs = process.getBuiltinModule("node:fs");'),
        (impure_in_node, 'const { randomBytes } = process.getBuiltinModule("node:crypto");'),
        (impure_in_node, 'import { connect } from "node:net";'),
        (impure_in_node, 'const fs = await import("node:fs");'),
        (impure_in_node, "const step = `${Date.now()}`;"),
        (impure_in_node, "const reply = await globalThis.fetch(url);"),
    ],
)
def test_each_way_out_of_the_core_is_noticed(impure, source):
    assert impure(source)


def test_only_the_tables_ask_for_a_kind_of_tool():
    """Code that reads `call_spec` or tests `call_kind` would pass over a new kind in silence."""
    asking = re.compile(
        r'\["call_spec"\]|\.call_spec|(?:\["call_kind"\]|\.call_kind)\s*(?:[!=]=|in |not |:|\))'
    )
    found = [path for path in source_files(*SOURCES) if asking.search(path.read_text("utf-8"))]
    tables = ("spec/tools", "core/tools/registry")
    assert set(found) == {engine[name] for engine in (IN_PYTHON, IN_NODE) for name in tables}


def test_outside_a_match_of_all_kinds_only_the_table_asks_for_a_kind_of_node():
    kinds = "tool|each|repeat|block|route|value|first|set"
    asking = re.compile(
        rf"""node(?:s\[\w+\])?(?:\["kind"\]|\.kind) (?:[!=]=+|in|not in) \(?"(?:{kinds})\""""
    )
    assert [path for path in source_files(*SOURCES) if asking.search(path.read_text("utf-8"))] == []


def test_the_traits_of_each_kind_name_all_that_it_sends():
    specs = [load_snapshot(folder).spec for folder in shared_workflows()]
    tools = [
        tool
        for spec in specs
        for each in (spec, *spec["workflows"].values())
        for tool in each["tools"]
    ]
    assert len({tool["call_kind"] for tool in tools}) == len(get_args(Tool))
    for tool in tools:
        assert all_sources(tuple(tool_traits(tool))) == all_sources(tool), tool["name"]


def test_both_engines_export_the_same_few_names():
    names = {"Event", "Pipeline", "Result", "ResumeOptions", "RunOptions", "Snapshot"}
    names |= {"StreamEvent", "UsageError"}
    exports = "".join(re.findall(r"\{(.*)\}", (NODE / "index.ts").read_text("utf-8")))
    assert set(twincast_runtime.__all__) == names == set(re.findall(r"\b[A-Z]\w+", exports))
