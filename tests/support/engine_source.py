"""Reads the source of both engines: their modules, and the names that each defines."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PYTHON = ROOT / "python-runtime" / "src" / "twincast_runtime"
NODE = ROOT / "node-runtime" / "src"

_NODE_DEFINITION = re.compile(
    r"^(?:export )?(?:(?:async )?function\*? (?P<function>\w+)"
    r"|const (?P<arrow>\w+)(?:: [^=]+)? = (?:async )?(?:<[^>]*>)?\([^)]*\)(?:: [^=]+)? =>"
    r"|class (?P<class>\w+)(?P<body>.*\{\}$|(?s:.*?)^\}))",
    re.MULTILINE,
)
_NODE_METHOD = re.compile(
    r"^  (?:(?:static|override|async|get|private) )*\*?#?(\w+)(?:<[^(]*>)?\(", re.M
)


def modules(root, suffix):
    """By the name that a module has in both engines, such as `world/http/round-trip`."""
    return {
        path.relative_to(root).with_suffix("").as_posix().replace("_", "-"): path
        for path in root.rglob(f"*{suffix}")
        if path.stem not in ("__init__", "index")
    }


def python_names(source):
    """Functions and methods in order, spelt as in Node. An interface has no behaviour to mirror."""
    names = []
    for node in ast.parse(source).body:
        if isinstance(node, ast.ClassDef) and "Protocol" not in map(ast.unparse, node.bases):
            methods = [each.name for each in node.body if _is_function(each)]
            names += [f"{_camel(node.name)}.{_camel(name)}" for name in methods if name[:2] != "__"]
        elif _is_function(node):
            names.append(_camel(node.name))
    return list(dict.fromkeys(names))


def node_names(source):
    names = []
    for found in _NODE_DEFINITION.finditer(source):
        if found["class"] is None:
            names.append(found["function"] or found["arrow"])
            continue
        methods = _NODE_METHOD.findall(found["body"])
        names += [f"{found['class']}.{name}" for name in methods if name != "constructor"]
    return list(dict.fromkeys(names))


def _is_function(node):
    return isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)


def _camel(name):
    return re.sub(r"_(\w)", lambda found: found[1].upper(), name.lstrip("_"))
