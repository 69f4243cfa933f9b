"""Random graphs that do little but set and read their state, in chains and blocks side by side.

In other graphs some node usually fails first, and a run that fails shows nothing about the state.
"""

from itertools import count

_MEMBERS = "abcde"
_DEEPEST = 2


def state_workflow(dice):
    return {
        "twincast": 1,
        "name": "workflow",
        "version": "1.0.0",
        "state": {name: {"type": "string", "default": ""} for name in _MEMBERS},
        "tools": {"wait": {"args": {"at": "string"}, "http": {"url": "${SHOP_URL}/{{ at }}"}}},
        "graph": _graph(dice, count(), _MEMBERS, depth=0),
    }


def _graph(dice, numbers, members, depth):
    nodes = {}
    for _ in range(dice.randint(2, 3) if depth else dice.randint(4, 6)):
        name = f"n{next(numbers)}"
        node = _node(dice, numbers, members, depth, name)
        nodes[name] = node | (dice.some(0.4, after=dice.choice(list(nodes))) if nodes else {})
    output = {name: f"{{{{ {name} }}}}" for name in nodes}
    return {"concurrency": dice.randint(2, 4), "nodes": nodes, "output": output}


def _node(dice, numbers, members, depth, name):
    """A block keeps to few members, since the compiler orders the nodes that share one."""
    member, other = dice.choice(members), dice.choice(members)
    kind = dice.choice(["wait", "set", "set", "read"] + ["block"] * 2 * (_DEEPEST - depth))
    if kind == "set":
        return {"set": {member: f"{name}{{{{ run.state.{other} | length }}}}"}}
    if kind == "read":
        return {"value": f"{{{{ run.state.{member} }}}}"}
    if kind == "wait":
        return {"tool": "wait", "with": {"at": name}, "on_error": None}
    twice = {"until": {"at": "index", "minimum": 1}, "max": 2}
    return {"graph": _graph(dice, numbers, member, depth + 1), **dice.some(0.3, repeat=twice)}
