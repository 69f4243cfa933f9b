"""Random graphs. A node refers only to earlier ones, and is written in any order."""

from .schemas import condition

# What `services.py` usually answers.
_MEMBERS = {"status": "string", "total": "number", "done": "boolean", "items": "array"}
# After `parse` the compiler knows no type, so each of these meets values of every type.
_FILTERS = (
    " | default('없음 }}')",
    " | json | length",
    " | json | parse | length | default(-1.0)",
    " | default([]) | join('\\n😀')",
)


def graph(dice, parameters):
    """`parameters` has the types of each tool's arguments."""
    nodes, ports = {}, []
    types = {"input": "string"}
    for number in range(dice.randint(2, 6)):
        name = f"n{number}"
        kind = dice.choice((_call, _call, _each, _repeat, _route, _value)) if number else _call
        node = kind(dice, parameters, types)
        if len(nodes) > 1 and dice.chance(0.25):
            node = {"first": dice.several(nodes, 2, 3)}
        elif ports and dice.chance(0.4):
            node["after"] = dice.choice(ports)
        if "route" in node:
            ports += [f"{name}.{port}" for port in (*node["route"], "otherwise")]
        if node.keys() & {"each", "repeat"}:
            types[name] = "array"
        elif "tool" in node and node["tool"] not in ("lookup", "delegate"):
            types |= {f"{name}.{member}": each for member, each in _MEMBERS.items()}
        nodes[name] = node
    everything = {name: f"{{{{ {name} }}}}" for name in nodes}
    output = everything if dice.chance(0.8) else dice.choice(list(everything.values()))
    return {"nodes": dict(dice.sample(list(nodes.items()), len(nodes))), "output": output}


def _call(dice, parameters, types):
    tool = dice.choice(list(parameters))
    given = {name: _argument(dice, kind, types) for name, kind in parameters[tool].items()}
    fallback = dice.choice((None, {"total": 100, "items": []}, "failed for {{ input }}"))
    return {"tool": tool, "with": given, **dice.some(0.6, on_error=fallback)}


def _each(dice, parameters, types):
    if "array" not in types.values():
        return _call(dice, parameters, types)
    node = _call(dice, parameters, types | {"item.sku": "string", "index": "number"})
    return node | {"each": _path(dice, "array", types), "concurrency": dice.randint(1, 3)}


def _repeat(dice, parameters, types):
    last = {f"last.{member}": kind for member, kind in _MEMBERS.items()}
    repeat = {"until": condition(dice, last | {"index": "number"}), "max": dice.randint(2, 4)}
    return _call(dice, parameters, types | {"index": "number"}) | {"repeat": repeat}


def _route(dice, parameters, types):
    return {"route": {port: condition(dice, types) for port in dice.several("zyx", 1, 3)}}


def _value(dice, parameters, types):
    if dice.chance(0.3):
        return {"each": _path(dice, "array", types), "value": ["{{ index }}", "{{ item.qty }}"]}
    path = dice.choice(list(types))
    filtered = dice.choice(("", "", " | json", " | json | parse", " | parse", *_FILTERS))
    placeholder = f"{{{{ {path}{filtered} }}}}"
    return {"value": dice.choice((placeholder, f"😀 {placeholder}", {"2": placeholder, "1": 1.0}))}


def _argument(dice, kind, types):
    if kind == "number" and kind not in types.values():
        return 100
    placeholder = f"{{{{ {_path(dice, kind, types)} }}}}"
    return (
        f"http://a.invalid/{placeholder}" if kind == "string" and dice.chance(0.3) else placeholder
    )


def _path(dice, kind, types):
    return dice.choice([path for path in types if types[path] == kind] or ["n0"])
