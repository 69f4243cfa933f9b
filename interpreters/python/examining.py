"""Says what the compiler wants to know of a source, and runs none of it."""

import ast
import symtable
from importlib import import_module

import library
from calling import FILE

_CATCHES_IMPORTS = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}


def examine(source):
    try:
        # Parsing alone lets some mistakes pass, such as a `return` outside a function.
        compile(source, FILE, "exec")
        tree = ast.parse(source)
        missing = list(_missing_imports(tree))
    except SyntaxError as error:
        return _unreadable(error.msg, error.lineno, error.offset)
    except (MemoryError, RecursionError, ValueError) as error:
        return _unreadable(str(error), 1, 1)
    return {"syntax_error": None, "missing_imports": missing, "main": _main(source, tree)}


def _unreadable(message, line, column):
    error = {"message": message, "line": max(line or 1, 1), "column": max(column or 1, 1)}
    return {"syntax_error": error, "missing_imports": [], "main": None}


def _missing_imports(node):
    if isinstance(node, ast.Import):
        names = [alias.name for alias in node.names if not library.has(alias.name)]
        yield from ({"name": name, "line": node.lineno} for name in names)
    elif isinstance(node, ast.ImportFrom):
        yield from ({"name": name, "line": node.lineno} for name in _missing_from(node))
    unneeded = node.body if _expects_missing_imports(node) else []
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt | ast.excepthandler | ast.match_case) and (
            child not in unneeded
        ):
            yield from _missing_imports(child)


def _missing_from(node):
    name = "." * node.level + (node.module or "")
    if not library.has(name):
        return [name]
    module = import_module(name)
    members = [alias.name for alias in node.names if alias.name != "*"]
    absent = [f"{name}.{member}" for member in members if not hasattr(module, member)]
    return [each for each in absent if not library.has(each)]


def _expects_missing_imports(node):
    """Whether the body is a `try` that catches a failed import, or one that a call never runs."""
    if isinstance(node, ast.If):
        test = ast.unparse(node.test)
        return test in ("TYPE_CHECKING", "typing.TYPE_CHECKING", "__name__ == '__main__'")
    return isinstance(node, ast.Try) and any(
        handler.type is None or _names_in(handler.type) & _CATCHES_IMPORTS
        for handler in node.handlers
    )


def _names_in(node):
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _main(source, tree):
    scope = symtable.symtable(source, FILE, "exec")
    if "main" not in scope.get_identifiers() or not scope.lookup("main").is_local():
        return None
    last = [statement for statement in tree.body if _binds_main(statement)][-1:]
    found = last[0] if last else None
    if not isinstance(found, ast.FunctionDef | ast.AsyncFunctionDef) or found.decorator_list:
        line = found.lineno if found else 1
        return {"line": line, "parameters": None, "more_by_name": True, "more_by_position": True}
    return {
        "line": found.lineno,
        "parameters": _parameters(found.args),
        "more_by_name": found.args.kwarg is not None,
        "more_by_position": found.args.vararg is not None,
    }


def _binds_main(statement):
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return statement.name == "main"
    return isinstance(statement, ast.Assign) and "main" in map(ast.unparse, statement.targets)


def _parameters(declared):
    positional = declared.posonlyargs + declared.args
    defaults = [None] * (len(positional) - len(declared.defaults)) + declared.defaults
    return [
        {
            "name": parameter.arg,
            "required": default is None,
            "by_name": parameter not in declared.posonlyargs,
            "by_position": parameter in positional,
        }
        for parameter, default in zip(
            positional + declared.kwonlyargs, defaults + declared.kw_defaults, strict=True
        )
    ]
